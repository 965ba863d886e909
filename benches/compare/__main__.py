"""Builds one server on toolcharter and on its peers, and compares them. Linux only."""

import argparse
import json
from pathlib import Path

import building
import chart
import ratios
import serving
import work
from commands import BENCHES

BUILD_MEASURES = {"rebuild": building.rebuild, "cold": building.cold, "scale": building.scale}
# A machine's speed drifts, so what is short is measured often.
ROUNDS = {"serve": 7, "work": 5, "crowd": 3, "rebuild": 5, "cold": 3, "scale": 3}
MEASURES = list(ROUNDS)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 benches/compare", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="*", choices=MEASURES, default=MEASURES, help="the others keep their figures")
    add("--servers", nargs="+", choices=serving.SERVERS, default=serving.SERVERS, help="for `serve`")
    usual = ", ".join(f"{measure} {rounds}" for measure, rounds in ROUNDS.items())
    add("--rounds", type=int, help=f"rounds to take the median of (default: {usual})")
    add("--seconds", type=float, default=0.5, help="length of each phase of load (default: 0.5)")
    add("--out", type=Path, default=BENCHES / "results", help="folder for results.json and chart.svg")
    options = parser.parse_args()
    if (options.rounds is not None and options.rounds < 1) or not options.seconds >= 0.1:
        parser.error("--rounds must be at least 1, and --seconds at least 0.1")
    return options


def main() -> None:
    options = parse_options()
    options.out.mkdir(parents=True, exist_ok=True)
    file = options.out / "results.json"
    results: ratios.Results = json.loads(file.read_text()) if file.exists() else {}
    for measure in options.only:
        rounds = options.rounds or ROUNDS[measure]
        if measure == "serve":
            results |= serving.measure(options.servers, rounds, options.seconds)
        elif measure == "work":
            results |= work.measure(rounds, options.seconds)
        elif measure == "crowd":
            results |= serving.crowd(rounds, options.seconds)
        else:
            results[measure] = BUILD_MEASURES[measure](rounds)
        file.write_text(json.dumps(results, indent=2) + "\n")
    if "stdio" in results:
        (options.out / "chart.svg").write_text(chart.draw(results), encoding="utf-8")
    print(ratios.table(results))


main()
