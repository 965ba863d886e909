"""A team takes up lint and diff: on the corpus, in the GitHub Action, and through pre-commit."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
CORPUS = Path(os.environ["TOOLCHARTER_SHARED"], "corpus/tools")
SERVER = '''
from mcp.server import MCPServer

server = MCPServer("notes")


@server.tool()
def list_notes() -> str:
    """List the notes."""
    return ""


server.run()
'''


class Adoption(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.scratch / "repository"
        self.folder.mkdir()
        self.env = {**os.environ, "TOOLCHARTER": shutil.which("toolcharter") or "", "HOME": str(self.scratch)}

    def expect(self, status: int, *command: str | Path, **env: str) -> str:
        done = subprocess.run(command, cwd=self.folder, env=self.env | env, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def commit(self, *git: str | Path) -> None:
        author = ["-c", "user.name=ci", "-c", "user.email=ci@example.com"]
        for words in [["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--message=change"]]:
            self.expect(0, "git", *git, *author, *words)

    def test_each_server_of_the_corpus_goes_green_and_red_again(self) -> None:
        was_red = 0
        for server in sorted(CORPUS.glob("*.json")):
            tools, exceptions = self.folder / server.name, self.folder / f"{server.stem}.yaml"
            shutil.copy(server, tools)
            was_red += subprocess.run(["toolcharter", "lint", tools], capture_output=True).returncode == 1
            lint: list[str | Path] = ["toolcharter", "lint", tools, "--exceptions", exceptions]
            self.expect(0, *lint, "--accept", "It is older than lint.")
            self.expect(0, *lint)

            listing = json.loads(tools.read_text())
            listing["tools"].append({"name": "tidy", "description": "Tidy up.", "inputSchema": {"type": "object"}})
            tools.write_text(json.dumps(listing))
            found = json.loads(self.expect(1, *lint, "--format", "json"))
            self.assertEqual([each["subject"] for each in found if each["severity"] == "error"], ["tidy"])

            shutil.copy(server, tools)
            overdue, dates = re.subn(r"\d{4}-\d\d-\d\d", "2020-01-01", exceptions.read_text())
            exceptions.write_text(overdue)
            self.expect(1 if dates else 0, *lint)
        self.assertGreaterEqual(was_red, 10)

    def action(self, status: int, **given: str) -> str:
        """Runs its one step as a runner does."""
        action = yaml.safe_load((ROOT / "action.yml").read_text())
        self.assertLessEqual(given.keys(), action["inputs"].keys())
        inputs = {f"${{{{ inputs.{name} }}}}": given.get(name, own.get("default", "")) for name, own in action["inputs"].items()}
        [step] = action["runs"]["steps"]
        env = {name: inputs[expression] for name, expression in step["env"].items()}
        env |= {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(self.scratch)}
        return self.expect(status, "bash", "-c", step["run"], GITHUB_STEP_SUMMARY=str(self.scratch / "summary"), **env)

    def test_the_action_on_a_python_server(self) -> None:
        source = self.folder / "my server.py"
        source.write_text(SERVER)
        start = [sys.executable, source.name]
        self.expect(0, "toolcharter", "lint", "--save=tools.json", "--exceptions=lint.yaml", "--accept=Old.", "--", *start)
        self.commit()
        command = f"{sys.executable} 'my server.py'"
        self.assertIn("::error file=my server.py,line=8,", self.action(1, command=command))
        inputs = {"command": command, "exceptions": "lint.yaml", "path": "tools.json", "base": "HEAD"}
        self.action(0, **inputs)

        source.write_text(SERVER.replace("list_notes()", "list_notes(owner: str)"))
        self.action(1, **inputs)
        self.assertIn("`owner` is new, and required", (self.scratch / "summary").read_text())
        self.expect(0, "toolcharter", "lint", "--save=tools.json", "--exceptions=lint.yaml", "--", *start)
        self.expect(0, "toolcharter", "diff", "HEAD", "tools.json", "--baseline=ok.json", "--accept")
        self.action(0, **inputs, baseline="ok.json")

    def test_the_action_and_the_hooks_on_a_spec(self) -> None:
        hooks = self.scratch / "toolcharter"
        shutil.copytree(ROOT / "hooks", hooks / "hooks")
        shutil.copy(ROOT / ".pre-commit-hooks.yaml", hooks)
        self.commit("-C", hooks)
        shutil.copytree(ROOT / "examples/webhooks/spec", self.folder / "spec")
        self.commit()
        pre_commit: list[str | Path] = [sys.executable, "-m", "pre_commit", "try-repo", hooks, "--all-files"]
        self.assertEqual(self.expect(0, *pre_commit).count("Passed"), 2)
        self.action(0, base="HEAD")

        tool = next(file for file in sorted(self.folder.glob("spec/tools/*")) if "path: /" in file.read_text())
        tool.write_text(re.sub("title: .*", "title: Everything", tool.read_text().replace("path: /", "path: /admin/")))
        self.assertEqual(self.expect(1, *pre_commit).count("Failed"), 2)
        said = self.action(1, base="HEAD")
        for part in [f"::error file=spec/tools/{tool.name},", "/admin/"]:
            self.assertIn(part, said)
