"""What a host and its server find on loopback: a scripted model, and the webhooks example's API."""

import fcntl
import json
import socket
import struct
import threading
from collections.abc import Iterator, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
ToolCall = tuple[str, Json]
Event = tuple[str, Json]


def start_loopback() -> None:
    """Brings up the only interface of a new network namespace, and refuses to run outside one."""
    # Kernels with tunnel modules give each namespace their devices too, but no route.
    with open("/proc/net/route") as routes:
        assert len(routes.readlines()) <= 1, "this network reaches other machines: run `.ci/run hosts`"
    set_flags, up = 0x8914, 1
    with socket.socket() as control:
        fcntl.ioctl(control, set_flags, struct.pack("16sH22x", b"lo", up))


class Mock(ThreadingHTTPServer):
    def __init__(self, address: str) -> None:
        super().__init__((address, 0), Handler)
        self.url = f"http://{address}:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def respond(self, request: "Handler", body: bytes) -> tuple[int, str, str]:
        """The status, the media type and the body."""
        raise NotImplementedError


class Handler(BaseHTTPRequestHandler):
    server: Mock

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, media_type, text = self.server.respond(self, body)
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PATCH = do_DELETE = answer

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Api(Mock):
    """It is also its own HTTP proxy, on another address than the model's so that `NO_PROXY` tells them apart."""

    SUBSCRIPTION: Json = {"id": "sub_7", "target": "https://billing.example.com/hooks", "paused": False}

    def __init__(self) -> None:
        super().__init__("127.0.0.2")
        self.writes: list[str] = []
        self.credentials: set[str] = set()
        self.direct_requests = 0

    def respond(self, request: Handler, body: bytes) -> tuple[int, str, str]:
        target = urlsplit(request.path)
        if not target.path.startswith("/subscriptions"):
            return 404, "text/plain", ""
        # Only a proxy is sent the whole address.
        self.direct_requests += not target.netloc
        self.credentials.add(request.headers.get("Authorization", ""))
        if request.command != "GET":
            self.writes.append(f"{request.command} {target.path}")
            return 204, "text/plain", ""
        is_list = target.path == "/subscriptions"
        answer = {"subscriptions": [self.SUBSCRIPTION]} if is_list else self.SUBSCRIPTION
        return 200, "application/json", json.dumps(answer)


class Model(Mock):
    """Makes the calls of its script in turn, through Anthropic's Messages or OpenAI's Responses."""

    def __init__(self) -> None:
        super().__init__("127.0.0.1")
        self.play([])

    def play(self, script: Sequence[ToolCall]) -> None:
        self.script = script
        self.tools: set[str] = set()
        self.results: list[str] = []

    def respond(self, request: Handler, body: bytes) -> tuple[int, str, str]:
        speak = {"/v1/messages": self.messages, "/v1/responses": self.responses}.get(urlsplit(request.path).path)
        if speak is None:
            return 404, "text/plain", ""
        events = ((kind, json.dumps({"type": kind, **data})) for kind, data in speak(json.loads(body)))
        return 200, "text/event-stream", "".join(f"event: {kind}\ndata: {data}\n\n" for kind, data in events)

    def next_call(self, tools: set[str], results: list[str | list[Json]]) -> ToolCall | None:
        """A request without the server's tools is one of the host's own, such as for a title."""
        if not tools:
            return None
        self.tools = tools
        self.results = [each if isinstance(each, str) else "\n".join(part["text"] for part in each) for each in results]
        return self.script[len(results)] if len(results) < len(self.script) else None

    def messages(self, request: Json) -> Iterator[Event]:
        offered = [tool["name"] for tool in request.get("tools", [])]
        names = {name.split("__")[-1]: name for name in offered if name.startswith("mcp__")}
        contents = [message["content"] for message in request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        results = [block["content"] for block in blocks if block["type"] == "tool_result"]
        call = self.next_call(set(names), results)
        if call:
            block = {"type": "tool_use", "id": f"toolu_{len(results)}", "name": names[call[0]], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{len(results)}", "type": "message", "role": "assistant", "model": "scripted"}
        yield "message_start", {"message": {**message, "content": [], "usage": usage}}
        yield "content_block_start", {"index": 0, "content_block": block}
        yield "content_block_delta", {"index": 0, "delta": delta}
        yield "content_block_stop", {"index": 0}
        yield "message_delta", {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage}
        yield "message_stop", {}

    def responses(self, request: Json) -> Iterator[Event]:
        servers = [tool for tool in request.get("tools", []) if tool.get("name", "").startswith("mcp__")]
        namespaces = {tool["name"]: server["name"] for server in servers for tool in server["tools"]}
        results = [item["output"] for item in request["input"] if item.get("type") == "function_call_output"]
        if call := self.next_call(set(namespaces), results):
            name, arguments = call
            item: Json = {"type": "function_call", "call_id": f"call_{len(results)}", "name": name}
            item |= {"namespace": namespaces[name], "arguments": json.dumps(arguments)}
        else:
            item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
        yield "response.created", {"response": {"id": "response"}}
        yield "response.output_item.done", {"item": item}
        yield "response.completed", {"response": {"id": "response"}}
