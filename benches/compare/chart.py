"""Draws CPU per call as SVG bars, one panel for each transport."""

from goals import Results, short

NAMES = {"floor": "Floor", "typescript": "TypeScript SDK"}
PANELS = {"stdio": "stdio", "http": "HTTP"}
LABEL_WIDTH, BAR_WIDTH, PANEL_WIDTH, ROW_HEIGHT, TOP = 115, 200, 380, 26, 64
# The scale is linear, so a bar this many times rmcp's is cut short to keep the others readable.
CUT_AT = 2.5


def panel(left: int, title: str, costs: dict[str, float]) -> list[str]:
    full = min(max(costs.values()), CUT_AT * costs.get("rmcp", float("inf")))
    start = left + LABEL_WIDTH
    shapes = [f'<text x="{start}" y="{TOP - 10}" font-weight="bold">{title}</text>']
    for row, (name, cost) in enumerate(sorted(costs.items(), key=lambda each: each[1])):
        top, width = TOP + row * ROW_HEIGHT, BAR_WIDTH * min(cost / full, 1)
        colour = "#0969da" if name == "toolcharter" else "#afb8c1"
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
    size = f'width="{PANEL_WIDTH * len(PANELS)}" height="{TOP + ROW_HEIGHT * len(results["stdio"]) + 8}"'
    shapes = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
        f"<title>{title}</title>",
        f'<rect {size} fill="#fff"/>',
        f'<text x="12" y="24" font-size="14">{title}</text>',
    ]
    for index, (transport, heading) in enumerate(PANELS.items()):
        costs = {name: figures["pipelined_cpu_us"] for name, figures in results[transport].items()}
        shapes += panel(index * PANEL_WIDTH, heading, costs)
    return "\n".join([*shapes, "</svg>\n"])
