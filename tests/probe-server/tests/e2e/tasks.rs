//! Calls that outlive their requests.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use rustix::process::Signal;
use serde_json::{Value, json};

const READ: (&str, &str) = ("count", "task: true\nhttp: { method: GET, path: /all }");
const WRITE: (&str, &str) = (
    "clear",
    "task: true\neffect: destructive\nconfirm: Clear both?\nsteps:
  - { name: first, http: { method: DELETE, path: /a } }
  - { name: second, http: { method: DELETE, path: /b } }",
);

fn shop(server: &str) -> Shop {
    Shop::new(server, &[READ, WRITE], Api::answering(|_| ("200 OK".into(), Vec::new())))
}

fn abilities() -> Value {
    json!({ "elicitation": {}, "extensions": { "io.modelcontextprotocol/tasks": {} } })
}

/// Some way to send a request to a server.
trait Tasks {
    fn answer(&mut self, method: &str, params: Value) -> Value;

    fn start(&mut self, tool: &str) -> Value {
        let created = self.answer("tools/call", call(tool, json!({})));
        assert_eq!(created["result"]["resultType"], "task", "{created}");
        json!({ "taskId": created["result"]["taskId"] })
    }

    fn get(&mut self, task: &Value) -> Value {
        self.answer("tasks/get", task.clone())["result"].take()
    }

    fn until(&mut self, task: &Value, status: &str) -> Value {
        eventually(|| Some(self.get(task)).filter(|now| now["status"] == status))
    }

    /// Returns the question.
    fn respond(&mut self, task: &Value, answer: Value) -> String {
        let waiting = self.until(task, "input_required");
        let (key, asked) = waiting["inputRequests"].as_object().unwrap().iter().next().unwrap();
        let params = json!({ "taskId": task["taskId"], "inputResponses": { key: answer } });
        assert_eq!(self.answer("tasks/update", params)["result"]["resultType"], "complete");
        asked["params"]["message"].as_str().unwrap().into()
    }
}

impl Tasks for Client {
    fn answer(&mut self, method: &str, params: Value) -> Value {
        self.request(method, params)
    }
}

/// An address, and a bearer token.
struct OverHttp<'a>(&'a str, &'a str);

impl Tasks for OverHttp<'_> {
    fn answer(&mut self, method: &str, params: Value) -> Value {
        let name = params["name"].as_str().or(params["taskId"].as_str()).unwrap().to_owned();
        let token = format!("Bearer {}", self.1);
        let headers = [
            ("MCP-Protocol-Version", NEW),
            ("Mcp-Method", method),
            ("Mcp-Name", &name),
            ("Authorization", &token),
        ];
        let body = request(NEW, &abilities(), 1, method, params).to_string();
        web::Connection::open(self.0).send("POST /mcp", &headers, &body).answer(NEW, method).1
    }
}

fn client(shop: &Shop) -> Client {
    Client::of(shop.command(&[]), NEW, abilities())
}

#[test]
fn a_task_is_a_plain_call_for_other_clients_and_for_bad_arguments() {
    let shop = shop("");
    for (revision, abilities) in [(NEW, forms()), (OLD, abilities())] {
        let mut client = Client::of(shop.command(&[]), revision, abilities);
        assert_has(&client.call("count", json!({})), "200");
        assert_has(&client.call_answering("clear", json!({}), yes()), "200");
    }
    assert_starts(&client(&shop).call("count", json!({ "odd": 1 })), "Needs: `odd`");
}

#[test]
fn a_writing_task_waits_for_its_yes_and_takes_only_the_first_answer() {
    let shop = shop("");
    let mut client = client(&shop);
    let refused = client.start("clear");
    assert_has(&client.respond(&refused, json!({ "action": "decline" })), "Clear both?");
    let late_yes = json!({ "taskId": refused["taskId"], "inputResponses": { "confirm-1": yes() } });
    client.answer("tasks/update", late_yes);
    assert_starts(text(&client.until(&refused, "completed")), "Needs confirmation:");

    let cancelled = client.start("clear");
    client.until(&cancelled, "input_required");
    client.answer("tasks/cancel", cancelled.clone());
    assert_has(&client.get(&cancelled).to_string(), "Nothing was changed.");
    assert!(shop.writes().is_empty());

    let approved = client.start("clear");
    client.respond(&approved, yes());
    assert_has(text(&client.until(&approved, "completed")), "200");
    assert_eq!(shop.writes(), ["DELETE /a", "DELETE /b"]);
}

#[test]
fn a_cancelled_write_stops_between_its_steps_and_says_what_it_made() {
    let shop = shop("");
    let mut client = client(&shop);
    let (task, paused) = (client.start("clear"), shop.api.pause.lock());
    client.respond(&task, yes());
    eventually(|| (shop.writes().len() == 1).then_some(()));
    client.answer("tasks/cancel", task.clone());
    assert_eq!(client.get(&task)["status"], "working");
    // Its keeper has to notice first.
    std::thread::sleep(std::time::Duration::from_secs(1));
    drop(paused);
    let ended = client.until(&task, "cancelled").to_string();
    assert_has(&ended, "Made: `first`");
    assert_has(&ended, "Not made: `second`");
    assert_eq!(shop.writes(), ["DELETE /a"]);
}

#[test]
fn a_task_reports_its_progress() {
    let steps = "task: true\nsteps:
  - { name: begin, http: { method: GET, path: /job } }
  - { name: wait, http: { method: GET, path: /job }, until: '{{ wait.done }}' }";
    let json = "200 OK\r\nContent-Type: application/json";
    let api = Api::answering(move |_| (json.into(), br#"{"done":false}"#.into()));
    let shop = Shop::new("", &[("export", steps)], api);
    let mut client = client(&shop);
    let task = client.start("export");
    let message = |now: Value| now["statusMessage"].as_str().map(str::to_owned);
    let said = eventually(|| message(client.get(&task)).filter(|said| said.starts_with("wait")));
    assert_has(&said, " of 2)");
}

#[test]
fn a_task_is_its_callers_alone_and_outlasts_the_process() {
    let shop = shop("");
    let (server, address) = web::listen(shop.command(&["--http"]));
    let task = OverHttp(&address, "one").start("count");
    let ended = OverHttp(&address, "one").until(&task, "completed");
    let waiting = OverHttp(&address, "one").start("clear");
    OverHttp(&address, "one").until(&waiting, "input_required");
    for method in ["tasks/get", "tasks/update", "tasks/cancel"] {
        let params =
            json!({ "taskId": waiting["taskId"], "inputResponses": { "confirm-1": yes() } });
        assert_eq!(OverHttp(&address, "two").answer(method, params)["error"]["code"], -32602);
    }
    assert_eq!(OverHttp(&address, "one").get(&waiting)["status"], "input_required");

    drop(server);
    let (_server, address) = web::listen(shop.command(&["--http"]));
    assert_eq!(OverHttp(&address, "one").get(&task), ended);
    assert!(shop.writes().is_empty());
}

#[test]
fn a_server_that_stops_finishes_a_write_and_fails_the_rest() {
    let shop = shop("");
    let mut first = client(&shop);
    let (writing, waiting, paused) =
        (first.start("clear"), first.start("clear"), shop.api.pause.lock());
    first.respond(&writing, yes());
    eventually(|| (shop.writes().len() == 1).then_some(()));
    first.input = None;
    first.process.wait_for_log("writes_under_way=1");
    drop(paused);
    first.until_exit();

    let mut second = client(&shop);
    assert_has(text(&second.get(&writing)), "200");
    assert_has(text(&second.get(&waiting)), "does not run it again. Nothing was changed.");
}

#[test]
fn tasks_are_limited_and_expire() {
    let shop = shop("limits: { tasks: 1, task_kept_seconds: 1 }");
    let mut client = client(&shop);
    let task = client.start("clear");
    assert_has(&client.call("count", json!({})), "The limit `tasks` is 1");
    client.respond(&task, yes());
    let error = eventually(|| client.answer("tasks/get", task.clone()).get("error").cloned());
    assert_has(&error.to_string(), "has expired");
    eventually(|| {
        client.answer("tools/call", call("count", json!({})))["result"].get("taskId").cloned()
    });
}

/// Kills one of two processes in the middle of a write, and pauses it while another task waits.
fn another_process_answers(shop: &Shop) {
    let [(dying, one), (sleeping, two), (_staying, three)] =
        [(); 3].map(|()| web::listen(shop.command(&["--http"])));
    let [mut one, mut two, mut three] = [&one, &two, &three].map(|own| OverHttp(own, "token"));
    let whole = one.start("clear");
    three.respond(&whole, yes());
    assert_has(text(&two.until(&whole, "completed")), "200");

    let (cut, late, paused) = (one.start("clear"), two.start("clear"), shop.api.pause.lock());
    three.respond(&cut, yes());
    eventually(|| (shop.writes().len() == 3).then_some(()));
    drop((dying, paused));
    three.until(&late, "input_required");
    sleeping.signal(Signal::STOP);
    three.respond(&late, yes());
    assert_has(text(&three.until(&cut, "failed")), "The outcome is unknown");
    assert_has(text(&three.until(&late, "failed")), "Nothing was changed.");

    // It wakes up with a yes in hand, but has been declared dead.
    sleeping.signal(Signal::CONT);
    let mut woken = sleeping;
    woken.wait_for_log("tool=clear");
    assert_eq!((&two.get(&late)["status"], shop.writes().len()), (&json!("failed"), 3));
}

#[test]
#[ignore = "waits for a lease to run out"]
fn after_a_crash_a_task_says_whether_it_may_have_written() {
    another_process_answers(&shop(""));
}

#[test]
#[ignore = "needs redis-server"]
fn with_redis_any_replica_answers_for_a_task() {
    let mut shop = shop("");
    let (_redis, url) = redis(&shop.home);
    shop.variables =
        vec![("TOOLCHARTER_REDIS_URL", url), ("TOOLCHARTER_SIGNING_KEY", "k".repeat(32))];
    another_process_answers(&shop);
    assert!(!shop.home.path(".local/state/shop/toolcharter-records-1").exists());
}
