"""A client with no manners, for messages that a real one would refuse to send."""

import json
import subprocess
from contextlib import suppress

from tests.support.editor import SERVER


class Wire:
    def __init__(self, **options):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(SERVER, stdin=pipe, stdout=pipe, **options)
        self.unasked = []  # what the server sent besides the awaited replies
        self._last_id = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        with suppress(BrokenPipeError):
            self.process.stdin.close()

    def send(self, body):
        body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0"} | body).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        """Fails if anything but protocol is on the server's output."""
        headers = {}
        while line := self.process.stdout.readline().strip():
            name, value = line.decode().split(": ")
            headers[name] = value
        return json.loads(self.process.stdout.read(int(headers["Content-Length"])))

    def notify(self, method, params=None):
        self.send({"method": method, "params": params})

    def begin(self, method, params=None):
        self._last_id += 1
        self.send({"id": self._last_id, "method": method, "params": params})
        return self._last_id

    def reply_to(self, request_id):
        def is_it(message):
            return "method" not in message and message["id"] == request_id

        while not any(map(is_it, self.unasked)):
            self.unasked.append(self.receive())
        reply = next(filter(is_it, self.unasked))
        self.unasked.remove(reply)
        return reply

    def ask(self, method, params=None):
        return self.reply_to(self.begin(method, params))

    def command(self, name, **arguments):
        return self.ask("workspace/executeCommand", {"command": name, "arguments": [arguments]})

    def initialize(self, *roots, capabilities=None, **more):
        folders = [{"uri": root.as_uri(), "name": root.name} for root in roots] or None
        params = {"processId": None, "rootUri": None, "workspaceFolders": folders}
        reply = self.ask("initialize", params | {"capabilities": capabilities or {}} | more)
        self.notify("initialized", {})
        return reply["result"]

    def open(self, uri, text, language=""):
        document = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": document})

    def definition(self, uri, line, character):
        """Each answer's URI, line and column."""
        at = {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}
        found = self.ask("textDocument/definition", at)["result"]
        return [(one["uri"], *one["range"]["start"].values()) for one in found or ()]
