//! A database that is down, locked, restarted or not the one that the address promises.

use super::cluster::{Cluster, ENCODED_PASSWORD, PASSWORD};
use super::database::{Database, ENDLESS, shop_at};
use crate::support::*;
use serde_json::json;

on_both!(
    a_database_that_is_down_is_a_refusal_until_it_is_back,
    a_locked_database_is_a_refusal_until_it_is_free,
    many_calls_at_once_are_all_answered,
    a_statement_has_its_tools_own_limits,
);

const COUNT: (&str, &str) = ("count", "sql: SELECT count(*) AS n FROM books");
const THREE: &str = r#"[{"n":3}]"#;

fn a_database_that_is_down_is_a_refusal_until_it_is_back(mut database: Database) {
    let shop = database.shop("", &[COUNT]);
    database.stop();
    let mut client = shop.client(&[]);
    let refusal = client.call("count", json!({}));
    assert_starts(&refusal, "Refused: database_error");
    assert_has(&refusal, "It cannot be opened or reached");
    database.start();
    assert_eq!(client.call("count", json!({})), THREE);
    // A restart breaks the connection that the pool kept.
    database.stop();
    database.start();
    assert_eq!(client.call("count", json!({})), THREE);
}

fn a_locked_database_is_a_refusal_until_it_is_free(database: Database) {
    let shop = database.shop("", &[COUNT]);
    let mut client = shop.client(&[]);
    let lock = database.run(database.either("BEGIN EXCLUSIVE", "BEGIN; LOCK books"));
    assert_has(&client.call("count", json!({})), "Try again shortly.");
    drop(lock);
    assert_eq!(client.call("count", json!({})), THREE);
}

fn a_statement_has_its_tools_own_limits(database: Database) {
    let titles = "sql: SELECT title FROM books";
    let roomy = format!("{titles}\nlimits: {{ result_bytes: 1000 }}");
    // Past the server's time, and the second that the database adds to it.
    let slow = database.either("SELECT 1 AS n", "SELECT 1 AS n FROM pg_sleep(2.2)");
    let patient = format!("sql: {slow}\nlimits: {{ call_seconds: 30 }}");
    let tools = [("plain", titles), ("roomy", &roomy), ("patient", &patient)];
    let shop = database.shop("limits: { call_seconds: 1, result_bytes: 20 }", &tools);
    let mut client = shop.client(&[]);
    assert_has(&client.call("plain", json!({})), "`result_bytes` is 20.");
    assert_has(&client.call("roomy", json!({})), "Walden");
    assert_eq!(client.call("patient", json!({})), r#"[{"n":1}]"#);
}

fn many_calls_at_once_are_all_answered(database: Database) {
    let shop = database.shop("", &[COUNT]);
    let mut client = shop.client(&[]);
    for _ in 0..30 {
        client.send("tools/call", call("count", json!({})));
    }
    for _ in 0..30 {
        assert_eq!(text(&client.next()), THREE);
    }
}

#[test]
#[ignore = "needs PostgreSQL's programs on the PATH"]
fn a_statement_ends_with_its_call_and_a_call_with_its_database() {
    let mut database = Database::postgres();
    let shop = database.shop("", &[COUNT, ("wait", &format!("sql: {ENDLESS}"))]);
    let mut client = shop.client(&[]);
    let wait_until_running = |database: &Database, count| {
        let running =
            "SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'WITH%'";
        eventually(|| (database.column(running).len() == count).then_some(()));
    };
    let id = client.send("tools/call", call("wait", json!({})));
    wait_until_running(&database, 1);
    client.cancel(&id);
    wait_until_running(&database, 0);
    client.send("tools/call", call("wait", json!({})));
    wait_until_running(&database, 1);
    database.stop();
    assert_has(text(&client.next()), "The connection broke.");
    database.start();
    assert_eq!(client.call("count", json!({})), THREE);
}

#[test]
#[ignore = "needs PostgreSQL's programs on the PATH"]
fn the_password_is_never_shown() {
    let cluster = Cluster::new();
    let url = cluster.url();
    let shows =
        "effect: write\nconfirm: Change {{ settings.other_url }}?\nsql: DELETE FROM missing";
    for (url, cause) in [
        (url.replace("shop:", "stranger:"), "password authentication failed"),
        (format!("{url}_missing"), "does not exist"),
        (format!("{url}?sslmode=require"), "TLS"),
        (format!("{url}?colour=red"), "must be like `postgres://USER:PASSWORD@HOST/NAME`"),
        (url.replace("postgres:", "mysql:"), "must start with `sqlite:` or `postgres://`"),
    ] {
        let shop = shop_at(&url, "", &[COUNT, ("shows", shows)]);
        let commands = [&["call", "count"][..], &["call", "shows"], &["test"], &["--help"]];
        let printed = commands.map(|args| output(shop.command(args)).1).join("\n");
        assert_has(&printed, cause);
        assert!(!printed.contains(PASSWORD) && !printed.contains(ENCODED_PASSWORD), "{printed}");
    }
}

#[test]
#[ignore = "needs PostgreSQL's programs on the PATH"]
fn tls_checks_the_certificate_and_its_name() {
    let mut cluster = Cluster::new();
    let new_key = "openssl req -x509 -noenc -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    cluster.run(&format!("{new_key} -subj /CN=authority -keyout root.key -out root.crt"));
    cluster.run(&format!(
        "{new_key} -subj /CN=database -keyout data/server.key -out data/server.crt -CA root.crt -CAkey root.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    ));
    cluster.stop();
    cluster.start(&["--ssl=on"]);
    let ask = |url: &str| {
        let tool = ("tls", "sql: SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()");
        shop_at(url, "", &[tool]).client(&[]).call("tls", json!({}))
    };
    let untrusted = format!("{}?sslmode=verify-full", cluster.url());
    let trusted = format!("{untrusted}&sslrootcert={}", cluster.home.path("root.crt").display());
    assert_eq!(ask(&trusted), r#"[{"ssl":true}]"#);
    assert_has(&ask(&untrusted), "certificate");
    assert_has(&ask(&trusted.replace("127.0.0.1", "localhost")), "certificate");
}
