"""The calls that users make: to an API and a database, a confirmed write, with a token, and a long list."""

import base64
import json
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from building import large_project
from commands import BENCHES, ROOT, Command, Figures, medians, note, run, vacant
from serving import PEERS, SEARCH, Call, Server, fastmcp_python, free_port, load, release, saved_list

SHARED_TOKEN = "a-token-that-all-share"


def records(count: int, phases: str, in_flight: int) -> Call:
    """A record takes about 100 bytes. The last one must be in the answer."""
    return Call("list_records", {"count": count}, f"the number {count:05}", phases, in_flight)


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def issue_a_token(folder: Path, issuer: str, audience: str) -> str:
    """Signs it with a new key, which it leaves in `keys.json`."""
    key = folder / "key.pem"
    run(["openssl", "genrsa", "-out", key, "2048"])
    modulus = run(["openssl", "rsa", "-in", key, "-noout", "-modulus"]).output.split("=")[1]
    public = {"kty": "RSA", "kid": "1", "alg": "RS256", "e": "AQAB", "n": base64url(bytes.fromhex(modulus))}
    (folder / "keys.json").write_text(json.dumps({"keys": [public]}))
    claims = {"iss": issuer, "aud": audience, "sub": "caller", "scope": "records:read", "exp": int(time.time()) + 86400}
    signed = ".".join(base64url(json.dumps(part).encode()) for part in [{"alg": "RS256", "kid": "1"}, claims])
    signature = subprocess.check_output(["openssl", "dgst", "-sha256", "-sign", key], input=signed.encode())
    return f"{signed}.{base64url(signature)}"


def database(folder: Path) -> Path:
    with closing(sqlite3.connect(folder / "books.db")) as books, books:
        books.execute("CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, author TEXT, year INTEGER)")
        rows = [(n, f"The book that has the number {n}", f"Author {n % 50}", 1900 + n % 120) for n in range(1, 1001)]
        books.executemany("INSERT INTO books VALUES (?, ?, ?, ?)", rows)
    return folder / "books.db"


@contextmanager
def api(port: str, keys: Path) -> Iterator[None]:
    command: Command = [sys.executable, Path(__file__).with_name("fixed_api.py"), port, keys]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout and process.stdout.readline(), "the API did not start"
            yield
        finally:
            process.terminate()


def long_spec() -> Path:
    """500 tools that `serve` can list, since each is bound."""
    spec = large_project(500) / "spec"
    with (spec / "server.yaml").open("a") as server:
        server.write("api: { base_url: http://127.0.0.1:9 }\n")
    for file in (spec / "tools").iterdir():
        file.write_text(file.read_text() + "http: { method: GET, path: /records }\n")
    return spec


def measure(rounds: int, seconds: float) -> dict[str, dict[str, Figures]]:
    driver, command = release(BENCHES / "mcp-load", "mcp-load"), release(ROOT / "codegen", "toolcharter")
    folder, port = vacant("work"), free_port()
    spec = shutil.copytree(BENCHES / "work-server/spec", folder / "spec", ignore=shutil.ignore_patterns("search.yaml"))
    address, audience, books = f"http://127.0.0.1:{port}", "https://example.com/mcp", database(folder)
    settings: Command = ["--api-url", address, "--books", books]

    compiled = Server([release(BENCHES / "work-server", "work-server"), *settings], ("--http", "--port"), starts=9)
    served = Server([command, "serve", spec, "--", *settings], starts=9)
    rmcp = Server([release(PEERS / "rmcp-work", "rmcp-work"), address, books], starts=1)
    on_the_api = {
        "floor": Server([release(PEERS / "floor", "floor-forwarder"), f"127.0.0.1:{port}"], starts=1),
        "toolcharter": compiled,
        "served": served,
        "rmcp": rmcp,
        "fastmcp": Server([fastmcp_python(), PEERS / "fastmcp/from_openapi.py", address], starts=1),
    }
    oauth = ("--oauth-issuer", address, "--public-url", audience, *compiled.http_flags)
    with_tokens = {
        "shared": replace(compiled, token=SHARED_TOKEN, env={"TOOLCHARTER_HTTP_TOKEN": SHARED_TOKEN}, starts=1),
        "oauth": replace(compiled, token=issue_a_token(folder, address, audience), http_flags=oauth, starts=1),
    }
    long = Server([command, "serve", long_spec()], starts=1)
    listed = saved_list(long.command, folder / "tools.json")
    with_long_lists = {
        "floor": Server([release(PEERS / "floor", "floor-server"), listed], starts=1),
        "toolcharter": long,
        "rmcp": replace(rmcp, command=[*rmcp.command, listed]),
    }
    hundred_books = Call("list_books", {"count": 100}, 'the number 100"', "pipelined", 16)
    measures = {
        "api_1kb": (records(10, "sequential,pipelined", 16), on_the_api),
        "api_1mb": (records(10_000, "sequential", 1), on_the_api),
        "sqlite": (hundred_books, {"toolcharter": compiled, "rmcp": rmcp}),
        "write": (Call("add_record", {"name": "New"}, '"id":7', "confirmed"), {"toolcharter": compiled}),
        "token": (replace(SEARCH, phases="pipelined"), with_tokens),
        "list_500": (replace(SEARCH, phases="list"), with_long_lists),
    }
    samples: dict[str, dict[str, list[Figures]]] = {name: {} for name in measures}
    with api(port, folder / "keys.json"):
        for index in range(rounds):
            note(f"real work, round {index + 1} of {rounds}")
            for measure, (call, servers) in measures.items():
                for name, server in servers.items():
                    transport = "http" if server.token else "stdio"
                    samples[measure].setdefault(name, []).append(load(driver, server, transport, seconds, call))
    return {measure: {name: medians(each) for name, each in own.items()} for measure, own in samples.items()}
