"""Mends pygls's protocol: every request gets one reply, and buffers are ours alone to keep."""

import inspect
import json
import logging
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from itertools import batched
from typing import Any, Self

from cattrs import transform_error
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.protocol.json_rpc import JsonRPCNotification, MsgId

_BUFFER_METHODS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)
_ITEMS_AT_ONCE = 1000
_NOT_JSON_RPC = "this is no JSON-RPC 2.0 message"
log = logging.getLogger(__name__)


def is_fault(record: logging.LogRecord) -> bool:
    """pygls also logs each refusal, and each cancellation that came too late."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, JsonRpcException) and "Cancel notification" not in record.msg


class Encoded(bytes):
    """A result that is JSON already. A long list takes a fifth of the memory so."""

    @classmethod
    def array(cls, items: Iterable[object], checkpoint: Callable[[], None]) -> Self:
        parts = []
        for batch in batched(items, _ITEMS_AT_ONCE, strict=False):
            checkpoint()
            parts.append(json.dumps(batch, separators=(",", ":"))[1:-1].encode())
        return cls(b"[%b]" % b",".join(parts))


class Protocol(LanguageServerProtocol):
    def _register_builtin_features(self) -> None:
        super()._register_builtin_features()  # type: ignore[no-untyped-call]
        # pygls's own copy of a buffer is corrupted by form feeds and the like.
        for method in _BUFFER_METHODS:
            del self.fm.builtin_features[method]

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """Unlike the stock one, this can be cancelled and leaves the arguments as they are."""
        if params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"there is no command '{params.command}'")
        result = self.fm.commands[params.command](*(params.arguments or ()))
        return await result if inspect.isawaitable(result) else result

    def receive(self, body: bytes) -> None:
        try:
            data = json.loads(body)
        except ValueError, RecursionError:
            return self._refuse({"id": None}, types.ErrorCodes.ParseError, "this is not JSON")
        if not isinstance(data, dict) or type(data.get("id", 0)) not in (int, str):
            return self._refuse({"id": None}, types.ErrorCodes.InvalidRequest, _NOT_JSON_RPC)
        try:
            is_reply = "method" not in data and ("result" in data or "error" in data)
            if message := self.structure_message(data) if is_reply else self._checked(data):
                self.handle_message(message)
        except Exception:
            log.exception("a message could not be handled")

    def _checked(self, data: dict[str, Any]) -> Any:
        """The request or notification; None if it has been refused."""
        method, codes = data.get("method"), types.ErrorCodes
        if not isinstance(method, str) or data.get("jsonrpc") != self.VERSION:
            return self._refuse(data, codes.InvalidRequest, _NOT_JSON_RPC)
        if method != types.EXIT:
            if self._shutdown:
                return self._refuse(data, codes.InvalidRequest, "the server is shutting down")
            if self._workspace is None and method != types.INITIALIZE:
                return self._refuse(data, codes.ServerNotInitialized, "send initialize first")
            if self._workspace is not None and method == types.INITIALIZE:
                return self._refuse(data, codes.InvalidRequest, "initialize was sent already")
        known = self.fm.features, self.fm.builtin_features, (types.CANCEL_REQUEST,)
        if not any(method in methods for methods in known):
            return self._refuse(data, codes.MethodNotFound, f"there is no method '{method}'")
        kind = self.get_message_type(method)
        if kind and hasattr(kind, "id") != ("id" in data):
            return self._refuse(data, codes.InvalidRequest, f"'{method}' is a notification")
        try:
            return self._converter.structure(data, kind or JsonRPCNotification)
        except Exception as error:
            return self._refuse(data, codes.InvalidParams, "; ".join(transform_error(error)))

    def _refuse(self, data: dict[str, Any], code: int, message: str) -> None:
        if "id" in data:
            error = {"code": int(code), "message": message}
            self._send_data({"jsonrpc": self.VERSION, "id": data["id"], "error": error})
        elif code == types.ErrorCodes.InvalidParams:
            log.warning("%s was ignored: %s", data["method"], message)

    def _check_handler_result(self, future: Future[Any]) -> None:
        super()._check_handler_result(future)
        for key in [key for key, kept in self._request_futures.items() if kept.done()]:
            del self._request_futures[key]  # pygls would keep one for each notification

    def _send_response(
        self, msg_id: MsgId, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        """Results are plain data already; converting them again would triple their cost."""
        if isinstance(result, Encoded) and self.writer is not None:
            head = b'{"jsonrpc":"2.0","id":%b,"result":' % json.dumps(msg_id).encode()
            length = len(head) + len(result) + 1
            self.writer.write(b"Content-Length: %d\r\n\r\n%b%b}" % (length, head, result))
        elif error is None:
            self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result})
        else:
            super()._send_response(msg_id, result, error)
