"""An API on loopback with fixed records, which also publishes an issuer's key. Takes: PORT KEYS.json"""

import asyncio
import json
import sys
from functools import cache
from pathlib import Path

port, keys = sys.argv[1:]
address = f"http://127.0.0.1:{port}"


def record(number: int) -> dict[str, int | str | bool]:
    name = f"The record that has the number {number:05}"
    return {"id": number, "name": name, "region": "north-west", "is_active": number % 2 == 0}


@cache
def response(method: bytes, target: bytes) -> bytes:
    path, _, count = target.decode().partition("?count=")
    answer: object
    if method == b"POST":
        answer = {"id": 7}
    elif path == "/records":
        answer = {"records": [record(number) for number in range(1, int(count) + 1)]}
    elif path == "/keys":
        answer = json.loads(Path(keys).read_text())
    else:
        answer = {"issuer": address, "jwks_uri": f"{address}/keys"}
    body = json.dumps(answer, separators=(",", ":")).encode()
    return b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while head := await reader.readuntil(b"\r\n\r\n"):
            _, _, length = head.lower().partition(b"content-length:")
            await reader.readexactly(int(length.split(b"\r")[0] or 0))
            writer.write(response(*head.split(b" ")[:2]))
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def main() -> None:
    server = await asyncio.start_server(answer, "127.0.0.1", int(port))
    print("listening", flush=True)
    await server.serve_forever()


asyncio.run(main())
