"""What a host sees on stdio."""

import json

from support import NEW, OLD, YES, Case, text

CARD = {
    "mode": "in-full",
    "place": {"shelf": 4},
    "year": "1965",
    "copies": 2.0,
    "price": 1.5,
    "rare": True,
    "tags": ["sand"],
    "book": {"id": "a", "state": "here", "sequel": {"id": "b", "state": "on-loan"}},
    "shelved": "no date",
}


class Tools(Case):
    def test_every_revision_is_answered(self) -> None:
        for revision in ["2024-11-05", "2025-03-26", "2025-06-18", OLD, NEW]:
            host = self.host(revision=revision)
            self.assertIn("Ids come from `find_books`.", host.greeting["instructions"])
            if revision != NEW:
                self.assertEqual(host.greeting["protocolVersion"], revision)
                self.assertEqual(host.greeting["serverInfo"]["version"], "1.2.3")
            self.assertIn("dune", text(host.call("search_books")))

    def test_tools_are_listed_as_the_spec_says(self) -> None:
        host = self.host()
        self.assertEqual(len(host.result("tools/list")["tools"]), 5)
        tools = host.listed("tools/list", "tools")
        self.assertEqual(len(tools), 13)
        self.assertNotIn("search_books", tools)
        self.assertEqual(tools["find_books"]["title"], "Find books")
        self.assertTrue(tools["find_books"]["annotations"]["readOnlyHint"])
        self.assertFalse(tools["find_books"]["annotations"]["openWorldHint"])
        self.assertTrue(tools["discard_book"]["annotations"]["destructiveHint"])
        self.assertIn("The book leaves the shelf.", tools["lend_book"]["description"])
        self.assertIn("Place", tools["describe_card"]["inputSchema"]["$defs"])
        self.assertEqual(set(tools["get_entry"]["inputSchema"]["properties"]), {"item", "cursor"})

    def test_arguments_reach_their_rust_types(self) -> None:
        host = self.host()
        optional = {"note": None, "counts": {"x": 1}, "pin": "0000", "code": 8, "anything": [1]}
        result = host.call("describe_card", **CARD, **optional, printRun=9, shade="red")["result"]
        expected = [
            'in-full shelf 4 Some("number 8")',
            '(1965, 2, 1.5, true, ["sand"], "paper")',
            '(Some("no date"), Some(9), Some({"x": 1}))',
            "Null Some([redacted]) Some(OnLoan)",
            'Some("[1]") ["shade"]',
        ]
        self.assertEqual(result["structuredContent"]["value"].splitlines(), expected)
        self.assertIn("Absent None", text(host.call("describe_card", **CARD, pin=None)))

    def test_each_kind_of_content_arrives(self) -> None:
        blocks = self.host().call("show_cover")["result"]["content"]
        kinds = ["text", "image", "audio", "resource_link", "resource"]
        self.assertEqual([block["type"] for block in blocks], kinds)
        self.assertEqual((blocks[1]["data"], blocks[4]["resource"]["text"]), ("cG5n", "Sand."))

    def test_refusals_say_whose_move_it_is(self) -> None:
        host = self.host()
        wrong = host.call("describe_card", **CARD | {"tags": ["A"], "copies": 2**32})
        self.assertTrue(wrong["result"]["isError"])
        self.assert_says(text(wrong), "Needs:", "tags", "copies")
        self.assert_says(text(host.call("find_books", rows=0)), "Needs:", "Rows count from 1.")
        self.assert_says(text(host.call("lend_book", id="emma")), "Needs confirmation:", "approve")
        self.assertIn("error", host.call("no_such_tool"))
        for ending, code in [
            ("error", "internal_error"),
            ("internal", "internal_error"),
            ("panic", "internal_error"),
            ("unwritten", "not_implemented"),
            ("large", "result_too_large"),
        ]:
            self.assert_says(text(host.call("check_shelves", ending=ending)), f"Refused: {code}")
        self.assertNotIn("private", host.finish())

    def test_names_that_later_releases_may_want_are_the_authors(self) -> None:
        host = self.host(can=("elicitation",))
        refusal = text(host.call("find_books", rows=9))
        self.assert_says(refusal, "Refused: too_many_rows", "The shelves have fewer rows.")
        self.assertEqual(text(host.call("preview_lend_book")), "The author's own preview.")
        self.assertNotIn("own preview", host.call("lend_book", id="emma")["params"]["message"])

    def test_progress_and_logs_arrive_and_a_call_can_be_cancelled(self) -> None:
        host = self.host()
        host.request("logging/setLevel", level="info")
        call = {"name": "check_shelves", "_meta": {"progressToken": "t"}}
        progress = host.request("tools/call", **call, arguments={"ending": "report"})["params"]
        self.assertEqual(progress, {"progressToken": "t", "progress": 1, "total": 2, "message": "Half."})
        logged = host.read()["params"]
        self.assertEqual((logged["level"], logged["data"]), ("warning", "Dust."))
        self.assertEqual(text(host.read()), "cancelled: false")

        host.request("tools/call", **call, arguments={"ending": "wait"})
        host.write({"method": "notifications/cancelled", "params": {"requestId": host.last_id}})
        self.assertEqual(host.result("ping"), {})
        self.assertIn("this line goes to stderr", host.finish())


class Questions(Case):
    def test_a_write_waits_for_the_hosts_form(self) -> None:
        host = self.host(can=("elicitation",))
        question = host.call("lend_book", id="emma", pin="8642")
        shown = question["params"]["message"]
        self.assert_says(shown, "", "Lend emma for 14 days from home?", "The book leaves the shelf.")
        self.assertNotIn("8642", shown)
        self.assert_says(text(host.reply(question, {"action": "decline"})), "Needs confirmation:")
        lent = host.confirm("lend_book", id="emma")["result"]["structuredContent"]
        self.assertEqual(lent, {"id": "emma", "state": "on-loan"})

    def test_a_stateless_yes_counts_once(self) -> None:
        host = self.host(revision=NEW, can=("elicitation",))
        call = {"name": "lend_book", "arguments": {"id": "emma"}}
        asked = host.result("tools/call", **call)
        [key] = asked["inputRequests"]
        call |= {"requestState": asked["requestState"], "inputResponses": {key: YES}}
        self.assertIn("on-loan", text(host.request("tools/call", **call)))
        self.assertIn("error", host.request("tools/call", **call))

    def test_a_handler_asks_the_client(self) -> None:
        host = self.host(can=("elicitation", "sampling", "roots"))
        form = host.call("ask_reader", about="form")
        self.assertEqual(form["params"]["requestedSchema"]["required"], ["name"])
        self.assertEqual(len(form["params"]["requestedSchema"]["properties"]), 8)
        self.assertEqual(text(host.reply(form, {"action": "cancel"})), "cancelled")

        sample = host.call("ask_reader", about="sample")
        self.assertEqual(sample["params"]["systemPrompt"], "Be brief.")
        said = {"role": "assistant", "model": "m", "content": {"type": "text", "text": "Emma"}}
        self.assertEqual(text(host.reply(sample, said)), "m: Emma")

        roots = {"roots": [{"uri": "file:///books", "name": "Books"}]}
        answer = host.reply(host.call("ask_reader", about="roots"), roots)
        self.assertEqual(text(answer), 'file:///books Some("Books")')

    def test_a_handler_learns_what_the_client_cannot_answer(self) -> None:
        host = self.host()
        self.assertEqual(text(host.call("ask_reader", about="form")), "no forms")
        self.assertEqual(text(host.call("ask_reader", about="roots")), "unsupported: true")

    def test_a_stateless_handler_remembers_between_rounds(self) -> None:
        host = self.host(revision=NEW, can=("elicitation",))
        call = {"name": "ask_reader", "arguments": {"about": "form"}}
        state = host.result("tools/call", **call)["requestState"]
        filled = {"preferences": {"action": "accept", "content": {"name": "Ada"}}}
        answer = host.request("tools/call", **call, requestState=state, inputResponses=filled)
        self.assertEqual(text(answer), 'Some("Ada") 9.5 ticket 7 first round false')


class ResourcesAndPrompts(Case):
    def test_each_kind_of_resource_is_read(self) -> None:
        host = self.host()

        def read(path: str) -> dict[str, str]:
            return host.result("resources/read", uri=f"library://{path}")["contents"][0]

        self.assertEqual(json.loads(read("books/dune")["text"]), {"id": "dune", "state": "here"})
        self.assertEqual(read("books/dune")["mimeType"], "application/json")
        self.assertEqual(read("books/dune?format=text")["text"], "here")
        self.assertEqual(read("books/dune?format=bytes")["blob"], "ZHVuZQ==")
        self.assertEqual(read("rules")["text"], "Return what you borrow.\n")
        self.assertEqual(read("signs/a/b")["text"], "Shelf a/b of 5")
        missing = host.request("resources/read", uri="library://books/x")["error"]
        self.assertEqual(missing["code"], -32002)
        self.assert_says(missing["message"], "Refused: no_book")

        uris = {entry["uri"] for entry in host.result("resources/list")["resources"]}
        paths = ["news", "rules", "books/dune", "books/emma"]
        self.assertEqual(uris, {f"library://{path}" for path in paths})
        templates = host.listed("resources/templates/list", "resourceTemplates")
        self.assertEqual(set(templates), {"book", "sign", "entry"})

    def test_changes_are_announced(self) -> None:
        host = self.host(can=("elicitation",))
        host.request("resources/subscribe", uri="library://books/emma")
        messages = [host.confirm("lend_book", id="emma"), host.read()]
        self.assertIn({"uri": "library://books/emma"}, [each.get("params") for each in messages])
        methods = [each.get("method") for each in [host.call("mark_seen"), host.read()]]
        self.assertIn("notifications/resources/list_changed", methods)

    def test_prompts_are_filled_in_and_completed(self) -> None:
        host = self.host()
        self.assertEqual(set(host.listed("prompts/list", "prompts")), {"recommend", "discuss"})
        prompt = host.result("prompts/get", name="recommend", arguments={"item": "Emma", "answer": "short"})
        said = [(each["role"], each["content"]["text"]) for each in prompt["messages"]]
        self.assertEqual(said, [("user", "What is like Emma? Be short."), ("assistant", "Let me look.")])
        self.assert_says(text(host.request("prompts/get", name="discuss")), "Needs:", "id")

        def complete(prompt: str, name: str, typed: str, **others: str) -> list[str]:
            return host.result(
                "completion/complete",
                ref={"type": "ref/prompt", "name": prompt},
                argument={"name": name, "value": typed},
                context={"arguments": others},
            )["completion"]["values"]

        self.assertEqual(complete("recommend", "answer", "s"), ["short"])
        self.assertEqual(complete("discuss", "id", "d", tone="warm"), ["dune", "warm"])
