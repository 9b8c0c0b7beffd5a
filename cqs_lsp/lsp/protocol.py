"""Mends pygls's protocol: every request gets one reply, and buffers are ours alone to keep."""

import inspect
import logging
from concurrent.futures import Future
from typing import Any

from cattrs import transform_error
from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.protocol.json_rpc import JsonRPCNotification, MsgId

_BUFFER_METHODS = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
)
_DROPPED = "$/dropped"
log = logging.getLogger(__name__)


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

    def structure_message(self, data: dict[str, Any]) -> Any:
        if "jsonrpc" not in data or "method" not in data:
            return super().structure_message(data)
        method, codes = data["method"], types.ErrorCodes
        if not isinstance(method, str) or data["jsonrpc"] != self.VERSION:
            return self._refuse(data, codes.InvalidRequest, "this is no JSON-RPC 2.0 message")
        if method != types.EXIT:
            if self._shutdown:
                return self._refuse(data, codes.InvalidRequest, "the server is shutting down")
            if self._workspace is None and method != types.INITIALIZE:
                return self._refuse(data, codes.ServerNotInitialized, "send initialize first")
            if self._workspace is not None and method == types.INITIALIZE:
                return self._refuse(data, codes.InvalidRequest, "initialize was sent already")
        known = self.fm.features.keys() | self.fm.builtin_features.keys() | {types.CANCEL_REQUEST}
        if method not in known:
            return self._refuse(data, codes.MethodNotFound, f"there is no method '{method}'")
        kind = self.get_message_type(method)
        if kind and hasattr(kind, "id") != ("id" in data):
            return self._refuse(data, codes.InvalidRequest, f"'{method}' is a notification")
        try:
            return self._converter.structure(data, kind or JsonRPCNotification)
        except Exception as error:
            return self._refuse(data, codes.InvalidParams, "; ".join(transform_error(error)))

    def _refuse(self, data: dict[str, Any], code: int, message: str) -> JsonRPCNotification:
        if "id" in data:
            error = {"code": int(code), "message": message}
            self._send_data({"jsonrpc": self.VERSION, "id": data["id"], "error": error})
        elif code == types.ErrorCodes.InvalidParams:
            log.warning("%s was ignored: %s", data["method"], message)
        return JsonRPCNotification(_DROPPED, self.VERSION, None)

    def _handle_notification(self, method_name: str, params: Any) -> None:
        if method_name != _DROPPED:
            super()._handle_notification(method_name, params)

    def _check_handler_result(self, future: Future[Any]) -> None:
        super()._check_handler_result(future)
        for key in [key for key, kept in self._request_futures.items() if kept.done()]:
            del self._request_futures[key]  # pygls would keep one for each notification

    def _send_response(
        self, msg_id: MsgId, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        """Results are plain data already; converting them again would triple their cost."""
        if error is None:
            self._send_data({"jsonrpc": self.VERSION, "id": msg_id, "result": result})
        else:
            super()._send_response(msg_id, result, error)
