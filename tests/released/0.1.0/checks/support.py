"""Starts the built servers, and talks to them as hosts and people do."""

import http.client
import http.server
import json
import os
import pty
import re
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PROJECT = Path(__file__).resolve().parent.parent
API_KEY = "key-5d1c"
OLD, NEW = "2025-11-25", "2026-07-28"
YES = {"action": "accept", "content": {"confirm": True}}


def text(answer: Json) -> str:
    """The text of a tool's result, or the message of an error."""
    if "error" in answer:
        return answer["error"]["message"]
    return answer["result"]["content"][0]["text"]


def request(method: str, params: Json) -> Json:
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def initialize(revision: str, capabilities: Json) -> Json:
    client = {"name": "checks", "version": "1"}
    return {"protocolVersion": revision, "capabilities": capabilities, "clientInfo": client}


def stateless(params: Json, capabilities: Json) -> Json:
    """`params` with what revision 2026-07-28 sends in place of `initialize`."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": NEW,
        "io.modelcontextprotocol/clientCapabilities": capabilities,
    }
    return params | {"_meta": meta}


class Host:
    """A client on stdio."""

    def __init__(self, process: subprocess.Popen[str], revision: str, capabilities: Json) -> None:
        self.process, self.revision, self.capabilities = process, revision, capabilities
        self.last_id = 0
        if revision == NEW:
            self.greeting = self.result("server/discover")
        else:
            self.greeting = self.result("initialize", **initialize(revision, capabilities))
            self.write({"method": "notifications/initialized"})

    def write(self, message: Json) -> None:
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def read(self) -> Json:
        return json.loads(self.process.stdout.readline())

    def request(self, method: str, **params: Any) -> Json:
        """Sends a request, and returns the very next message."""
        self.last_id += 1
        if self.revision == NEW:
            params = stateless(params, self.capabilities)
        self.write({"id": self.last_id, "method": method, "params": params})
        return self.read()

    def result(self, method: str, **params: Any) -> Json:
        return self.request(method, **params)["result"]

    def call(self, tool: str, **arguments: Any) -> Json:
        return self.request("tools/call", name=tool, arguments=arguments)

    def reply(self, question: Json, result: Json) -> Json:
        """Answers the server's request, and returns the next message."""
        self.write({"id": question["id"], "result": result})
        return self.read()

    def confirm(self, tool: str, **arguments: Any) -> Json:
        return self.reply(self.call(tool, **arguments), YES)

    def listed(self, method: str, key: str) -> dict[str, Json]:
        """The entries of every page of a list, by name."""
        page = self.result(method)
        entries = page[key]
        while "nextCursor" in page:
            page = self.result(method, cursor=page["nextCursor"])
            entries += page[key]
        return {entry["name"]: entry for entry in entries}

    def finish(self) -> str:
        """Closes stdin, and returns the log."""
        _, log = self.process.communicate()
        assert self.process.returncode == 0, log
        return log


class Catalog(http.server.BaseHTTPRequestHandler):
    """The API behind the server. It records each request, and knows no path with `absent`."""

    ENTRY = b'{"id":"dune","next_cursor":"n2","undeclared":1}'

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.received.append((f"{self.command} {self.path}", self.headers, body))
        self.send_response(404 if "absent" in self.path else 403 if "locked" in self.path else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(self.ENTRY)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(self.ENTRY)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer

    def log_message(self, *_: Any) -> None:
        pass


class Case(unittest.TestCase):
    """A test with a home folder of its own, on a machine without a desktop."""

    maxDiff = None

    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.env = {"HOME": str(self.home), "CATALOG_KEY": API_KEY, "BROWSER": "none"}

    def program(self, name: str) -> str:
        return str(Path(os.environ["PROGRAMS"], name))

    def spawn(self, *args: str, program: str = "library", **streams: int) -> subprocess.Popen[str]:
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
        command = [self.program(program), *args]
        process = subprocess.Popen(command, env=self.env, cwd=self.home, text=True, **pipes)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def shell(self, *args: str, status: int = 0, program: str = "library") -> str:
        """Runs a command without a terminal. Returns stdout, or stderr if it could not run."""
        process = self.spawn(*args, program=program)
        output, errors = process.communicate()
        self.assertEqual(process.returncode, status, output + errors)
        return errors if status == 2 else output

    def terminal(self, *args: str, typing: str, status: int = 0) -> str:
        """Runs a command on a terminal, where a person types one line. Returns the screen."""
        person, device = pty.openpty()
        self.addCleanup(os.close, person)
        process = self.spawn(*args, stdin=device, stdout=device, stderr=device)
        os.close(device)
        screen = b""
        try:
            while printed := os.read(person, 4096):
                screen += printed
                if screen.endswith(b"[y/N] "):
                    os.write(person, f"{typing}\n".encode())
        except OSError:
            pass  # Linux reports a closed terminal as an error.
        self.assertEqual(process.wait(), status, screen)
        return screen.decode()

    def host(self, *args: str, revision: str = OLD, can: tuple[str, ...] = ()) -> Host:
        return Host(self.spawn(*args), revision, {capability: {} for capability in can})

    def listen(self, *args: str) -> int:
        """Starts the server on a free port, and returns the port."""
        self.listener = self.spawn(*args, "--port", "0")
        return int(re.search(r"http://[^/]*:(\d+)", self.listener.stderr.readline())[1])

    def fetch(
        self, port: int, line: str, body: Json | None = None, headers: dict[str, str] | None = None
    ) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        self.addCleanup(connection.close)
        usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        connection.request(*line.split(), body and json.dumps(body), usual | (headers or {}))
        return self.enterContext(connection.getresponse())

    def start_catalog(self) -> list[tuple[str, http.client.HTTPMessage, str]]:
        """Points the server at an API, and returns the list that its requests go into."""
        catalog = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Catalog))
        catalog.received = []
        threading.Thread(target=catalog.serve_forever, args=[0.01]).start()
        self.addCleanup(catalog.shutdown)
        self.env["LIBRARY_API_URL"] = f"http://127.0.0.1:{catalog.server_port}"
        return catalog.received

    def assert_says(self, said: str, prefix: str, *parts: str) -> None:
        self.assertTrue(said.startswith(prefix), said)
        for part in parts:
            self.assertIn(part, said)
