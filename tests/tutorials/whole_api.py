"""Imports all of a running Gitea's API, and moves files and pages of a list through it."""

import base64
import json
import random
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import host
import yaml

DESCRIPTION = "gitea.json"
SPEC = Path("whole/spec")
ISSUES, PAGE_SIZE = 23, 10
# PNG's signature, and then every byte that an encoding could mangle.
IMAGE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) + random.Random(1).randbytes(5000)

Request = Callable[..., Any]
Call = Callable[..., host.Json]


@contextmanager
def editing(file: Path) -> Iterator[host.Json]:
    content = yaml.safe_load(file.read_text())
    yield content
    file.write_text(json.dumps(content))


def import_everything(request: Request) -> None:
    document = request("/swagger.v1.json")
    Path(DESCRIPTION).write_text(json.dumps(document))
    subprocess.run(["toolcharter", "import", DESCRIPTION, "--into", SPEC], check=True)
    subprocess.run(["toolcharter", "generate", SPEC], check=True, capture_output=True)
    tools = json.loads((SPEC.parent / "generated/lists/tools.json").read_text())["tools"]
    operations = sum(len(item) for item in document["paths"].values())
    assert len(tools) == operations, f"{len(tools)} tools for {operations} operations"
    print(f"Imported {len(tools)} of {operations} operations.")


def upload(call: Call) -> None:
    Path("files/on-disk.png").write_bytes(IMAGE)
    given = {"name": "given.png", "base64": base64.b64encode(IMAGE).decode()}
    for name, file in {"given.png": given, "on-disk.png": {"path": "on-disk.png"}}.items():
        stored = call("issueCreateIssueAttachment", index=1, attachment=file)["structuredContent"]
        with urllib.request.urlopen(stored["browser_download_url"], timeout=30) as download:
            assert (stored["name"], download.read()) == (name, IMAGE), stored
    print("Uploaded a file by base64 and by path, and downloaded the same bytes.")


def fetch(call: Call) -> None:
    encoded = base64.b64encode(IMAGE).decode()
    call("repoCreateFile", filepath="logo.png", content=encoded)
    [image] = [item for item in call("repoGetRawFile", filepath="logo.png")["content"] if item["type"] == "image"]
    assert (image["mimeType"], image["data"]) == ("image/png", encoded)
    print("Got a file back as an image.")


def page_sizes(call: Call) -> list[int]:
    """Pages through the issues, each of which must come once."""
    pages: list[list[int]] = []
    cursor: host.Json = {}
    while not pages or cursor:
        page = call("issueListIssues", limit=PAGE_SIZE, **cursor)["structuredContent"]
        pages.append([issue["number"] for issue in page["items"]])
        cursor = {"cursor": page["next_cursor"]} if page.get("next_cursor") else {}
        assert len(pages) <= ISSUES, pages
    assert sorted(number for page in pages for number in page) == list(range(1, ISSUES + 1)), pages
    print(f"Paged through {ISSUES} issues in {len(pages)} calls.")
    return [len(page) for page in pages]


def check(request: Request, address: str, token: str, owner: str, repo: str) -> None:
    import_everything(request)
    for number in range(ISSUES):
        request(f"/api/v1/repos/{owner}/{repo}/issues", {"title": f"Issue {number}"})
    Path("files").mkdir()
    [listing] = [file for file in SPEC.glob("tools/**/*.yaml") if "name: issueListIssues\n" in file.read_text()]
    with editing(listing) as tool:
        # Gitea sends a Link header here, but its description does not say so.
        tool["http"].setdefault("pages", {"next": "link"})

    @contextmanager
    def serving(result_tokens: int) -> Iterator[Call]:
        with editing(SPEC / "server.yaml") as server:
            server["name"] = "whole"
            server["settings"]["files"] = {"description": "The files that may be uploaded.", "type": "path"}
            server["api"]["files_from"] = "files"
            server["limits"] = {"result_tokens": result_tokens}
        env = {"WHOLE_API_URL": address, "WHOLE_API_KEY": f"token {token}", "WHOLE_FILES": "files"}
        with host.session(["toolcharter", "serve", str(SPEC)], env, confirm=True) as call_tool:

            def call(tool: str, **arguments: Any) -> host.Json:
                result = call_tool(tool, {"owner": owner, "repo": repo, **arguments})
                assert not result.get("isError"), result
                return result

            yield call

    with serving(result_tokens=20_000) as call:
        upload(call)
        fetch(call)
        assert page_sizes(call) == [PAGE_SIZE, PAGE_SIZE, ISSUES - 2 * PAGE_SIZE]
    with serving(result_tokens=1_500) as call:
        assert max(page_sizes(call)) < PAGE_SIZE
