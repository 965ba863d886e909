use crate::harness::{Client, Project, column, paths};
use serde_json::json;

fn project() -> Project {
    let project = Project::with(&[("app/old.py", "x"), ("other.py", "x")]);
    project.commit("First", "2024-01-01", "Start");
    project.write("app/naïve name.py", "y");
    project.commit("Second", "2024-02-01", "Handle daylight saving, says reporter@example.org");
    std::fs::remove_file(project.root().join("app/old.py")).unwrap();
    project.commit("third@example.org", "2024-03-01", "Tidy");
    project.commit("Second", "2024-04-01", "Nothing");
    project
}

#[test]
fn past_subjects_find_a_file_and_a_new_commit_counts_at_once() {
    let project = project();
    let mut client = project.serve();
    assert_eq!(client.ranked("daylight"), ["app/naïve name.py"]);
    assert!(
        paths(&client.call("rank_files", json!({ "prompt": "daylight", "include_git": false })))
            .is_empty()
    );
    project.write("other.py", "z");
    project.commit("First", "2024-05-01", "Leap seconds");
    assert_eq!(client.ranked("leap"), ["other.py"]);
}

#[test]
fn chronicle_keeps_to_its_path_and_period_and_gives_no_address() {
    let project = project();
    let mut client = project.serve();
    let all = client.call("chronicle", json!({}));
    assert_eq!(all["commit_count"], 4);
    assert_eq!(all["authors"][0], json!({ "name": "Second", "commits": 2 }));
    assert_eq!(all["files"][0], json!({ "path": "app/old.py", "commits": 2 }));
    assert!(!all.to_string().contains('@'), "{all}");

    let mut days = |arguments| column(&client.call("chronicle", arguments)["commits"], "date");
    assert_eq!(
        days(json!({ "since": "2024-02-01", "until": "2024-03-01" })),
        ["2024-03-01", "2024-02-01"]
    );
    assert_eq!(days(json!({ "since": "2024-03-01T13:00:00Z" })), ["2024-04-01"]);
    assert_eq!(days(json!({ "path": "app/old.py" })), ["2024-03-01", "2024-01-01"]);
    assert_eq!(days(json!({ "since": "500 years ago" })).len(), 4);
    assert!(days(json!({ "since": "2 weeks" })).is_empty());
    for since in ["soon", "2024-02-30", "--all"] {
        client.assert_refused("chronicle", json!({ "since": since }), "since");
    }
    for path in ["nowhere", ":/", "*.py", "--all"] {
        client.assert_refused("chronicle", json!({ "path": path }), "path_not_found");
    }
}

#[test]
fn a_served_subfolder_sees_only_its_own_history() {
    let project = project();
    let report =
        Client::start(project.server().args(["--path", "app"])).call("chronicle", json!({}));
    assert_eq!(report["commit_count"], 3);
    assert_eq!(paths(&report), ["old.py", "naïve name.py"]);
}

#[test]
fn without_the_git_command_only_chronicle_is_lost() {
    let project = project();
    let mut client = Client::start(project.server().env("PATH", project.root()));
    assert_eq!(client.ranked("other"), ["other.py"]);
    client.assert_refused("chronicle", json!({}), "history_unavailable");
}

#[test]
fn a_period_loses_no_commit_to_dates_that_are_out_of_order() {
    let project = Project::with(&[]);
    // As after a rebase with kept dates, or on a machine with a wrong clock.
    for day in ["2024-03-01", "2024-05-01", "2001-01-01", "2024-04-01", "2030-01-01", "2002-01-01"]
    {
        project.write("app/a.py", day);
        project.commit("First", day, "Change");
    }
    let mut client = project.serve();
    let mut days = |arguments| column(&client.call("chronicle", arguments)["commits"], "date");
    let spring = ["2024-05-01", "2024-04-01", "2024-03-01"];
    for path in [".", "app/a.py"] {
        let period = json!({ "path": path, "since": "2024-01-01", "until": "2024-12-31" });
        assert_eq!(days(period), spring);
    }
    assert_eq!(days(json!({ "since": "2024-04-15" })), ["2030-01-01", "2024-05-01"]);
    assert_eq!(days(json!({ "until": "2010-01-01" })), ["2002-01-01", "2001-01-01"]);
    assert_eq!(days(json!({ "top_n": 2 })), ["2030-01-01", "2024-05-01"]);
}
