"""Starts a Gitea on loopback, and tests the API tutorial's server against it. Takes: PAGE [--all]"""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import host
import pages
import whole_api
from gitea_server import OWNER, REPO, Gitea, running_gitea


def check_through_mcp(gitea: Gitea, server: list[str]) -> None:
    def call(tool: str, confirm: bool | None, token: str = gitea.writing_token, **more: Any) -> host.Json:
        env = {"GITEA_HOOKS_API_URL": gitea.address, "GITEA_HOOKS_API_KEY": f"token {token}"}
        return host.call(server, env, tool, {"owner": OWNER, "repo": REPO, **more}, confirm)

    config = {"url": "https://example.com/hook", "content_type": "json"}
    hook: host.Json = {"type": "gitea", "active": True, "config": config}
    for unconfirmed in [None, False]:
        assert host.refusal(call("repoCreateHook", unconfirmed, **hook)).startswith("Needs confirmation:")
    refusal = host.refusal(call("repoCreateHook", True, gitea.reading_token, **hook))
    assert refusal.startswith("Refused:") and gitea.reading_token not in refusal, refusal
    assert gitea.hooks() == []

    number = call("repoCreateHook", True, **hook)["structuredContent"]["id"]
    [listed] = call("repoListHooks", None, gitea.reading_token)["structuredContent"]["items"]
    assert (listed["id"], listed["active"], listed["config"]) == (number, True, config), listed

    assert call("repoEditHook", True, id=number, active=False)["structuredContent"]["active"] is False
    assert host.refusal(call("repoDeleteHook", False, id=number)).startswith("Needs confirmation:")
    [paused] = gitea.hooks()
    assert (paused["active"], paused["config"]) == (False, config), paused

    assert not call("repoDeleteHook", True, id=number).get("isError")
    assert gitea.hooks() == []
    assert host.refusal(call("repoDeleteHook", True, id=number)).startswith("Refused:")
    print(f"Created, listed, paused and deleted a webhook through MCP, with `{' '.join(server)}`.")


def check_deleting_by_address(gitea: Gitea, server: list[str]) -> None:
    hooks = f"/api/v1/repos/{OWNER}/{REPO}/hooks"
    env = {"GITEA_HOOKS_API_URL": gitea.address, "GITEA_HOOKS_API_KEY": f"token {gitea.writing_token}"}
    old, other = "https://example.com/old", "https://example.com/other"
    questions: list[str] = []

    def create(url: str) -> int:
        return gitea.request(hooks, {"type": "gitea", "config": {"url": url, "content_type": "json"}})["id"]

    def delete(tool: str, meanwhile: Callable[[], object] = lambda: None, **arguments: Any) -> host.Json:
        def on_question(question: str) -> None:
            questions.append(question)
            meanwhile()

        with host.session(server, env, True, on_question) as call:
            return call(tool, {"owner": OWNER, "repo": REPO, **arguments})

    def point(hook: int, url: str) -> object:
        return gitea.request(f"{hooks}/{hook}", {"config": {"url": url}}, "PATCH")

    first, second = create(old), create(other)
    assert "has that address" in host.refusal(delete("delete_hook_by_address", url="https://example.com/none"))
    assert questions == []
    # The two swap their addresses, so one hook still has it, but not the one that was previewed.
    swapped = delete("delete_hook_by_address", lambda: (point(first, other), point(second, old)), url=old)
    assert host.refusal(swapped).startswith("Needs confirmation:")
    moved = delete("repoDeleteHook", lambda: point(first, other + "/moved"), id=first)
    assert host.refusal(moved).startswith("Needs confirmation:")
    assert len(gitea.hooks()) == 2

    assert not delete("delete_hook_by_address", url=old).get("isError")
    assert [hook["id"] for hook in gitea.hooks()] == [first]
    assert not delete("repoDeleteHook", id=first).get("isError")
    for question, address in zip(questions, [old, other, old, other + "/moved"], strict=True):
        assert f"{address}?" in question.splitlines()[0], question
    print(f"Deleted a webhook by its address, and none that had changed, with `{' '.join(server)}`.")


def compile_everything() -> None:
    subprocess.run(["toolcharter", "new", "gitea-all", "--from", whole_api.DESCRIPTION], check=True)
    subprocess.run(["cargo", "rustc", "--quiet", "--", "--deny=warnings"], cwd="gitea-all", check=True)


with running_gitea() as running:
    os.environ.update(GITEA=running.address, TOKEN=running.writing_token, OWNER=OWNER, REPO=REPO)
    whole_api.check(running.request, running.address, running.writing_token, OWNER, REPO)
    if sys.argv[2:] == ["--all"]:
        compile_everything()
    else:
        pages.run(Path(__file__).with_name("debug-builds.sh").read_text(), [Path(sys.argv[1])])
        assert running.hooks() == []
        for command in [["toolcharter", "serve", "gitea-hooks/spec"], ["gitea-hooks"]]:
            check_through_mcp(running, command)
            check_deleting_by_address(running, command)
