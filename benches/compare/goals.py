"""The goals, each a ratio of two figures from one run."""

from dataclasses import dataclass

from commands import Figures

# By measure, then by subject.
Results = dict[str, dict[str, Figures]]


@dataclass(frozen=True)
class Goal:
    title: str
    measure: str
    figure: str
    bound: float
    higher_is_better: bool = False
    subject: str = "toolcharter"
    baseline: str = "rmcp"

    def row(self, results: Results) -> str | None:
        subjects = results.get(self.measure, {})
        if self.subject not in subjects or self.baseline not in subjects:
            return None
        own, base = (subjects[name][self.figure] for name in (self.subject, self.baseline))
        ratio = own / base
        is_met = ratio >= self.bound if self.higher_is_better else ratio <= self.bound
        goal = f"{'≥' if self.higher_is_better else '≤'} {self.bound:g}"
        cells = [self.title, short(own), short(base), short(ratio), goal, "yes" if is_met else "no"]
        return f"| {' | '.join(cells)} |"


GOALS = [
    Goal("CPU per call, stdio, µs", "stdio", "pipelined_cpu_us", 0.125),
    Goal("CPU per call, HTTP, µs", "http", "pipelined_cpu_us", 0.4),
    Goal("`tools/list` per second, stdio", "stdio", "lists_per_second", 4, True),
    Goal("`tools/list` per second, HTTP", "http", "lists_per_second", 4, True),
    Goal("Start to first list, ms", "stdio", "start_ms", 1),
    Goal("Peak memory, MiB", "stdio", "peak_mib", 1),
    Goal("Stripped binary, bytes", "binary", "bytes", 1),
    Goal("Debug rebuild, s", "rebuild", "seconds", 0.5),
    Goal("Cold debug build, s", "cold", "seconds", 1.25),
    Goal("5,000 tools against 500, s", "scale", "seconds", 12, False, "5000", "500"),
    Goal("5,000 tools against 500, MiB", "scale", "peak_mib", 12, False, "5000", "500"),
    Goal("Build script in the rebuild, s", "rebuild", "seconds", 0.05, False, "build_script", "toolcharter"),
    Goal("Served against compiled, start, ms", "served", "start_ms", 10, False, "served", "compiled"),
    Goal("Served against compiled, CPU per call, µs", "served", "pipelined_cpu_us", 1.1, False, "served", "compiled"),
]


def short(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def table(results: Results) -> str:
    head = ["| Measure | toolcharter | Baseline | Ratio | Goal | Met |", "|:--|--:|--:|--:|--:|:--|"]
    return "\n".join(head + [row for goal in GOALS if (row := goal.row(results))])
