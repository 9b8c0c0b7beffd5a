"""The one executable: the language server with no arguments, otherwise the CLI."""

import os
import sys


def main() -> None:
    # Clients add these to a server's command line.
    is_bare = all(a == "--stdio" or a.startswith("--clientProcessId") for a in sys.argv[1:])
    if is_bare and "_CQS_LSP_COMPLETE" not in os.environ:
        from cqs_lsp.lsp.main import serve

        serve()
    from cqs_lsp.cli.main import run

    run()


if __name__ == "__main__":
    main()
