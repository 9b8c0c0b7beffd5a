"""The server object, and how a feature puts a question to the analysis."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified, JsonRpcException, JsonRpcInvalidParams
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer

from cqs_lsp import __version__
from cqs_lsp.api.analysis import Analysis
from cqs_lsp.api.errors import UserError
from cqs_lsp.api.scheduler import Scheduler
from cqs_lsp.lsp.protocol import Protocol
from cqs_lsp.text.paths import path_of_uri

Answer = Callable[[Analysis, Any], Any]
FEATURES = (
    "lifecycle",
    "buffers",
    "progress",
    "commands",
    "navigation",
    "symbols",
    "type_hierarchy",
    "call_hierarchy",
    "hover",
    "rename",
    "code_actions",
    "reports",
    "dead_code",
    "code_lens",
)
"""Modules of `features`, each with a `register(server)`."""
log = logging.getLogger(__name__)


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("cqs-lsp", __version__, protocol_cls=Protocol)
        self.loop: asyncio.AbstractEventLoop | None = None
        self.listeners: list[Callable[[Analysis], object]] = []
        """Called on the analysis thread whenever long or background work has moved on."""
        self.code_actions: list[Callable[[Analysis, types.CodeActionParams], list[Any]]] = []
        """Each feature's share of the one reply."""
        analysis = Analysis()
        analysis.is_served = True
        self.scheduler = Scheduler(analysis, lambda: self._notify_listeners(analysis))

    async def ask[T](self, question: Callable[[Analysis], T]) -> T:
        try:
            return await asyncio.wrap_future(self.scheduler.ask(question))
        except UserError as error:
            raise JsonRpcInvalidParams(str(error)) from None

    def soon(self, action: Callable[[], object]) -> None:
        """Lets the analysis thread speak to the client."""
        if self.loop is not None and not self.loop.is_closed():
            self.loop.call_soon_threadsafe(action)

    def answers(
        self, method: str, options: object = None, is_navigation: bool = True
    ) -> Callable[[Answer], Answer]:
        """Registers `answer(analysis, params)`, which runs on the analysis thread."""

        def register(answer: Answer) -> Answer:
            async def handle(params: Any) -> Any:
                return await self.ask(_question(answer, params, is_navigation))

            self.feature(method, options)(handle)
            return answer

        return register

    def supports(self, capability: str) -> Any:
        """A client capability by its dotted snake_case path; None if it is absent."""
        value: Any = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def warn(self, message: str) -> None:
        params = types.ShowMessageParams(type=types.MessageType.Warning, message=message)
        self.window_show_message(params)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if not isinstance(error, JsonRpcException):  # those went to the client as replies
            log.error("%s", error)

    def serve(self, messages: Iterator[bytes], output: BinaryIO) -> NoReturn:
        """In place of `start_io`, which passes each line of input through a thread pool."""
        self.protocol.set_writer(StdoutWriter(output))
        with suppress(SystemExit, KeyboardInterrupt, BrokenPipeError):
            asyncio.run(self._receive(messages))
        self.finish()

    async def _receive(self, messages: Iterator[bytes]) -> None:
        assert isinstance(self.protocol, Protocol)
        self.loop = asyncio.get_running_loop()
        arrived: asyncio.Queue[bytes | None] = asyncio.Queue()

        def read() -> None:
            for message in chain(messages, [None]):
                self.soon(partial(arrived.put_nowait, message))

        threading.Thread(target=read, name="input", daemon=True).start()
        while (body := await arrived.get()) is not None:
            self.protocol.receive(body)
            await asyncio.sleep(0)  # its handler starts now, so that questions keep their order

    def finish(self) -> NoReturn:
        self.scheduler.stop()
        logging.shutdown()
        # Freeing a large index object by object would keep the editor waiting.
        os._exit(0 if self.protocol._shutdown else 1)

    def _notify_listeners(self, analysis: Analysis) -> None:
        for listener in self.listeners:
            listener(analysis)


def _question(answer: Answer, params: Any, is_navigation: bool) -> Callable[[Analysis], Any]:
    document = getattr(params, "text_document", None)
    versions: set[str] = set()

    def question(analysis: Analysis) -> Any:
        file = document and analysis.workspace.files.get(path_of_uri(document.uri))
        if file and file.buffer is not None:
            versions.add(file.digest)
            if len(versions) > 1:  # it started over after an edit, so its position means nothing
                raise JsonRpcContentModified()
        if is_navigation and file and file.language:
            if not analysis.workspace.configuration.navigates(file.language.name):
                return None
        return answer(analysis, params)

    return question


def create_server() -> Server:
    server = Server()
    for feature in FEATURES:
        import_module(f"cqs_lsp.lsp.features.{feature}").register(server)
    return server
