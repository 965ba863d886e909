"""A confirmation completes on any replica, only once, and not at all while Redis is down or hangs."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any

from processes import free_ports, start, start_nginx

Json = dict[str, Any]

SITES = """
upstream replicas {{ server 127.0.0.1:{first}; server 127.0.0.1:{second}; }}
server {{
  listen 127.0.0.1:{front};
  location / {{
    proxy_pass http://replicas; proxy_http_version 1.1; proxy_set_header Host $http_host;
    add_header X-Replica $upstream_addr;
  }}
}}
"""


class SlowLink:
    """A proxy to Redis that can hold back the first command that stores something."""

    def __init__(self, stack: ExitStack, redis_port: int) -> None:
        self.listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        self.port: int = self.listener.getsockname()[1]
        self.redis_port = redis_port
        self.let_through = threading.Event()
        self.delivered = threading.Event()
        self.is_armed = False
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        with suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                redis = socket.create_connection(("127.0.0.1", self.redis_port))
                for source, target in (client, redis), (redis, client):
                    threading.Thread(target=self.copy, args=(source, target), daemon=True).start()

    def copy(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(65536):
                is_held = self.is_armed and b"then add(" in data
                if is_held:
                    self.is_armed = False
                    self.let_through.wait()
                target.sendall(data)
                if is_held:
                    self.delivered.set()


def call(port: int, params: Json) -> tuple[Json, str]:
    """The result or error, and the replica that gave it."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    }
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params | {"_meta": meta}}
    headers = {
        "Content-Type": "application/json",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": "tools/call",
        "Mcp-Name": params["name"],
    }
    with urllib.request.urlopen(urllib.request.Request(f"http://127.0.0.1:{port}/mcp", json.dumps(body).encode(), headers)) as response:
        answer = json.load(response)
        return answer.get("result") or answer["error"], response.headers["X-Replica"]


def text(answer: Json) -> str:
    return answer.get("message") or answer["content"][0]["text"]


def confirmed(port: int, note: str) -> tuple[Json, str]:
    """A write with its yes, and the replica that asked."""
    write = {"name": "add_note", "arguments": {"text": note}}
    asked, replica = call(port, write)
    yes = {"confirm": {"action": "accept", "content": {"confirm": True}}}
    return write | {"requestState": asked["requestState"], "inputResponses": yes}, replica


def check_that_a_late_command_brings_no_yes_back(server: str, stack: ExitStack, store: int, env: dict[str, str]) -> None:
    link = SlowLink(stack, store)
    [port] = free_ports(1)
    through_the_link = env | {"TOOLCHARTER_REDIS_URL": f"redis://127.0.0.1:{link.port}"}
    start(stack, [server, "--http", "--port", str(port), "--log-level", "error"], port, through_the_link)
    assert text(call(port, confirmed(port, "warm")[0])[0]) == "Added."

    # Had the command been sent again, the held one would restore the ticket after its use.
    link.is_armed = True
    refusal, _ = call(port, {"name": "add_note", "arguments": {"text": "late"}})
    assert "requestState" not in refusal and text(refusal).startswith("Refused: internal_error"), refusal
    link.let_through.set()
    assert link.delivered.wait(10)
    assert text(call(port, confirmed(port, "late")[0])[0]) == "Added."


def main(server: str, stack: ExitStack) -> None:
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    store, first, second, front = free_ports(4)
    redis_command = ["redis-server", "--bind", "127.0.0.1", "--port", str(store), "--save", "", "--dir", folder]
    redis = start(stack, redis_command, store, {})
    env = {
        "PROBE_SERVER_API_KEY": "unused",
        "TOOLCHARTER_REDIS_URL": f"redis://127.0.0.1:{store}",
        "TOOLCHARTER_SIGNING_KEY": os.urandom(32).hex(),
    }
    for port in first, second:
        start(stack, [server, "--http", "--port", str(port), "--log-level", "error"], port, env)
    start_nginx(stack, folder, SITES.format(first=first, second=second, front=front), front)

    write, asker = confirmed(front, "across")
    done, writer = call(front, write)
    assert text(done) == "Added." and writer != asker, (done, asker, writer)
    assert all(text(call(front, write)[0]).startswith("Needs confirmation:") for _ in range(2))

    write, _ = confirmed(front, "raced")
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda _: text(call(front, write)[0]), range(16))).count("Added.") == 1

    write, _ = confirmed(front, "while down")
    redis.terminate()
    redis.wait()
    for attempt in write, {"name": "add_note", "arguments": {"text": "while down"}}:
        assert text(call(front, attempt)[0]).startswith("Refused: internal_error")

    redis = start(stack, redis_command, store, {})
    assert text(call(front, confirmed(front, "recovered")[0])[0]) == "Added."
    notes = [note for port in (first, second) for note in call(port, {"name": "list_notes"})[0]["structuredContent"]["items"]]
    assert sorted(notes) == ["across", "raced", "recovered"], notes

    write, _ = confirmed(front, "while it hangs")
    redis.send_signal(signal.SIGSTOP)
    stack.callback(redis.send_signal, signal.SIGCONT)
    assert text(call(front, write)[0]).startswith("Refused: internal_error")
    redis.send_signal(signal.SIGCONT)
    assert text(call(front, confirmed(front, "awake")[0])[0]) == "Added."

    check_that_a_late_command_brings_no_yes_back(server, stack, store, env)
    test = ["cargo", "test", "--quiet", "--workspace", "--lib"]
    subprocess.run([*test, "--", "--ignored", "redis_keeps_the_contract"], env=os.environ | env, check=True)
    print("ok: two replicas behind nginx")


if __name__ == "__main__":
    with ExitStack() as processes:
        main(sys.argv[1], processes)
