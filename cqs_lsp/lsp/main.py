"""Starts the server on standard input and output."""

import gc
import os
import sys
from itertools import chain
from typing import NoReturn

from cqs_lsp.lsp import head_start
from cqs_lsp.lsp.framing import bodies


def serve() -> NoReturn:
    # From here on, whatever a library prints goes to standard error.
    protocol_output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if sys.stdin.isatty():
        print("cqs-lsp is waiting for an editor. For the commands: cqs-lsp --help", file=sys.stderr)
    gc.disable()  # importing makes no garbage worth looking for
    messages = bodies(sys.stdin.buffer)
    first = next(messages, None)
    if first is None:
        sys.exit(1)
    surveyor = head_start.start(first)
    import logging

    from cqs_lsp.lsp.protocol import is_fault
    from cqs_lsp.lsp.server import create_server

    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("pygls.protocol.json_rpc").addFilter(is_fault)
    server = create_server()
    gc.freeze()
    gc.set_threshold(50_000, 10, 3)
    gc.enable()
    sys.setswitchinterval(0.001)  # so that reading and writing need not wait for analysis
    if surveyor is not None:
        server.scheduler.tell(lambda _: head_start.await_briefly(surveyor))
        server.listeners.append(lambda _: surveyor.poll())  # reaps it
    server.serve(chain([first], messages), protocol_output)
