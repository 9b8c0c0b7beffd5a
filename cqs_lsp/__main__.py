"""The one executable: the language server with no arguments, otherwise the CLI."""

import sys


def main() -> int:
    # Clients add these to a server's command line.
    if all(a == "--stdio" or a.startswith("--clientProcessId") for a in sys.argv[1:]):
        from cqs_lsp.lsp.main import serve

        serve()
    from cqs_lsp.cli.main import run

    return run()


if __name__ == "__main__":
    sys.exit(main())
