"""The routes of `--http` and `--sse`, and who may reach them."""

import json
from http.client import HTTPResponse

from support import NEW, OLD, Case, initialize, request, stateless, text

INITIALIZE = request("initialize", initialize(OLD, {}))
FIND = {"name": "find_books", "arguments": {"branch": "east"}}


def next_data(stream: HTTPResponse) -> str:
    return next(line for line in stream if line.startswith(b"data: "))[6:].decode().strip()


class Http(Case):
    def test_a_stateless_call(self) -> None:
        port = self.listen("--http")
        self.assertEqual(self.fetch(port, "GET /health").status, 200)
        call = request("tools/call", stateless(FIND, {}))
        headers = {"MCP-Protocol-Version": NEW, "Mcp-Method": "tools/call", "Mcp-Name": "find_books"}
        self.assertEqual(self.fetch(port, "POST /mcp", call, headers).status, 400)
        response = self.fetch(port, "POST /mcp", call, headers | {"Mcp-Param-Branch": "east"})
        self.assertIn("dune", text(json.load(response)))
        self.listener.terminate()
        self.assertEqual(self.listener.wait(), 0)

    def test_a_session(self) -> None:
        port = self.listen("--http")
        session = {"Mcp-Session-Id": self.fetch(port, "POST /mcp", INITIALIZE).headers["Mcp-Session-Id"]}
        call = request("tools/call", FIND)
        self.assertIn("dune", text(json.load(self.fetch(port, "POST /mcp", call, session))))
        stream = self.fetch(port, "GET /mcp", headers=session)
        self.assertEqual(stream.headers.get_content_type(), "text/event-stream")
        self.assertIn(self.fetch(port, "DELETE /mcp", headers=session).status, [200, 204])
        self.assertEqual(self.fetch(port, "POST /mcp", call, session).status, 404)

    def test_the_older_transport(self) -> None:
        port = self.listen("--sse")
        self.assertEqual(self.fetch(port, "GET /health").status, 200)
        stream = self.fetch(port, "GET /sse")
        self.assertEqual(self.fetch(port, f"POST {next_data(stream)}", INITIALIZE).status, 202)
        self.assertEqual(json.loads(next_data(stream))["result"]["serverInfo"]["name"], "library")

    def test_hosts_origins_the_token_and_the_size_are_checked(self) -> None:
        self.env["TOOLCHARTER_HTTP_TOKEN"] = "token-9e2b"
        allowed = ["--allow-host", "a.example,b.example", "--allow-origin", "https://app.example"]
        port = self.listen("--http", "--host", "127.0.0.1", *allowed)
        token = {"Authorization": "Bearer token-9e2b"}
        for headers, status in [
            ({}, 401),
            (token, 200),
            (token | {"Host": "b.example", "Origin": "https://app.example"}, 200),
            (token | {"Host": "c.example"}, 403),
            (token | {"Origin": "https://c.example"}, 403),
            (token | {"Content-Length": "70000"}, 413),
        ]:
            self.assertEqual(self.fetch(port, "POST /mcp", INITIALIZE, headers).status, status, headers)

    def test_it_leaves_loopback_only_with_a_token(self) -> None:
        error = self.shell("--http", "--host", "0.0.0.0", "--port", "0", status=2)
        self.assertIn("TOOLCHARTER_HTTP_TOKEN", error)

    def test_replicas_need_a_signing_key(self) -> None:
        self.env["TOOLCHARTER_REDIS_URL"] = "redis://127.0.0.1:1"
        self.assertIn("TOOLCHARTER_SIGNING_KEY", self.shell("--http", "--port", "0", status=2))
