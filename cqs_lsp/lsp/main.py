"""Starts the server on standard input and output."""

import gc
import logging
import os
import sys


def serve() -> int:
    # From here on, whatever a library prints goes to standard error.
    protocol_output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    gc.disable()  # importing makes no garbage worth looking for
    from cqs_lsp.lsp.server import create_server

    server = create_server()
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    sys.setswitchinterval(0.001)  # so that reading and writing need not wait for analysis
    server.start_io(sys.stdin.buffer, protocol_output)
    return server.finish()
