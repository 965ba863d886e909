"""The bound tool of `work-server`, which fastmcp makes from an OpenAPI description. Takes: API_URL"""

import sys

from fastmcp import FastMCP

FIELDS = {"id": "integer", "name": "string", "region": "string", "is_active": "boolean"}
RECORD = {"type": "object", "required": [*FIELDS], "properties": {name: {"type": kind} for name, kind in FIELDS.items()}}
RECORDS = {"type": "object", "required": ["records"], "properties": {"records": {"type": "array", "items": RECORD}}}
OPERATION = {
    "operationId": "list_records",
    "description": "Returns the newest records of the API.",
    "parameters": [{"name": "count", "in": "query", "required": True, "schema": {"type": "integer", "minimum": 1}}],
    "responses": {"200": {"description": "The records.", "content": {"application/json": {"schema": RECORDS}}}},
}
DESCRIPTION = {
    "openapi": "3.1.0",
    "info": {"title": "Records", "version": "1"},
    "servers": [{"url": sys.argv[1]}],
    "paths": {"/records": {"get": OPERATION}},
}

# The banner would also look for a newer version over the network.
FastMCP.from_openapi(DESCRIPTION).run(show_banner=False, log_level="WARNING")
