"""A scratch folder with two surroundings: an author's, with Rust, and a user's, with none."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
TOOLS = Path(os.environ["TOOLCHARTER_TOOLS"])
Word = str | Path


def program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on PATH: run `.ci/run packages`"
    return path


class Workbench(unittest.TestCase):
    folder: Path
    authors: dict[str, str]
    users: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.folder.chmod(0o755)
        for name in ["tests/packages/client.ts", "tests/clients/package.json"]:
            shutil.copy(ROOT / name, cls.folder)
        (cls.folder / "node_modules").symlink_to(TOOLS / "node_modules")
        cls.authors = {**os.environ, "CARGO_PROFILE_DEV_DEBUG": "false", "CARGO_INCREMENTAL": "0"}

        programs, home = cls.folder / "programs", cls.folder / "my home"
        programs.mkdir()
        home.mkdir()
        for name in ["node", "npm", "npx", "uv", "uvx", "python3", "sh"]:
            (programs / name).symlink_to(Path(program(name)).resolve())
        cls.users = {"HOME": str(home), "PATH": f"{home}/.local/bin:{programs}", "BROWSER": "none"}
        # Nothing may come from a registry: the packages under test are files.
        cls.users |= {"npm_config_offline": "true", "npm_config_prefix": f"{home}/.local", "UV_OFFLINE": "1"}
        cls.users["UV_PYTHON"] = str(TOOLS / "python/bin/python")

    @classmethod
    def run_with(cls, env: Mapping[str, str], *command: Word, status: int = 0, cwd: Word = ".") -> str:
        done = subprocess.run(command, env=env, cwd=cls.folder / cwd, input="", capture_output=True, text=True)
        assert done.returncode == status, f"{command} ended with {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stdout if status == 0 else done.stderr

    @classmethod
    def author(cls, *command: Word, status: int = 0, cwd: Word = ".") -> str:
        return cls.run_with(cls.authors, *command, status=status, cwd=cwd)

    @classmethod
    def user(cls, *command: Word, status: int = 0) -> str:
        return cls.run_with(cls.users, *command, status=status, cwd="my home")

    def call(self, tool: str, arguments: Mapping[str, Any], *command: Word) -> str:
        client = ["node", "--experimental-strip-types", "--no-warnings", self.folder / "client.ts"]
        return self.user(*client, tool, json.dumps(arguments), *command).strip()

    def files(self, pattern: str) -> list[Path]:
        found = sorted(self.folder.glob(pattern))
        self.assertTrue(found, pattern)
        return found

    def unpack_image(self, archive: Path, architecture: str) -> tuple[Path, dict[str, Any]]:
        """Reads it with skopeo and umoci. Returns its root folder, and how its process is run."""
        scratch = Path(tempfile.mkdtemp(dir=self.folder))
        copy = ["skopeo", "--override-arch", architecture, "copy"]
        self.author(*copy, f"oci-archive:{archive}", f"oci:{scratch}/layout:only")
        rootless = [] if os.geteuid() == 0 else ["--rootless"]
        self.author("umoci", "unpack", *rootless, "--image", f"{scratch}/layout:only", scratch / "unpacked")
        return scratch / "unpacked/rootfs", json.loads((scratch / "unpacked/config.json").read_text())["process"]

    def inside(self, root: Path, process: Mapping[str, Any]) -> list[Word]:
        """The command that runs an image's process with only the image's files."""
        if os.geteuid() == 0:
            enter = [program("chroot"), "--userspec={uid}:{gid}".format(**process["user"]), root]
        else:
            enter = [program("unshare"), "--map-root-user", f"--root={root}"]
        return [program("env"), "--ignore-environment", *process["env"], *enter, *process["args"]]
