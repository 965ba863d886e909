"""Draws CPU per call as SVG bars, one panel for each kind of call."""

from ratios import Results, short

NAMES = {"floor": "Floor", "fastmcp": "FastMCP", "served": "toolcharter serve", "typescript": "TypeScript SDK"}
PANELS = {
    "stdio": ("An empty call on stdio", "pipelined_cpu_us"),
    "http": ("An empty call on HTTP", "pipelined_cpu_us"),
    "api_1kb": ("An API's answer of 1 KB", "pipelined_cpu_us"),
    "api_1mb": ("An API's answer of 1 MB", "sequential_cpu_us"),
}
LABEL_WIDTH, BAR_WIDTH, PANEL_WIDTH, ROW_HEIGHT, TOP = 125, 200, 390, 26, 64
PANEL_HEIGHT = 5 * ROW_HEIGHT + 36
# The scale is linear, so a bar this many times rmcp's is cut short to keep the others readable.
CUT_AT = 2.5


def panel(title: str, costs: dict[str, float]) -> list[str]:
    full = min(max(costs.values()), CUT_AT * costs.get("rmcp", float("inf")))
    start = LABEL_WIDTH
    shapes = [f'<text x="{start}" y="{TOP - 10}" font-weight="bold">{title}</text>']
    for row, (name, cost) in enumerate(sorted(costs.items(), key=lambda each: each[1])):
        top, width = TOP + row * ROW_HEIGHT, BAR_WIDTH * min(cost / full, 1)
        colour = "#0969da" if name in ["toolcharter", "served"] else "#afb8c1"
        shapes += [
            f'<text x="{start - 8}" y="{top + 14}" text-anchor="end">{NAMES.get(name, name)}</text>',
            f'<rect x="{start}" y="{top}" width="{width:.1f}" height="18" fill="{colour}"/>',
            f'<text x="{start + width + 6:.1f}" y="{top + 14}">{short(cost)}</text>',
        ]
        if cost > full:
            gap = f"M{start + BAR_WIDTH - 20} {top + 20}l8 -22"
            shapes.append(f'<path d="{gap}" stroke="#fff" stroke-width="5"/>')
    return shapes


def draw(results: Results) -> str:
    title = "Server CPU per tool call, in µs. Less is better; a broken bar is cut short."
    size = f'width="{2 * PANEL_WIDTH}" height="{TOP + 2 * PANEL_HEIGHT - 28}"'
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f"<title>{title}</title>",
        f'<rect {size} fill="#fff"/>',
        f'<text x="12" y="24" font-size="14">{title}</text>',
    ]
    for index, (measure, (heading, figure)) in enumerate(PANELS.items()):
        if costs := {name: figures[figure] for name, figures in results.get(measure, {}).items()}:
            place = f"translate({index % 2 * PANEL_WIDTH} {index // 2 * PANEL_HEIGHT})"
            shapes += [f'<g transform="{place}">', *panel(heading, costs), "</g>"]
    return "\n".join([*shapes, "</svg>\n"])
