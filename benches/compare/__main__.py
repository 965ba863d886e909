"""Builds one server on toolcharter and on its peers, and compares them. Linux only."""

import argparse
import json
from pathlib import Path

import building
import chart
import goals
import serving
from commands import BENCHES

BUILD_MEASURES = {"rebuild": building.rebuild, "cold": building.cold, "scale": building.scale}
MEASURES = ["serve", *BUILD_MEASURES]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 benches/compare", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="*", choices=MEASURES, default=MEASURES, help="the others keep their figures")
    add("--servers", nargs="+", choices=serving.SERVERS, default=serving.SERVERS, help="for `serve`")
    add("--rounds", type=int, default=3, help="rounds to take the median of (default: 3)")
    add("--seconds", type=float, default=1, help="length of each phase of load (default: 1)")
    add("--out", type=Path, default=BENCHES / "results", help="folder for results.json and chart.svg")
    options = parser.parse_args()
    if options.rounds < 1 or not options.seconds >= 0.1:
        parser.error("--rounds must be at least 1, and --seconds at least 0.1")
    return options


def main() -> None:
    options = parse_options()
    options.out.mkdir(parents=True, exist_ok=True)
    file = options.out / "results.json"
    results: goals.Results = json.loads(file.read_text()) if file.exists() else {}
    for measure in options.only:
        if measure == "serve":
            results |= serving.measure(options.servers, options.rounds, options.seconds)
        else:
            results[measure] = BUILD_MEASURES[measure](options.rounds)
        file.write_text(json.dumps(results, indent=2) + "\n")
    if "stdio" in results:
        (options.out / "chart.svg").write_text(chart.draw(results), encoding="utf-8")
    print(goals.table(results))


main()
