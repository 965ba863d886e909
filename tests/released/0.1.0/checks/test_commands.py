"""The flags, commands and exit statuses of a server, and lint's JSON."""

import json
import re
import tomllib

from support import API_KEY, Case, Json, text

EMMA = '{"id": "emma"}'


class Flags(Case):
    def settings(self, *flags: str) -> Json:
        return json.loads(self.shell(*flags, "call", "show_settings"))

    def test_a_flag_overrides_a_variable_and_a_default(self) -> None:
        self.assertEqual(self.settings()["rows"], "5")
        self.env["LIBRARY_ROWS"] = "6"
        self.assertEqual(self.settings()["rows"], "6")
        settings = self.settings("--rows", "7", "--verbose", "true")
        self.assertEqual((settings["rows"], settings["verbose"], settings["key_length"]), ("7", "true", "8"))
        self.shell("--api-key", "x", status=2)
        del self.env["CATALOG_KEY"]
        self.assertIn("CATALOG_KEY", self.shell(status=2))

    def test_flags_that_later_releases_may_want_are_the_authors(self) -> None:
        flags = ["--audit-log", "loans", "--public-url", "porch", "--oauth-issuer", "the desk"]
        settings = self.settings(*flags)
        given = [settings[name] for name in ["audit_log", "public_url", "oauth_issuer"]]
        self.assertEqual(given, [str(self.home / "loans"), "porch", "the desk"])
        self.assertFalse((self.home / "loans").exists())
        self.assertEqual(self.fetch(self.listen("--http", *flags), "GET /health").status, 200)

    def test_the_state_folder(self) -> None:
        self.assertEqual(self.settings()["state"], str(self.home / ".local/state/library"))
        self.env["XDG_STATE_HOME"] = str(self.home / "kept")
        self.assertEqual(self.settings()["state"], str(self.home / "kept/library"))

    def test_flags_narrow_the_server(self) -> None:
        def tools(*flags: str) -> set[str]:
            return set(self.host(*flags).listed("tools/list", "tools"))

        writes = {"lend_book", "mark_seen", "sync_book", "review_book", "discard_book"}
        self.assertEqual(tools("--read-only"), tools() - writes)
        self.assertEqual(tools("--permissions", "books:write"), writes)
        self.assertEqual(tools("--use-cases", "lend"), writes - {"mark_seen"} | {"preview_lend_book"})
        self.assertEqual(tools("--use-cases", "lend,browse"), tools())
        self.shell("--read-only", "call", "mark_seen", status=1)

    def test_undeclared_arguments_can_be_ignored(self) -> None:
        self.shell("call", "find_books", '{"b": 1}', status=1)
        self.shell("--ignore-arguments", "a,b", "call", "find_books", '{"b": 1}')

    def test_the_log_level(self) -> None:
        for level in ["error", "warn", "info", "debug", "trace"]:
            host = self.host("--log-level", level)
            host.call("find_books", branch="private")
            log = host.finish()
            self.assertEqual("find_books" in log, level in ["debug", "trace"], log)
            self.assertNotIn("private", log)

    def test_confirm_outside_takes_a_yes_only_from_approve(self) -> None:
        host = self.host("--confirm", "outside", can=("elicitation",))
        [write] = re.findall(r"approve ([0-9a-f]{8,})", text(host.call("lend_book", id="emma")))
        self.shell("approve", write, status=2)
        self.assertIn("Lend emma", self.terminal("approve", write, typing="y"))
        self.assertIn("on-loan", text(host.call("lend_book", id="emma")))
        self.assert_says(text(host.call("lend_book", id="emma")), "Needs confirmation:")


class Commands(Case):
    def test_call(self) -> None:
        self.assertEqual(len(json.loads(self.shell("call", "find_books", '{"rows": 2}'))["items"]), 2)
        self.assert_says(self.shell("call", "lend_book", EMMA, status=1), "Needs confirmation:")
        self.shell("call", "find_books", "{", status=2)
        self.assertIn("on-loan", self.terminal("call", "lend_book", EMMA, typing="y"))
        self.terminal("call", "lend_book", EMMA, typing="n", status=1)

    def test_test(self) -> None:
        self.assertIn("4 passed, 0 failed, 1 skipped", self.shell("test"))
        self.assertIn("5 passed, 0 failed, 0 skipped", self.terminal("test", typing="y"))
        self.assertIn("3 passed, 1 failed", self.shell("--rows", "2", "test", status=1))

    def test_install_and_uninstall(self) -> None:
        for host, path, section in [
            ("claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers"),
            ("claude-code", ".mcp.json", "mcpServers"),
            ("cursor", ".cursor/mcp.json", "mcpServers"),
            ("vscode", ".vscode/mcp.json", "servers"),
            ("codex", ".codex/config.toml", "mcp_servers"),
        ]:
            file = self.home / path
            parse = tomllib.loads if host == "codex" else json.loads
            self.assertIn("library", self.shell("install", host, "--print"))
            self.assertFalse(file.exists())

            self.shell("install", host)
            self.shell("--read-only", "--rows", "9", "install", host, "--name", "branch")
            entry = parse(file.read_text())[section]["branch"]
            self.assertEqual(entry["command"], self.program("library"))
            self.assertIn("--read-only", entry["args"])
            self.assertRegex(" ".join(entry["args"]), "--rows[ =]9")
            self.assertNotIn(API_KEY, file.read_text())

            self.shell("uninstall", host, "--name", "branch")
            self.assertEqual(list(parse(file.read_text())[section]), ["library"])

    def test_completions_help_and_version(self) -> None:
        for shell in ["bash", "elvish", "fish", "powershell", "zsh"]:
            self.assertIn("read-only", self.shell("completions", shell))
        self.assertIn("--audit-log", self.shell("--help"))
        self.assertIn("1.2.3", self.shell("--version"))

    def test_a_server_with_prefixes_of_its_own(self) -> None:
        def refusal(*args: str) -> str:
            return self.shell(*args, status=1, program="signpost")

        self.assert_says(refusal("call", "move_sign"), "Fix:")
        self.assert_says(refusal("call", "move_sign", '{"to": "north"}'), "Ask first:")
        self.assert_says(refusal("--read-only", "call", "move_sign", '{"to": "north"}'), "Declined:")


class Lint(Case):
    def lint(self, description: str, status: int) -> list[Json]:
        tool = {"name": "list_books", "description": description, "inputSchema": {"type": "object"}}
        (self.home / "tools.json").write_text(json.dumps([tool], indent=1))
        report = self.shell("lint", "tools.json", "--format", "json", status=status, program="toolcharter")
        return json.loads(report)

    def test_the_fields_of_a_finding(self) -> None:
        findings = self.lint("List every title on the shelves.", status=1)
        [finding] = [each for each in findings if each["rule"] == "description-declarative"]
        expected = {
            "guidance": "write-one-tool-description-for-one-decision",
            "severity": "error",
            "file": "tools.json",
            "line": 4,
            "column": 18,
            "subject": "list_books",
            "parameter": None,
        }
        self.assertEqual({field: finding[field] for field in expected}, expected)
        self.assertTrue(finding["message"] and finding["help"])

    def test_the_exit_status(self) -> None:
        self.lint("Lists every title on the shelves.", status=0)
        self.shell("lint", "absent", status=2, program="toolcharter")
