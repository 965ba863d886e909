"""Real hosts, each configured by `install`, use the webhooks example without a person."""

import os
import pty
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Callable, Mapping
from pathlib import Path

from mocks import Api, Model, ToolCall, start_loopback

KEY = "key-5d1c77e0"
TOKEN = "token-41c0b7d29e"
PROXY_PASSWORD = "pw-93b1f2aa"
LIST: ToolCall = ("list_subscriptions", {})
DELETE: ToolCall = ("delete_subscription", {"subscription_id": "sub_7"})
# Only a host that hangs takes this long.
PATIENCE = 180


def setUpModule() -> None:
    start_loopback()


def program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on PATH: run `.ci/run hosts`"
    return path


def say_yes(command: str, env: Mapping[str, str]) -> str:
    """Runs a shell's command on a terminal, and answers its prompt. Returns the screen."""
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(command, shell=True, env=env, cwd="/", stdin=terminal, stdout=terminal, stderr=terminal):
        os.close(terminal)
        os.write(keyboard, b"y\n")
        screen = b""
        try:
            while chunk := os.read(keyboard, 4096):
                screen += chunk
        except OSError:  # Linux's way of saying that the terminal has closed.
            pass
    os.close(keyboard)
    return screen.decode()


class Hosts(unittest.TestCase):
    def setUp(self) -> None:
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.api, self.model = Api(), Model()
        for mock in [self.api, self.model]:
            self.addCleanup(mock.server_close)
            self.addCleanup(mock.shutdown)
        # The binary is on nobody's PATH, and its own path needs quoting.
        (self.home / "my tools").mkdir()
        self.server = shutil.copy(program("webhooks"), self.home / "my tools")
        self.bare_env = {"HOME": str(self.home), "PATH": f"{Path(program('node')).parent}:/usr/bin:/bin"}
        self.env = self.bare_env | {
            "WEBHOOKS_API_KEY": KEY,
            "XDG_STATE_HOME": str(self.home / "my state"),
            "HTTP_PROXY": self.api.url.replace("//", f"//me:{PROXY_PASSWORD}@"),
            "NO_PROXY": "127.0.0.1",
        }

    def run_in_home(self, *command: str, **env: str) -> str:
        done = subprocess.run(
            command, cwd=self.home, env=self.env | env, input="", capture_output=True, text=True, timeout=PATIENCE
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def install(self, host: str, file: str) -> None:
        self.run_in_home(self.server, "install", host, "--api-url", self.api.url)
        for secret in [KEY, PROXY_PASSWORD]:
            self.assertNotIn(secret, (self.home / file).read_text())

    def claude_code(self, *script: ToolCall) -> list[str]:
        self.model.play(script)
        self.run_in_home(
            *[program("claude"), "-p", "Go.", "--mcp-config", ".mcp.json", "--allowedTools", "mcp__webhooks"],
            ANTHROPIC_BASE_URL=self.model.url,
            ANTHROPIC_API_KEY="unused",
            ENABLE_TOOL_SEARCH="false",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        )
        return self.model.results

    def codex(self, *script: ToolCall) -> list[str]:
        self.model.play(script)
        options = [
            'model="scripted"',
            'model_provider="mock"',
            f'model_providers.mock={{name="mock",base_url="{self.model.url}/v1",wire_api="responses"}}',
            # The host's own permission to call the tools, as `--allowedTools` is for Claude Code.
            'mcp_servers.webhooks.default_tools_approval_mode="approve"',
            "mcp_servers.webhooks.required=true",
        ]
        flags = [f"--config={each}" for each in options]
        self.run_in_home(program("codex"), "exec", "--skip-git-repo-check", *flags, "Go.")
        return self.model.results

    def check_a_write_passes_once_after_approve(self, host: Callable[..., list[str]]) -> None:
        listed, refused, refused_again = host(LIST, DELETE, DELETE)
        self.assertLessEqual({LIST[0], DELETE[0]}, self.model.tools)
        self.assertIn(Api.SUBSCRIPTION["target"], listed)
        for refusal in [refused, refused_again]:
            self.assertIn("Needs confirmation:", refusal)
        command = re.search(r"`([^`]* approve \w+)`", refused)
        assert command, refused

        # As the model's own shell would run it, without a terminal.
        unattended = subprocess.run(command[1], shell=True, env=self.env, input=b"y\n", capture_output=True)
        self.assertEqual(unattended.returncode, 2)
        screen = say_yes(command[1], self.bare_env)
        for part in ["Destructive:", Api.SUBSCRIPTION["target"], "lost for good", "Approved."]:
            self.assertIn(part, screen)
        self.assertEqual(self.api.writes, [])

        done, repeated = host(DELETE, DELETE)
        self.assertNotIn("Needs confirmation:", done)
        self.assertIn("Needs confirmation:", repeated)
        self.assertEqual(self.api.writes, ["DELETE /subscriptions/sub_7"])
        self.assertEqual(self.api.credentials, {f"Bearer {KEY}"})
        self.assertEqual(self.api.direct_requests, 0, "the server was not told of the proxy")
        self.assertTrue((self.home / "my state/webhooks").exists())

    def test_claude_code(self) -> None:
        self.install("claude-code", ".mcp.json")
        self.check_a_write_passes_once_after_approve(self.claude_code)

    def test_codex(self) -> None:
        self.install("codex", ".codex/config.toml")
        self.check_a_write_passes_once_after_approve(self.codex)

    def is_connected(self, host: str) -> bool:
        """By the host's own list of servers, for which it starts each or sends it a request."""
        if host == "gemini-cli":
            return "- Connected" in self.run_in_home(program("gemini"), "mcp", "list", GEMINI_CLI_TRUST_WORKSPACE="true")
        listed = self.run_in_home(program("opencode"), "mcp", "list", OPENCODE_DISABLE_MODELS_FETCH="true")
        return re.search(r"webhooks\S* \S*connected", listed) is not None

    def test_gemini_cli_and_opencode_start_it_with_its_secret(self) -> None:
        files = {"gemini-cli": ".gemini/settings.json", "opencode": ".config/opencode/opencode.json"}
        for host, file in files.items():
            self.install(host, file)
            self.assertTrue(self.is_connected(host), host)
        del self.env["WEBHOOKS_API_KEY"]
        for host in files:
            self.assertFalse(self.is_connected(host), host)

    def test_each_host_reaches_a_remote_server_with_its_token(self) -> None:
        listening = [self.server, "--http", "--port", "0", "--api-url", self.api.url]
        env = self.env | {"TOOLCHARTER_HTTP_TOKEN": TOKEN}
        server = self.enterContext(subprocess.Popen(listening, env=env, stderr=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        url = next(found[0] for line in server.stderr or [] if (found := re.search(r"http://\S+", line)))
        self.env = self.bare_env | {"TEAM_TOKEN": TOKEN}
        for host in ["claude-code", "codex", "gemini-cli", "opencode"]:
            self.run_in_home(self.server, "install", host, "--remote", url, "--token-from", "TEAM_TOKEN")
        for listed in [self.claude_code(LIST), self.codex(LIST)]:
            self.assertIn(Api.SUBSCRIPTION["target"], listed[0])
        for host in ["gemini-cli", "opencode"]:
            self.assertTrue(self.is_connected(host), host)

    def test_claude_code_without_the_secret_sends_the_api_nothing(self) -> None:
        self.install("claude-code", ".mcp.json")
        del self.env["WEBHOOKS_API_KEY"]
        self.assertEqual(self.claude_code(LIST), [])
        self.assertEqual(self.api.credentials, set())
