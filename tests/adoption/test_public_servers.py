"""Lint on running public servers outside the corpus. The verdicts here are model-labelled."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["TOOLCHARTER_TOOLS"], "public/node_modules/.bin")
# Listing their tools takes a key, but no real one.
KEYS = {"MAPBOX_ACCESS_TOKEN": "not.a.token", "BRAVE_API_KEY": "unused"}
SERVERS = [
    ["brave-search-mcp-server"],
    ["mcp-server"],  # Mapbox's
    ["notion-mcp-server"],
    ["playwright-mcp"],
    ["chrome-devtools-mcp", "--no-usage-statistics"],
]
NOT_ORDERS = {
    *(f"brave_{kind}_search" for kind in "web local video image news place".split()),
    *"brave_summarizer brave_llm_context browser_snapshot".split(),
    *(f"{name}_tool" for name in "ground_location points_within_polygon nearest_point difference".split()),
    *(f"{name}_tool" for name in "nearest_point_on_line convex place_details category_search directions".split()),
    *(f"{name}_tool" for name in "isochrone map_matching matrix reverse_geocode static_map_image".split()),
    "search_and_geocode_tool",
}
# "Post Search" is an HTTP method and a path.
AMBIGUOUS = {"API-post-search"}


class PublicServers(unittest.TestCase):
    def test_the_wording_rules_agree_and_nobody_is_accused(self) -> None:
        env = os.environ | KEYS | {"HOME": self.enterContext(tempfile.TemporaryDirectory())}
        # In a network of their own, they reach nothing.
        isolated = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
        findings = []
        for name, *arguments in SERVERS:
            lint = [*isolated, "toolcharter", "lint", "--format=json", "--", str(PROGRAMS / name), *arguments]
            done = subprocess.run(lint, env=env, capture_output=True, text=True)
            self.assertIn(done.returncode, [0, 1], done.stderr)
            findings += json.loads(done.stdout)

        def found(rule: str, field: str) -> set[str]:
            return {each[field] for each in findings if each["rule"] == rule}

        titles = found("title-imperative", "subject") - AMBIGUOUS
        print(f"Titles: {len(titles & NOT_ORDERS)} of {len(NOT_ORDERS)} found; missed {sorted(NOT_ORDERS - titles)}")
        self.assertEqual(titles - NOT_ORDERS, set())
        self.assertGreaterEqual(len(titles), 0.75 * len(NOT_ORDERS))
        self.assertEqual(found("boolean-polarity", "parameter"), {"ignoreCache"})
        for rule in ["no-secrets", "no-personal-data", "injected-instructions", "hidden-unicode"]:
            self.assertEqual(found(rule, "subject"), set(), rule)
