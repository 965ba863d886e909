"""What an author waits for: a first build, a rebuild, and the generator on a large spec."""

import json
import shutil
import sys
from pathlib import Path

from commands import BENCHES, ROOT, TARGET, Figures, Finished
from commands import cargo, medians, note, pinned, run, vacant

SERVER = BENCHES / "bench-server"
# Each project, and the file in it that holds the description of `search`.
EDITED = {
    "toolcharter": (SERVER, "spec/tools/search.yaml"),
    "rmcp": (BENCHES / "peers/rmcp", "src/main.rs"),
}
# Of different lengths, as in a real edit: that moves all that follows in the file.
WORDS = ["pages", "entries", "articles"]


def copy(name: str) -> Path:
    """A copy of a server that may be edited."""
    ignored = shutil.ignore_patterns("target", "generated")
    project = shutil.copytree(EDITED[name][0], vacant(name), ignore=ignored, copy_function=shutil.copy)
    manifest = project / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('path = "../..', f'path = "{ROOT}'))
    return project


def edit(name: str, project: Path, word: str) -> None:
    """Changes one word of the description of `search`."""
    original, file = EDITED[name]
    before, after = (original / file).read_text().split("Finds the documents")
    (project / file).write_text(f"{before}Finds the {word}{after}")


def build(project: Path, *flags: str) -> Finished:
    return cargo(["build", "--locked", *flags], project, TARGET / f"rebuild-{project.name}")


def build_script(project: Path) -> Path:
    """Builds the project, and finds its build script, which lints and generates."""
    for message in map(json.loads, build(project, "--message-format=json").output.splitlines()):
        is_own = message.get("manifest_path") == str(project / "Cargo.toml")
        if is_own and message["target"]["kind"] == ["custom-build"]:
            return Path(message["filenames"][0])
    sys.exit(f"error: Cargo reported no build script for {project}")


def generate(script: Path, project: Path) -> Finished:
    env = {"OUT_DIR": str(project / "out"), "DEP_TOOLCHARTER_RUNTIME_FEATURES": "http"}
    return run(pinned([script]), project, env)


def rebuild(rounds: int) -> dict[str, Figures]:
    note("building both servers for the rebuild")
    projects = {name: copy(name) for name in EDITED}
    script = build_script(projects["toolcharter"])
    generate(script, projects["toolcharter"])
    build(projects["rmcp"])
    samples: dict[str, list[Figures]] = {"toolcharter": [], "rmcp": [], "build_script": []}
    for index in range(rounds):
        note(f"rebuild, round {index + 1} of {rounds}")
        for name, project in projects.items():
            edit(name, project, WORDS[index % len(WORDS)])
            samples[name].append(build(project).times())
        edit("toolcharter", projects["toolcharter"], "letters")
        samples["build_script"].append(generate(script, projects["toolcharter"]).times())
    return {name: medians(each) for name, each in samples.items()}


def cold(rounds: int) -> dict[str, Figures]:
    note("writing a new project")
    new = vacant("new-project")
    run(["cargo", "run", "--quiet", "--package", "toolcharter", "--", "new", new])
    projects = {"toolcharter": new, "rmcp": BENCHES / "peers/rmcp-minimal"}
    for project in projects.values():
        run(["cargo", "fetch"], project)
    samples: dict[str, list[Figures]] = {name: [] for name in projects}
    for index in range(rounds):
        note(f"cold build, round {index + 1} of {rounds}")
        for name, project in projects.items():
            samples[name].append(cargo(["build", "--frozen"], project, vacant("cold")).times())
    return {name: medians(each) for name, each in samples.items()}


def large_project(tools: int) -> Path:
    """A project with a file for each of that many tools like `get_record_1`."""
    project = vacant(f"tools-{tools}")
    (project / "spec/tools").mkdir(parents=True)
    budget = f"lint:\n  token_budget: {tools * 1000}\n"
    (project / "spec/server.yaml").write_text((SERVER / "spec/server.yaml").read_text() + budget)
    first = (SERVER / "spec/tools/records.yaml").read_text().split("---\n")[0]
    for shelf in range(1, tools + 1):
        tool = first.replace("_1", f"_{shelf}").replace("shelf 1", f"shelf {shelf}")
        (project / f"spec/tools/get_record_{shelf}.yaml").write_text(tool)
    return project


def scale(rounds: int) -> dict[str, Figures]:
    script = build_script(copy("toolcharter"))
    samples: dict[str, list[Figures]] = {"500": [], "5000": []}
    for index in range(rounds):
        note(f"large specs, round {index + 1} of {rounds}")
        for tools, each in samples.items():
            finished = generate(script, large_project(int(tools)))
            each.append({**finished.times(), "peak_mib": finished.peak_mib})
    return {tools: medians(each) for tools, each in samples.items()}
