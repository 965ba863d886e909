"""What the API behind the server is sent."""

import json
from urllib.parse import parse_qs

from support import API_KEY, Case, text


def split(line: str) -> tuple[str, dict[str, list[str]]]:
    """A request's method and path, and its query."""
    start, _, query = line.partition("?")
    return start, parse_qs(query)


class Api(Case):
    def setUp(self) -> None:
        super().setUp()
        self.received = self.start_catalog()
        self.client = self.host(can=("elicitation",))

    def test_a_bound_read(self) -> None:
        result = self.client.call("get_entry", item="a/b c", cursor="n1")["result"]
        self.assertEqual(result["structuredContent"], {"id": "dune", "next_cursor": "n2"})
        [(line, headers, _)] = self.received
        self.assertEqual(split(line), ("GET /v1/home/entries/a/b%20c", {"rows": ["5"], "cursor": ["n1"]}))
        self.assertEqual(headers["Authorization"], f"Bearer {API_KEY}")
        self.assert_says(text(self.client.call("get_entry", item="absent")), "Refused: no_book")
        self.assert_says(text(self.client.call("get_entry", item="locked")), "Refused: not_permitted")
        self.assert_says(text(self.client.call("get_entry", item="..")), "Needs:", "item")

    def test_a_bound_write_sees_the_authors_arguments(self) -> None:
        question = self.client.call("review_book", item="dune", answer=4, status="draft")
        self.assertIn("Answer 4 on dune, as draft?", question["params"]["message"])
        self.client.reply(question, {"action": "decline"})
        self.assertEqual(self.received, [])

        self.client.confirm("review_book", item="dune", answer=4, status="draft", cursor="p2")
        [(line, headers, body)] = self.received
        self.assertEqual(split(line), ("POST /v1/books/dune/reviews", {"rows": ["5"], "status": ["draft"]}))
        self.assertEqual(headers["X-Item"], "dune")
        self.assertEqual(json.loads(body), {"stars": 4, "page": "p2", "kind": "review"})

    def test_a_form_body(self) -> None:
        self.assertIn("200", text(self.client.confirm("discard_book", id="a/b", reasons=["wet", "torn up"])))
        [(line, _, body)] = self.received
        self.assertEqual(line, "PUT /v1/discarded/a%2Fb?rows=5")
        self.assertEqual(parse_qs(body), {"reason": ["wet", "torn up"]})

    def test_a_bound_resource(self) -> None:
        [content] = self.client.result("resources/read", uri="library://entries/new")["contents"]
        self.assertEqual(json.loads(content["text"])["id"], "dune")
        [(line, headers, _)] = self.received
        self.assertEqual(split(line), ("GET /v1/entries", {"rows": ["5"], "status": ["new"]}))
        self.assertEqual(headers["X-Reader"], "library")

    def test_a_handler_uses_the_client(self) -> None:
        self.assertEqual(text(self.client.confirm("sync_book", id="dune")), '200 Some("application/json") 47')
        lines, headers, bodies = zip(*self.received)
        methods = ["HEAD", "GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
        self.assertEqual([line.split()[0] for line in lines], methods)
        query = {"rows": ["5"], "field": ["a", "b"], "q": ["x y"]}
        self.assertEqual(split(lines[1]), ("GET /v1/books/dune", query))
        self.assertEqual((headers[1]["X-Reader"], bodies[2], bodies[5]), ("library", '"dune"', "id=dune"))
        self.assert_says(text(self.client.confirm("sync_book", id="absent")), "Refused: no_book")
        self.assert_says(text(self.client.confirm("sync_book", id="locked")), "Refused: not_permitted")
