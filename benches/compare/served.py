"""One spec of 50 bound tools, compiled and under `toolcharter serve`."""

import shutil
import subprocess
import sys
from pathlib import Path

from commands import BENCHES, ROOT, TARGET, Figures, cargo, medians, note, run, vacant
from serving import Server, free_port, load, release

API = """
settings:
  api_url: { description: Address of the API. }
api:
  base_url: "{{ settings.api_url }}"
"""
BINDING = "effect: read\nhttp: { method: GET, path: /records }\n"


def bound_spec() -> Path:
    """The spec of `bench-server`, with a binding in place of each handler."""
    spec = shutil.copytree(BENCHES / "bench-server/spec", vacant("bound") / "spec")
    server = spec / "server.yaml"
    server.write_text(server.read_text().replace("name: bench-server", "name: bound-server") + API)
    for file in (spec / "tools").iterdir():
        file.write_text(file.read_text().replace("effect: read\n", BINDING))
    return spec


def measure(rounds: int, seconds: float) -> dict[str, Figures]:
    driver = release(BENCHES / "mcp-load", "mcp-load")
    command = release(ROOT / "codegen", "toolcharter")
    spec = bound_spec()
    note("building the bound server")
    run([command, "new", spec.parent])
    # So that both have the same version of every crate.
    shutil.copy(ROOT / "Cargo.lock", spec.parent)
    cargo(["build", "--release"], spec.parent, TARGET)

    port = free_port()
    flags = ["--api-url", f"http://127.0.0.1:{port}"]
    servers = {
        "compiled": Server([TARGET / "release/bound-server", *flags]),
        "served": Server([command, "serve", spec, "--", *flags]),
    }
    samples: dict[str, list[Figures]] = {name: [] for name in servers}
    api_command = [sys.executable, str(Path(__file__).with_name("fixed_api.py")), port]
    with subprocess.Popen(api_command, stdout=subprocess.PIPE) as api:
        try:
            assert api.stdout and api.stdout.readline(), "the API did not start"
            for index in range(rounds):
                note(f"compiled and served, round {index + 1} of {rounds}")
                for name, server in servers.items():
                    samples[name].append(load(driver, server, "stdio", seconds))
        finally:
            api.terminate()
    return {name: medians(each) for name, each in samples.items()}
