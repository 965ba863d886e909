"""What each server costs while it serves: CPU per call, lists, start, memory and size."""

import json
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from commands import BENCHES, TARGET, Command, Figures, cargo, medians, note, pinned, run

PEERS = BENCHES / "peers"
SERVERS = ["floor", "toolcharter", "rmcp", "typescript", "fastmcp"]
ARGUMENTS = {"query": "rust mcp", "limit": 7, "mode": "fast", "tags": ["docs", "code"]}
EXPECTED = '"count":7'


@dataclass(frozen=True)
class Server:
    command: Command
    # What follows the command to serve HTTP, before the port.
    http_flags: tuple[str, ...] = ()
    # One start of a binary is too short to time well.
    starts: int = 31
    binary: Path | None = None


def release(project: Path, name: str) -> Path:
    note(f"building {name}")
    cargo(["build", "--release", "--locked"], project, TARGET)
    return TARGET / "release" / name


def saved_list(server: Path) -> Path:
    """The result of `tools/list` in a file, so that the floor sends the same bytes."""
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": meta}}
    answer = subprocess.check_output([server], input=json.dumps(request), text=True)
    path = TARGET / "tools.json"
    path.write_text(json.dumps(json.loads(answer)["result"], separators=(",", ":")))
    return path


def prepare(name: str) -> Server:
    match name:
        case "toolcharter":
            binary = release(BENCHES / "bench-server", "bench-server")
            return Server([binary], http_flags=("--http", "--port"), binary=binary)
        case "rmcp":
            binary = release(PEERS / "rmcp", "rmcp-server")
            return Server([binary], binary=binary)
        case "floor":
            tools = saved_list(release(BENCHES / "bench-server", "bench-server"))
            binary = release(PEERS / "floor", "floor-server")
            return Server([binary, tools], binary=binary)
        case "typescript":
            run(["npm", "ci"], PEERS / "typescript")
            return Server(["node", PEERS / "typescript/server.js"], starts=3)
        case _:
            python = TARGET / "python/bin/python"
            run([sys.executable, "-m", "venv", TARGET / "python"])
            run([python, "-m", "pip", "install", "-r", PEERS / "fastmcp/requirements.txt"])
            return Server([python, PEERS / "fastmcp/server.py"], starts=1)


def free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


def load(driver: Path, server: Server, transport: str, seconds: float) -> Figures:
    command: Command = [driver, "--tool", "search", "--args", json.dumps(ARGUMENTS)]
    command += ["--expect", EXPECTED, "--seconds", str(seconds), "--starts", str(server.starts)]
    if transport == "http":
        port = free_port()
        command += ["--url", f"http://127.0.0.1:{port}/mcp"]
        command += ["--", *server.command, *server.http_flags, port]
    else:
        command += ["--", *server.command]
    report = json.loads(run(pinned(command)).output)
    return {
        "pipelined_cpu_us": report["pipelined"]["server_cpu_us"],
        "sequential_cpu_us": report["sequential"]["server_cpu_us"],
        "lists_per_second": report["list"]["per_second"],
        "list_bytes": report["list"]["answer_bytes"],
        "start_ms": report["cold_start_ms"],
        "peak_mib": report["peak_rss_kib"] / 1024,
    }


def measure(names: list[str], rounds: int, seconds: float) -> dict[str, dict[str, Figures]]:
    driver = release(BENCHES / "mcp-load", "mcp-load")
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
    return results
