"""The edit, build, lint loop, and what must not compile, in a project outside the workspace."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

TOOL = Path("spec/tools/greet.yaml")
MAIN = Path("src/main.rs")
BINARY = Path(os.environ["CARGO_TARGET_DIR"], "debug", "build-loop")
LIST = '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}\n' \
    '{"jsonrpc":"2.0","id":2,"method":"tools/list"}\n'


def build(succeeds: bool) -> str:
    done = subprocess.run(["cargo", "build", "--color", "never"], capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stderr


def generated() -> dict[Path, tuple[bytes, int]]:
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path("generated").rglob("*") if path.is_file()}


@contextmanager
def edited(*edits: tuple[Path, str, str]) -> Iterator[None]:
    originals = {path: path.read_text() for path, _, _ in edits}
    for path, old, new in edits:
        assert old in path.read_text(), (path, old)
        path.write_text(path.read_text().replace(old, new, 1))
    yield
    for path, text in originals.items():
        path.write_text(text)


def fails(expected: str, *edits: tuple[Path, str, str]) -> None:
    with edited(*edits):
        errors = build(succeeds=False)
        assert expected in errors, errors
    print(f"ok: {expected}")


def main() -> None:
    fresh = generated()
    assert "warning" not in build(succeeds=True) and generated() == fresh

    with edited((TOOL, "Greet someone", "Salute a guest"), (TOOL, "Whom to greet.", "The guest.")):
        build(succeeds=True)
        assert "Salute a guest" in subprocess.run([BINARY], input=LIST, capture_output=True, text=True).stdout
        for file in "README.md", "lists/tools.json":
            assert "Salute a guest" in Path("generated", file).read_text()
        assert "The guest." in Path("generated/schemas/greet.input.json").read_text()
        built = generated()
        assert "Compiling" not in build(succeeds=True) and generated() == built
    print("ok: an edit reaches the binary, the schemas and the docs, and a second build does nothing")

    fails("spec/tools/greet.yaml:3:8", (TOOL, "Greet someone", "Friendly greetings"))
    fails('features = ["http"]', (Path("spec/server.yaml"), "use_cases:", "transports: [stdio, http]\nuse_cases:"))
    assert generated() == built

    body = "Ok(spec::GreetOutput { greeting })"
    prompt = Path("spec/prompts/plan.yaml")
    prompt.parent.mkdir()
    prompt.write_text("name: plan\n")
    fails("not all trait items implemented, missing: `prompt_plan`")
    prompt.unlink()
    fails(
        "no variant or associated item named `Undeclared`",
        (Path("spec/server.yaml"), "use_cases:", "refusals: { codes: { declared: No., undeclared: No. } }\nuse_cases:"),
        (TOOL, "effect: read", "effect: read\nrefusals: [declared]"),
        (MAIN, "rt::Refusal>", "rt::Refusal<spec::GreetCode>>"),
        (MAIN, body, "Err(spec::GreetCode::Undeclared.into())"),
    )
    fails("of struct `Confirmed` is private", (MAIN, body, f"let _ = rt::Confirmed {{ call: 0 }}; {body}"))


if __name__ == "__main__":
    checkout = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "build-loop")
        subprocess.run(["toolcharter", "new", project, "--source", checkout], check=True, stdout=subprocess.DEVNULL)
        (project / "Cargo.lock").write_bytes((checkout / "Cargo.lock").read_bytes())
        os.chdir(project)
        main()
