"""The benchmark's server on fastmcp: stdio, or HTTP on the port that is its argument."""

import sys
from typing import Annotated, Literal

from fastmcp import FastMCP
from pydantic import BaseModel, Field

Mode = Literal["fast", "balanced", "thorough"]
READ_ONLY = {"readOnlyHint": True, "openWorldHint": False}

server = FastMCP("fastmcp-server")


async def get_record(
    id: Annotated[str, "Identifier of the entry."],
    region: Annotated[str, "Where the entry is stored."],
    depth: Annotated[int | None, "How many earlier versions to include."] = None,
    verbose: Annotated[bool | None, "Whether to include every field."] = None,
    fields: Annotated[list[str] | None, "Names of the wanted fields."] = None,
) -> str:
    return repr((id, region, depth, verbose, fields))


for shelf in range(1, 50):
    server.tool(
        get_record,
        name=f"get_record_{shelf}",
        title=f"Get a record from shelf {shelf}",
        description=f"Returns one stored entry of shelf {shelf}, with its fields and history.",
        annotations=READ_ONLY,
        output_schema=None,
    )


class SearchOutput(BaseModel):
    query: str = Field(description="The words that were looked for.")
    count: int = Field(description="How many results there are.")
    mode: Mode = Field(description="How hard it looked.")


@server.tool(title="Search the index", annotations=READ_ONLY)
async def search(
    query: Annotated[str, "Words to look for."],
    mode: Annotated[Mode, "How hard to look."],
    limit: Annotated[int, Field(ge=1, le=100, description="Most results to return.")] = 10,
    tags: Annotated[list[str] | None, "Labels that a result must have."] = None,
) -> SearchOutput:
    """Finds the documents that match a query, and counts them."""
    return SearchOutput(query=query, count=limit, mode=mode)


if __name__ == "__main__":
    # The banner would also look for a newer version over the network.
    if len(sys.argv) < 2:
        server.run(show_banner=False, log_level="WARNING")
    else:
        server.run(
            "http",
            host="127.0.0.1",
            port=int(sys.argv[1]),
            show_banner=False,
            log_level="WARNING",
            json_response=True,
            stateless_http=True,
        )
