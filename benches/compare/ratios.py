"""The table of results. Each row compares figures from one run."""

from dataclasses import dataclass

from commands import Figures

# By measure, then by subject.
Results = dict[str, dict[str, Figures]]
PEERS = {"floor": "the floor", "rmcp": "rmcp", "fastmcp": "FastMCP"}


@dataclass(frozen=True)
class Row:
    title: str
    measure: str
    figure: str
    subject: str = "toolcharter"


@dataclass(frozen=True)
class Pair:
    """Two of toolcharter's own figures."""

    own: Row
    baseline: Row


AGAINST_PEERS = [
    Row("Empty call, stdio: CPU, µs", "stdio", "pipelined_cpu_us"),
    Row("Empty call, HTTP: CPU, µs", "http", "pipelined_cpu_us"),
    Row("API, 1 KB: CPU, µs", "api_1kb", "pipelined_cpu_us"),
    Row("API, 1 MB: CPU, µs", "api_1mb", "sequential_cpu_us"),
    Row("API, 1 MB: memory above idle, MiB", "api_1mb", "above_idle_mib"),
    Row("SQLite, 100 rows: CPU, µs", "sqlite", "pipelined_cpu_us"),
    Row("List of 50 tools: CPU, µs", "stdio", "list_cpu_us"),
    Row("List of 500 tools: CPU, µs", "list_500", "list_cpu_us"),
    Row("1,000 busy connections: CPU, µs", "crowd", "crowded_cpu_us"),
    Row("A polite caller beside them: 99th percentile, ms", "crowd", "crowded_p99_ms"),
    Row("Start to first list, ms", "stdio", "start_ms"),
    Row("Peak memory, MiB", "stdio", "peak_mib"),
    Row("Binary, bytes", "binary", "bytes"),
    Row("Binary with patterns and templates, bytes", "binary", "bytes", "engines"),
    Row("Debug rebuild, s", "rebuild", "seconds"),
    Row("Cold debug build, s", "cold", "seconds"),
]


def pair(title: str, measure: str, figure: str, own: str, baseline: str = "toolcharter") -> Pair:
    return Pair(Row(title, measure, figure, own), Row("", measure, figure, baseline))


AGAINST_ITSELF = [
    pair("Served, over compiled: CPU for 1 KB, µs", "api_1kb", "pipelined_cpu_us", "served"),
    pair("Served, over compiled: CPU for 1 MB, µs", "api_1mb", "sequential_cpu_us", "served"),
    pair("Served, over compiled: start, ms", "api_1kb", "start_ms", "served"),
    Pair(
        Row("A confirmed write, over a lone read: CPU, µs", "write", "confirmed_cpu_us"),
        Row("", "api_1kb", "sequential_cpu_us"),
    ),
    pair("An OAuth token, over the shared token: CPU, µs", "token", "pipelined_cpu_us", "oauth", "shared"),
    pair("The build script, over the whole rebuild, s", "rebuild", "seconds", "build_script"),
    pair("Generating 5,000 tools, over 500, s", "scale", "seconds", "5000", "500"),
    pair("Generating 5,000 tools, over 500, MiB", "scale", "peak_mib", "5000", "500"),
]


def short(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def find(results: Results, row: Row, subject: str | None = None) -> float | None:
    return results.get(row.measure, {}).get(subject or row.subject, {}).get(row.figure)


def markdown(head: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in [head, *rows]]
    return "\n".join([lines[0], f"|:--|{'--:|' * (len(head) - 1)}", *lines[1:]])


def table(results: Results) -> str:
    against_peers, against_itself = [], []
    for row in AGAINST_PEERS:
        if own := find(results, row):
            others = (find(results, row, peer) for peer in PEERS)
            against_peers.append([row.title, short(own), *(short(own / other) if other else "" for other in others)])
    for each in AGAINST_ITSELF:
        if (own := find(results, each.own)) and (baseline := find(results, each.baseline)):
            against_itself.append([each.own.title, short(own), short(baseline), short(own / baseline)])
    peers = [f"Over {name}" for name in PEERS.values()]
    return "\n\n".join(
        [markdown(["", "toolcharter", *peers], against_peers), markdown(["", "This", "That", "Ratio"], against_itself)]
    )
