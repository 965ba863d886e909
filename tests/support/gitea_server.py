"""A real Gitea on loopback, with one account and one repository."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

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
[oauth2]
ACCESS_TOKEN_EXPIRATION_TIME = 6
INVALIDATE_REFRESH_TOKENS = true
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
    # Makes an account with this name, and gives its password and a token that may write.
    add_person: Callable[[str], tuple[str, str]]

    def request(self, path: str, body: Json | None = None, method: str | None = None) -> Any:
        headers = {"Authorization": f"token {self.writing_token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.address + path, body and json.dumps(body).encode(), headers, method=method)
        with urllib.request.urlopen(request, timeout=30) as answer:
            return json.load(answer)

    def hooks(self) -> list[Json]:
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
        options: Json = {"user": user, "cwd": folder, "env": {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": folder}}

        def run(*arguments: str) -> str:
            return subprocess.check_output([*gitea, *arguments], text=True, **options)

        def token(person: str, name: str, scopes: str) -> str:
            whose = ["--username", person, "--token-name", name, "--scopes", scopes]
            return run("admin", "user", "generate-access-token", "--raw", *whose).split()[-1]

        def add_person(name: str) -> tuple[str, str]:
            password = secrets.token_hex()
            account = ["--username", name, "--email", f"{name}@example.com", "--password", password]
            run("admin", "user", "create", "--must-change-password=false", *account)
            return password, token(name, "write", "write:repository,write:user,write:issue")

        run("migrate")
        tokens = add_person(OWNER)[1], token(OWNER, "read", "read:repository")
        with subprocess.Popen([*gitea, "web"], **options) as process:
            try:
                server = Gitea(f"http://127.0.0.1:{port}", *tokens, add_person)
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
