"""Runs pages of the manual in one shell, on a terminal that says yes to every question.

A fenced block is acted on by the words after its backticks:

    sh                  run the commands
    text prints         the commands before it printed each of these lines
    LANG save=PATH      write the file
    LANG append=PATH    add to the file
    LANG replace=PATH   replace the indented block that opens with the same line

Run as a script, it takes: BEFORE.sh PAGE.md...
"""

import os
import pty
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

FENCE = re.compile(r"^```(\w+) ?(\w*)=?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
MARK = "::: block "


def edit(action: str, path: Path, text: str) -> None:
    if action == "append":
        text = f"{path.read_text()}\n{text}"
    elif action == "replace":
        opening = text.splitlines()[0]
        indent = " " * (len(opening) - len(opening.lstrip()))
        block = rf"^{re.escape(opening)}\n(?:{indent}[ )].*\n)*(?:{indent}\}}\n)?"
        replacement = text
        text, found = re.subn(block, lambda _: replacement, path.read_text(), flags=re.MULTILINE)
        assert found == 1, f"{path} has no block that opens with {opening!r}"
    else:
        assert action == "save", f"unknown action {action!r}"
    path.write_text(text)


def blocks(pages: Sequence[Path]) -> Iterator[tuple[str, str, str, str]]:
    for page in pages:
        yield from FENCE.findall(page.read_text())


def run(before: str, pages: Sequence[Path]) -> None:
    script = ["set -euo pipefail", before]
    expected: list[list[str]] = []
    for language, action, path, text in blocks(pages):
        if language == "sh":
            script += [f"echo {MARK}", text]
            expected.append([])
        elif action == "prints":
            expected[-1] += text.splitlines()
        else:
            script.append(shlex.join([sys.executable, __file__, "--edit", action, path, text]))
    printed = on_a_terminal(["bash", "-c", "\n".join(script)]).split(MARK.strip())[1:]
    for lines, output in zip(expected, printed, strict=True):
        for line in lines:
            assert line in output, f"the page promises {line!r}, but the commands printed:{output}"


def on_a_terminal(command: list[str]) -> str:
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(command[0], command, {**os.environ, "NO_COLOR": "1", "TERM": "dumb"})
    printed, answered = b"", 0
    while chunk := read(terminal):
        sys.stdout.buffer.write(chunk)
        sys.stdout.flush()
        printed += chunk
        if printed.count(b"y/N") > answered:
            answered += 1
            os.write(terminal, b"y\n")
    assert os.waitpid(child, 0)[1] == 0, "a command on the page failed"
    return printed.decode()


def read(terminal: int) -> bytes:
    try:
        return os.read(terminal, 65536)
    except OSError:  # Linux reports the end of a terminal as an error.
        return b""


if __name__ == "__main__":
    if sys.argv[1] == "--edit":
        edit(sys.argv[2], Path(sys.argv[3]), sys.argv[4])
    else:
        run(Path(sys.argv[1]).read_text(), [Path(page) for page in sys.argv[2:]])
