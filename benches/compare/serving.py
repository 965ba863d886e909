"""What each server costs while it serves: CPU per call, lists, start, memory and size."""

import json
import resource
import socket
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from building import copy
from commands import BENCHES, TARGET, Command, Figures, cargo, medians, note, pinned, run

PEERS = BENCHES / "peers"
SERVERS = ["floor", "toolcharter", "rmcp", "typescript", "fastmcp"]
# These are fast enough to keep 1,000 connections busy for a phase.
IN_A_CROWD = ["floor", "toolcharter", "rmcp"]


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, object]
    # Text that every answer must hold.
    expected: str
    phases: str = "sequential,pipelined,list"
    in_flight: int = 64


SEARCH = Call("search", {"query": "rust mcp", "limit": 7, "mode": "fast", "tags": ["docs", "code"]}, '"count":7')


@dataclass(frozen=True)
class Server:
    command: Command
    # What follows the command to serve HTTP, before the port.
    http_flags: tuple[str, ...] = ()
    # One start of a binary is too short to time well.
    starts: int = 31
    binary: Path | None = None
    token: str | None = None
    env: dict[str, str] = field(default_factory=dict)


def release(project: Path, name: str) -> Path:
    note(f"building {name}")
    cargo(["build", "--release", "--locked"], project, TARGET)
    return TARGET / "release" / name


def saved_list(server: Command, path: Path) -> Path:
    """The result of `tools/list` in a file, so that the floor sends the same bytes."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": meta}}
    answer = subprocess.check_output(server, stderr=subprocess.DEVNULL, input=json.dumps(request), text=True)
    path.write_text(json.dumps(json.loads(answer)["result"], separators=(",", ":")))
    return path


def fastmcp_python() -> Path:
    run([sys.executable, "-m", "venv", TARGET / "python"])
    run([TARGET / "python/bin/python", "-m", "pip", "install", "-r", PEERS / "fastmcp/requirements.txt"])
    return TARGET / "python/bin/python"


def with_both_engines() -> Path:
    """`bench-server`, with a pattern and a template in its spec."""
    project = copy("toolcharter")
    search = project / "spec/tools/search.yaml"
    search.write_text(search.read_text().replace("query: { type: string,", 'query: { type: string, pattern: "^[a-z ]+$",', 1))
    (project / "spec/prompts").mkdir()
    message = "Search for {{ topic | upper }}{% if topic %}, thoroughly{% endif %}."
    prompt = {"name": "research", "description": "Asks for a search.", "arguments": {"topic": {"description": "The topic."}}}
    (project / "spec/prompts/research.yaml").write_text(json.dumps({**prompt, "messages": [{"text": message}]}))
    for file in [project / "Cargo.toml", project / "Cargo.lock"]:
        file.write_text(file.read_text().replace('name = "bench-server"', 'name = "bench-engines"'))
    cargo(["build", "--release", "--offline"], project, TARGET)
    return TARGET / "release/bench-engines"


def prepare(name: str) -> Server:
    match name:
        case "toolcharter":
            binary = release(BENCHES / "bench-server", "bench-server")
            return Server([binary], http_flags=("--http", "--port"), binary=binary)
        case "rmcp":
            binary = release(PEERS / "rmcp", "rmcp-server")
            return Server([binary], binary=binary)
        case "floor":
            tools = saved_list([release(BENCHES / "bench-server", "bench-server")], TARGET / "tools.json")
            binary = release(PEERS / "floor", "floor-server")
            return Server([binary, tools], binary=binary)
        case "typescript":
            run(["npm", "ci"], PEERS / "typescript")
            return Server(["node", PEERS / "typescript/server.js"], starts=3)
        case _:
            return Server([fastmcp_python(), PEERS / "fastmcp/server.py"], starts=1)


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def load(driver: Path, server: Server, transport: str, seconds: float, call: Call = SEARCH) -> Figures:
    command: Command = [driver, "--tool", call.tool, "--args", json.dumps(call.arguments), "--expect", call.expected]
    command += ["--phases", call.phases, "--in-flight", str(call.in_flight)]
    command += ["--seconds", str(seconds), "--starts", str(server.starts)]
    command += ["--token", server.token] if server.token else []
    if transport == "http":
        port = free_port()
        command += ["--url", f"http://127.0.0.1:{port}/mcp"]
        command += ["--", *server.command, *server.http_flags, port]
    else:
        command += ["--", *server.command]
    report = json.loads(run(pinned(command), env=server.env).output)
    figures = {
        "start_ms": report["cold_start_ms"],
        "peak_mib": report["peak_rss_kib"] / 1024,
        "above_idle_mib": (report["peak_rss_kib"] - report["idle_rss_kib"]) / 1024,
    }
    for phase in call.phases.split(","):
        figures[f"{phase}_cpu_us"] = report[phase]["server_cpu_us"]
        if "p99_us" in report[phase]:
            figures[f"{phase}_p99_ms"] = report[phase]["p99_us"] / 1000
    if "list" in report:
        figures |= {"lists_per_second": report["list"]["per_second"], "list_bytes": report["list"]["answer_bytes"]}
    return figures


def crowd(rounds: int, seconds: float) -> dict[str, dict[str, Figures]]:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    driver, call = release(BENCHES / "mcp-load", "mcp-load"), replace(SEARCH, phases="crowded")
    servers = {name: replace(prepare(name), starts=1) for name in IN_A_CROWD}
    samples: dict[str, list[Figures]] = {name: [] for name in servers}
    for index in range(rounds):
        note(f"a crowd, round {index + 1} of {rounds}")
        for name, server in servers.items():
            # A percentile needs many of the polite caller's answers.
            samples[name].append(load(driver, server, "http", 8 * seconds, call))
    return {"crowd": {name: medians(each) for name, each in samples.items()}}


def measure(names: list[str], rounds: int, seconds: float) -> dict[str, dict[str, Figures]]:
    driver = release(BENCHES / "mcp-load", "mcp-load")
    engines = with_both_engines()
    servers = {name: prepare(name) for name in names}
    samples: dict[str, dict[str, list[Figures]]] = {"stdio": {}, "http": {}}
    for index in range(rounds):
        for transport, by_server in samples.items():
            note(f"{transport}, round {index + 1} of {rounds}")
            for name, server in servers.items():
                by_server.setdefault(name, []).append(load(driver, server, transport, seconds))
    results = {
        transport: {name: medians(each) for name, each in by_server.items()}
        for transport, by_server in samples.items()
    }
    results["binary"] = {
        name: {"bytes": server.binary.stat().st_size}
        for name, server in servers.items()
        if server.binary
    }
    results["binary"]["engines"] = {"bytes": engines.stat().st_size}
    return results
