#!/usr/bin/env python3
"""Measures repo-context beside Tenets: recall at 10, time per call, and growth with size.

Each repository is cloned into a scratch folder at an older commit. The subjects of later commits
are the prompts, and the source files that each changed are the truth. Needs Linux and git.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOP = 10
MOST_FILES_A_COMMIT = 5
SOURCE = re.compile(r"\.(py|rs|go|[cm]?[jt]sx?|java|kt|rb|php|cs|swift|c|h|cc|cpp|hpp)$")
TEST = re.compile(r"(^|/)(tests?|__tests__|testdata|test_[^/]*|[^/]*[._](test|spec)\.\w+)(/|$)")
# Releases name no task, and Tenets would try to fetch a URL.
NO_TASK = re.compile(r"^(bump|release|revert|merge)|\(deps|://", re.IGNORECASE)
TICKET = re.compile(r"\(?#\d+\)?:?")


@dataclass(frozen=True)
class Task:
    prompt: str
    truth: frozenset[str]


@dataclass(frozen=True)
class Server:
    name: str
    command: Path
    tool: str


@dataclass(frozen=True)
class Call:
    paths: list[str]
    wall_seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Run:
    start_seconds: float
    start_mib: float
    calls: list[Call]
    peak_mib: float


class Client:
    """A server on stdio, with a home of its own, so that it starts with no cache."""

    def __init__(self, server: Server, folder: Path, home: str) -> None:
        self.tool, self.folder, self.last_id = server.tool, folder, 0
        self.process = subprocess.Popen(
            [server.command],
            cwd=folder,
            env={"PATH": os.environ["PATH"], "HOME": home},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )

    def send(self, **message: Any) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.process.stdin, flush=True)

    def request(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        for line in self.process.stdout or []:
            answer = json.loads(line) if line.startswith("{") else {}
            if answer.get("id") == self.last_id:
                if "error" in answer or answer["result"].get("isError"):
                    raise SystemExit(f"{method} failed: {line}")
                return answer["result"]
        raise SystemExit(f"the server ended before it answered {method}")

    def rank(self, prompt: str) -> Call:
        cpu, wall = self.cpu_seconds(), time.perf_counter()
        result = self.request("tools/call", name=self.tool, arguments={"prompt": prompt, "top_n": TOP})
        wall, cpu = time.perf_counter() - wall, self.cpu_seconds() - cpu
        files = json.loads(result["content"][0]["text"])["files"]
        return Call([os.path.relpath(self.folder / file["path"], self.folder) for file in files], wall, cpu)

    def cpu_seconds(self) -> float:
        """User and system time, with that of finished children such as git."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def measure(server: Server, folder: Path, tasks: list[Task]) -> Run:
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        client = Client(server, folder, home)
        try:
            identity = {"name": "benchmark", "version": "1"}
            client.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=identity)
            start = time.perf_counter() - began, client.peak_mib()
            client.send(method="notifications/initialized")
            return Run(*start, [client.rank(task.prompt) for task in tasks], client.peak_mib())
        finally:
            client.process.kill()
            client.process.wait()


def git(folder: Path, *arguments: str) -> str:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise SystemExit(f"git {arguments[0]} failed in {folder}: {done.stderr}")
    return done.stdout


def check_out(repository: Path, commit: str, folder: Path) -> set[str]:
    """No ref of the checkout leads to a later commit, so no server can see the answers."""
    git(folder, "init", "--quiet")
    objects = git(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (folder / ".git/objects/info/alternates").write_text(objects)
    git(folder, "reset", "--quiet", "--hard", commit)
    return set(git(folder, "ls-files").splitlines())


def tasks_after(repository: Path, base: str, present: set[str]) -> list[Task]:
    log = git(repository, "log", "--reverse", "--no-merges", "--no-renames", "--name-only", "--format=%x01%s", f"{base}..")
    tasks = []
    for commit in log.split("\x01")[1:]:
        subject, *changed = commit.splitlines()
        prompt = " ".join(TICKET.sub("", subject).split())
        truth = frozenset(path for path in changed if path in present and SOURCE.search(path) and not TEST.search(path))
        if 1 <= len(truth) <= MOST_FILES_A_COMMIT and len(prompt.split()) >= 4 and not NO_TASK.search(prompt):
            tasks.append(Task(prompt, truth))
    return tasks


def recall(run: Run, tasks: list[Task]) -> float:
    return statistics.mean(len(task.truth.intersection(call.paths)) / len(task.truth) for task, call in zip(tasks, run.calls))


def row(label: str, server: Server, run: Run, tasks: list[Task] | None) -> None:
    """Times are wall time, and CPU time in brackets."""
    first, *later = run.calls
    cells = [
        label,
        server.name,
        f"{recall(run, tasks):.2f}" if tasks else "",
        f"{first.wall_seconds:.2f} ({first.cpu_seconds:.2f})",
        f"{statistics.median(call.wall_seconds for call in later):.3f} ({statistics.mean(call.cpu_seconds for call in later):.3f})",
        f"{run.start_seconds:.3f}",
        f"{run.start_mib:.0f}",
        f"{run.peak_mib:.0f}",
    ]
    print("|", " | ".join(cells), "|", flush=True)


def measure_growth(name: str, server: Server, checkout: Path, tasks: list[Task]) -> None:
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            for copy in range(copies):
                shutil.copytree(checkout, Path(folder, f"copy{copy}"), symlinks=True, ignore=shutil.ignore_patterns(".git"))
            runs = [measure(server, Path(folder), tasks) for _ in range(3)]
            median = sorted(runs, key=lambda run: run.calls[0].cpu_seconds)[1]
            row(f"{name} x {copies}, without git", server, median, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="git repositories with history")
    parser.add_argument("--server", type=Path, help="a release build of repo-context")
    parser.add_argument("--tenets", type=Path, help="the tenets-mcp command")
    parser.add_argument("--back", type=int, default=400, help="commits between the checkout and HEAD")
    parser.add_argument("--prompts", type=int, default=25, help="prompts for each repository")
    parser.add_argument("--growth", action="store_true", help="also measure ten copies of each repository")
    options = parser.parse_args()
    ours = options.server and Server("repo-context", options.server.absolute(), "rank_files")
    peer = options.tenets and Server("Tenets", options.tenets.absolute(), "tenets_rank_files")
    if not (ours or peer):
        parser.error("give --server, --tenets or both")

    print("| Repository | Server | Recall at 10 | First call, s | Later calls, s | Start, s | Start, MiB | Peak, MiB |")
    print("|:--|:--|--:|--:|--:|--:|--:|--:|")
    for server, repository in itertools.product(filter(None, [peer, ours]), options.repositories):
        with tempfile.TemporaryDirectory() as scratch:
            checkout = Path(scratch).resolve()
            base = git(repository, "rev-parse", f"HEAD~{options.back}").strip()
            present = check_out(repository, base, checkout)
            tasks = tasks_after(repository, base, present)[: options.prompts]
            if len(tasks) < 2:
                raise SystemExit(f"{repository} has too few usable commits; raise --back")
            name = repository.resolve().name
            label = f"{name} at {base[:10]}, {len(present)} files, {len(tasks)} prompts"
            row(label, server, measure(server, checkout, tasks), tasks)
            if server is ours and options.growth:
                measure_growth(name, server, checkout, tasks)


if __name__ == "__main__":
    main()
