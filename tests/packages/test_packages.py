"""Each package installs from its files and serves the official client, with no Rust on the PATH."""

import json
import shutil
import signal
import ssl
import subprocess
import zipfile
from email import message_from_bytes
from pathlib import Path

from workbench import ROOT, TOOLS, Word, Workbench, program

ALL = "mcpb,npm,wheel,oci,archive"
REGISTRY_NAME = "io.github.example/greeter"
SPEC_WITHOUT_A_CRATE = {
    "server.yaml": """
spec_version: 1
name: Sums
version: 2.0.0-rc.1
description: Adds numbers.
audience: People who count.
distribution: { npm: "@example/sums", pypi: sums-mcp }
use_cases: { add: Add numbers. }
permissions: { add: Have numbers added. }
database: { url: "sqlite:{{ settings.file }}" }
settings: { file: { description: The database., default: /etc/empty.db } }
""",
    "tools/add.yaml": """
name: add
title: Add two numbers
description: Returns the sum of two numbers.
effect: read
use_cases: [add]
permissions: [add]
input:
  type: object
  required: [a, b]
  properties:
    a: { type: integer, description: The first. }
    b: { type: integer, description: The second. }
sql: SELECT :a + :b AS sum
result: { sum: "{{ answer[0].sum }}" }
""",
}


class NewProject(Workbench):
    """Built for this machine, and for arm64 as the release workflow does."""

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.author("toolcharter", "new", "greeter", "--source", ROOT)
        shutil.copy(ROOT / "Cargo.lock", cls.folder / "greeter")
        shutil.copy(ROOT / "LICENSE-MIT", cls.folder / "greeter")
        manifest = cls.folder / "greeter/Cargo.toml"
        repository = 'repository = "https://github.com/example/greeter"\nedition'
        manifest.write_text(manifest.read_text().replace("edition", repository))
        cls.author("toolcharter", "bundle", "greeter/spec", "--profile", "dev", "--format", ALL, "--out", "dist")

    def assert_greets(self, *command: Word) -> None:
        self.assertIn("Hello, Ada", self.call("greet", {"name": "Ada"}, *command))

    def assert_a_host_outlives_the_cache(self, cache: str, *command: Word) -> None:
        self.user(*command, "install", "cursor")
        home = Path(self.users["HOME"])
        shutil.rmtree(home / cache)
        self.assert_greets(json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["greeter"]["command"])

    def test_npx(self) -> None:
        npx = ["npx", "--yes", *[f"--package={file}" for file in self.files("dist/*.tgz")], "greeter"]
        self.assert_greets(*npx)
        self.assert_a_host_outlives_the_cache(".npm", *npx)

    def test_the_launcher_passes_on_signals_and_the_exit_status(self) -> None:
        self.user("npm", "install", "--ignore-scripts", "--prefix", "by-npm", *self.files("dist/*.tgz"))
        modules = Path(self.users["HOME"], "by-npm/node_modules")
        launcher, binary = modules / ".bin/greeter", modules / "greeter-linux-x64/bin/greeter"
        self.assertEqual(json.loads((modules / "greeter/package.json").read_text())["mcpName"], REGISTRY_NAME)
        self.assertIn("--nonsense", self.user(launcher, "--nonsense", status=2))

        for script, status in [("trap 'exit 7' INT TERM HUP; echo up; read _", 7), ("echo up; read _", None)]:
            binary.write_text(f"#!/bin/sh\n{script}\n")
            for sent in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
                pipe = subprocess.PIPE
                with subprocess.Popen([launcher], env=self.users, stdin=pipe, stdout=pipe) as process:
                    assert process.stdout
                    process.stdout.readline()
                    process.send_signal(sent)
                    self.assertEqual(process.wait(60), status or -sent)

        shutil.rmtree(binary.parents[1])
        self.assertIn("greeter-linux-x64 is not installed", self.user(launcher, status=1))

    def test_wheel(self) -> None:
        [wheel] = self.files("dist/*.whl")
        self.assert_greets("uvx", "--from", wheel, "greeter")
        self.assert_a_host_outlives_the_cache(".cache/uv", "uvx", "--from", wheel, "greeter")
        self.user(TOOLS / "python/bin/python", "-m", "pip", "install", "--no-index", "--prefix", "by-pip", wheel)
        self.assert_greets("by-pip/bin/greeter")
        # This checks each hash in the wheel's record.
        self.author(TOOLS / "python/bin/python", "-m", "wheel", "unpack", wheel)
        metadata = message_from_bytes(zipfile.ZipFile(wheel).read("greeter-0.1.0.dist-info/METADATA"))
        for part in [f"mcp-name: {REGISTRY_NAME} ", "uvx greeter"]:
            self.assertIn(part, metadata.get_payload())

    def test_image(self) -> None:
        [archive] = self.files("dist/*.oci.tar")
        for transport in ["oci-archive", "docker-archive"]:
            labels = json.loads(self.author("skopeo", "inspect", f"{transport}:{archive}"))["Labels"]
            self.assertEqual(labels["io.modelcontextprotocol.server.name"], REGISTRY_NAME)
        root, process = self.unpack_image(archive, "amd64")
        self.assertEqual(process["user"]["uid"], 65532)
        self.assert_greets(*self.inside(root, process))
        trusted = ssl.create_default_context(cafile=root / "etc/ssl/certs/ca-certificates.crt")
        self.assertIn("ISRG Root X1", str(trusted.get_ca_certs()))

    def test_archive_and_checksums(self) -> None:
        self.assertEqual(self.author("sha256sum", "--check", "SHA256SUMS", cwd="dist").count("OK"), 6)
        self.author("tar", "-xf", *self.files("dist/*.tar.gz"))
        self.files("greeter-0.1.0-linux-x86_64/LICENSE-MIT")
        self.assert_greets(*self.files("greeter-0.1.0-linux-x86_64/greeter"))

    def test_a_bundle_starts_without_its_run_bit(self) -> None:
        unpacked = self.folder / "it's $unpacked"
        zipfile.ZipFile(*self.files("dist/*.mcpb")).extractall(unpacked)
        (unpacked / "server/greeter").chmod(0o600)
        launch = json.loads((unpacked / "manifest.json").read_text())["server"]["mcp_config"]
        words = [launch["command"], *launch["args"]]
        self.assert_greets(*[word.replace("${__dirname}", str(unpacked)) for word in words])

    def test_the_same_binary_gives_the_same_bytes(self) -> None:
        self.author("toolcharter", "bundle", "greeter/spec", "--profile", "dev", "--format", ALL, "--out", "again")
        self.author("diff", "--recursive", "dist", "again")

    def test_arm64_for_an_old_glibc_runs_under_qemu(self) -> None:
        cross = {"PATH": f"{TOOLS}/cross/bin:{TOOLS}/python/bin:{self.authors['PATH']}"}
        cross["CARGO_TARGET_DIR"] = f"{self.authors['CARGO_TARGET_DIR']}/cross"
        self.author("tar", "-xf", *self.files("dist/*.tar.gz"))
        self.run_with(
            self.authors | cross,
            *["toolcharter", "bundle", "greeter/spec", "--profile", "dev", "--format", "wheel,oci", "--out", "both"],
            *["--target", "aarch64-unknown-linux-gnu.2.17", "--prebuilt", "greeter-0.1.0-linux-x86_64/greeter"],
        )
        self.files("both/greeter-0.1.0-py3-none-manylinux_2_17_aarch64.whl")
        [archive] = self.files("both/greeter-0.1.0-linux.oci.tar")
        root, process = self.unpack_image(archive, "arm64")
        self.assert_greets(program("qemu-aarch64"), "-L", root, f"{root}{process['args'][0]}")
        self.assert_greets(*self.inside(*self.unpack_image(archive, "amd64")))

    def test_each_platform_gets_its_own_package(self) -> None:
        """Any program stands in for the server here: only its header is read."""
        (self.folder / "empty.zig").write_text("pub fn main() void {}")
        platforms = {
            "aarch64-linux-musl": ("linux", "arm64", "aarch64-unknown-linux-musl"),
            "x86_64-macos.10.15": ("darwin", "x64", "x86_64-apple-darwin"),
            "aarch64-macos.13.0": ("darwin", "arm64", "aarch64-apple-darwin"),
            "x86_64-windows-gnu": ("win32", "x64", "x86_64-pc-windows-msvc"),
        }
        for target in platforms:
            build = ["build-exe", "-OReleaseSmall", "-target", target, "empty.zig", "-femit-bin=empty"]
            self.author(TOOLS / "python/bin/python", "-m", "ziglang", *build)
            bundle = ["bundle", "greeter/spec", "--format", "mcpb,npm,wheel,archive", "--out", "all"]
            self.author("toolcharter", *bundle, "--prebuilt", "empty")
        for target, (system, processor, triple) in platforms.items():
            self.user(
                *["uv", "pip", "install", "--python-platform", triple, "--target", target],
                *["--no-index", "--find-links", self.folder / "all", "greeter"],
            )
            ending = ".exe" if system == "win32" else ""
            self.files(f"my home/{target}/bin/greeter{ending}")
            fields = self.author("tar", "-xOf", f"all/greeter-{system}-{processor}-0.1.0.tgz", "package/package.json")
            self.assertEqual([json.loads(fields)[key] for key in ["os", "cpu"]], [[system], [processor]])
        launcher = json.loads(self.author("tar", "-xOf", "all/greeter-0.1.0.tgz", "package/package.json"))
        self.assertEqual(len(launcher["optionalDependencies"]), 4)
        self.assertNotIn("scripts", launcher)
        listed = json.loads((self.folder / "all/server.json").read_text())["packages"]
        self.assertEqual(sorted(each["registryType"] for each in listed), [*["mcpb"] * 4, "npm", "pypi"])
        self.files("all/greeter-0.1.0-win32-x86_64.zip")
        self.files("all/*-macosx_10_15_x86_64.whl")

    def test_the_workflows_pass_actionlint(self) -> None:
        workflows = [*self.files("greeter/.github/workflows/*"), *ROOT.glob(".github/workflows/*")]
        self.assertEqual(len(workflows), 4)
        self.author("actionlint", "-shellcheck", program("shellcheck"), *workflows, cwd=ROOT)
        release = (self.folder / "greeter/.github/workflows/release.yml").read_text()
        self.assertIn(" ".join((ROOT / "tests/packages/requirements.txt").read_text().split()), release)


class WithoutACrate(Workbench):
    """Both the author and the user are without Rust."""

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.author("strip", program("toolcharter"), "-o", "toolcharter")
        for name, text in SPEC_WITHOUT_A_CRATE.items():
            (cls.folder / "spec" / name).parent.mkdir(exist_ok=True)
            (cls.folder / "spec" / name).write_text(text)
        (cls.folder / "empty.db").touch()
        cls.users["SUMS_FILE"] = str(cls.folder / "empty.db")

    def assert_adds(self, *command: Word) -> None:
        self.assertEqual(self.call("add", {"a": 2, "b": 3}, *command), '{"sum":5}')

    def test_toolcharter_itself(self) -> None:
        self.user(self.folder / "toolcharter", "bundle", "--self", "--format", "npm,wheel", "--out", "../own")
        self.user("npm", "install", "--global", *self.files("own/*.tgz"))
        self.assert_adds("toolcharter", "serve", self.folder / "spec")
        uvx: list[Word] = ["uvx", "--from", *self.files("own/*.whl"), "toolcharter"]
        self.assert_adds(*uvx, "serve", self.folder / "spec")
        self.assertIn("0 errors", self.user(*uvx, "lint", "--", "toolcharter", "serve", self.folder / "spec"))

    def test_a_spec(self) -> None:
        self.user(self.folder / "toolcharter", "bundle", self.folder / "spec", "--format", "npm,wheel,oci")
        npx = ["npx", "--yes", *[f"--package={file}" for file in self.files("dist/example-sums-*.tgz")], "Sums"]
        self.assert_adds(*npx)
        self.user(*npx, "install", "gemini-cli")
        entry = json.loads(Path(self.users["HOME"], ".gemini/settings.json").read_text())["mcpServers"]["Sums"]
        self.assert_adds(entry["command"], *entry["args"])

        self.user("uv", "tool", "install", *self.files("dist/sums_mcp-2.0.0rc1-*.whl"))
        self.assert_adds("sums-mcp")
        self.assertIn("2.0.0-rc.1", self.user("sums-mcp", "--version"))
        self.assertIn("uv/tools/sums-mcp", self.user("sums-mcp", "install", "cursor", "--print"))

        root, process = self.unpack_image(*self.files("dist/*.oci.tar"), "amd64")
        (root / "etc/empty.db").touch()
        self.assert_adds(*self.inside(root, process))
