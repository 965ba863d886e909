"""Just enough of a host to start a server on stdio and call its tools."""

import json
import os
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

Json = dict[str, Any]


def call(
    command: Sequence[str], env: Mapping[str, str], tool: str, arguments: Json, confirm: bool | None = None
) -> Json:
    with session(command, env, confirm) as call_tool:
        return call_tool(tool, arguments)


@contextmanager
def session(
    command: Sequence[str], env: Mapping[str, str], confirm: bool | None, on_question: Callable[[str], None] = lambda _: None
) -> Iterator[Callable[[str, Json], Json]]:
    """Gives a function that calls a tool. `confirm` is the person's answer; with None, the host cannot ask.

    `on_question` gets each question before it is answered.
    """
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env={**os.environ, **env}, stdin=pipe, stdout=pipe, text=True) as server:

        def send(**message: Any) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def request(method: str, **params: Any) -> Json:
            send(id=method, method=method, params=params)
            for line in server.stdout or []:
                message = json.loads(line)
                if message.get("method") == "elicitation/create":
                    on_question(message["params"]["message"])
                    send(id=message["id"], result={"action": "accept", "content": {"confirm": confirm}})
                elif "method" not in message:
                    return message["result"]
            raise AssertionError(f"the server ended without an answer to {method}")

        request(
            "initialize",
            protocolVersion="2025-11-25",
            capabilities={} if confirm is None else {"elicitation": {}},
            clientInfo={"name": "tutorial", "version": "1"},
        )
        send(method="notifications/initialized")
        yield lambda tool, arguments: request("tools/call", name=tool, arguments=arguments)


def refusal(result: Json) -> str:
    assert result.get("isError"), result
    return result["content"][0]["text"]
