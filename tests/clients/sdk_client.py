"""The official Python client lists, calls and confirms a write, over each transport."""

import asyncio
import os
import sys
from typing import Any

from mcp import Client, StdioServerParameters, stdio_client, types
from mcp.client.sse import sse_client


async def exercise(label: str, transport: Any, revision: str) -> None:
    says_yes = False

    async def answer(_context: Any, _params: Any) -> types.ElicitResult:
        return types.ElicitResult(action="accept", content={"confirm": says_yes})

    mode = "auto" if revision == "2026-07-28" else "legacy"
    async with Client(transport, elicitation_callback=answer, mode=mode) as client:

        async def call(name: str, **arguments: Any) -> str:
            return (await client.call_tool(name, arguments)).content[0].text

        assert client.protocol_version == revision, client.protocol_version
        first = await client.list_tools()
        second = await client.list_tools(cursor=first.next_cursor)
        assert "add_note" in [tool.name for tool in first.tools + second.tools]
        assert await call("echo", count=3) == '{"count":3}'
        assert (await call("add_note", text=label)).startswith("Needs confirmation:")
        assert label not in await call("list_notes")
        says_yes = True
        assert await call("add_note", text=label) == "Added."
        assert label in await call("list_notes")
    print(f"ok: {label}")


async def main(command: str, http: str, sse: str) -> None:
    launch = StdioServerParameters(command=command, args=["--log-level", "error"], env=dict(os.environ))
    for revision in ["2025-11-25", "2026-07-28"]:
        await exercise(f"Python over stdio at {revision}", stdio_client(launch), revision)
        await exercise(f"Python over http at {revision}", http, revision)
    await exercise("Python over sse", sse_client(sse), "2025-11-25")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
