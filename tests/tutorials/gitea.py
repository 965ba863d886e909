"""Starts a Gitea on loopback, and tests the API tutorial's server against it. Takes: PAGE [--all]"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import host
import pages
import whole_api

OWNER, REPO = "owner", "sample"
CONFIG = """
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
"""


@dataclass
class Gitea:
    address: str
    writing_token: str
    reading_token: str

    def request(self, path: str, body: host.Json | None = None, method: str | None = None) -> Any:
        headers = {"Authorization": f"token {self.writing_token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.address + path, body and json.dumps(body).encode(), headers, method=method)
        with urllib.request.urlopen(request, timeout=30) as answer:
            return json.load(answer)

    def hooks(self) -> list[host.Json]:
        return self.request(f"/api/v1/repos/{OWNER}/{REPO}/hooks")


@contextmanager
def running_gitea() -> Iterator[Gitea]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "app.ini")
        config.write_text(CONFIG.format(port=port))
        user = "nobody" if os.getuid() == 0 else None
        for path in [folder, config] if user else []:
            shutil.chown(path, user)
        # A copy, since the original may be in a home folder that `nobody` cannot enter.
        program = shutil.copy(shutil.which("gitea") or "gitea", folder)
        gitea = [program, "--work-path", folder, "--config", str(config)]
        options: host.Json = {"user": user, "cwd": folder, "env": {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": folder}}

        def run(*arguments: str) -> str:
            return subprocess.check_output([*gitea, *arguments], text=True, **options)

        def token(name: str, scopes: str) -> str:
            whose = ["--username", OWNER, "--token-name", name, "--scopes", scopes]
            return run("admin", "user", "generate-access-token", "--raw", *whose).split()[-1]

        run("migrate")
        account = ["--username", OWNER, "--email", "owner@example.com", "--password", secrets.token_hex()]
        run("admin", "user", "create", "--must-change-password=false", *account)
        tokens = token("write", "write:repository,write:user,write:issue"), token("read", "read:repository")
        with subprocess.Popen([*gitea, "web"], **options) as process:
            try:
                server = Gitea(f"http://127.0.0.1:{port}", *tokens)
                while not answers(server):
                    assert process.poll() is None, "Gitea did not start"
                    time.sleep(0.2)
                server.request("/api/v1/user/repos", {"name": REPO})
                yield server
            finally:
                process.terminate()


def answers(gitea: Gitea) -> bool:
    try:
        return "version" in gitea.request("/api/v1/version")
    except OSError:
        return False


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
