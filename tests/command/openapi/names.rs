use super::imported::Imported;
use crate::support::{Project, assert_holds};
use serde_json::json;

const LONG: &str =
    "list_crates_on_the_shelves_of_big_cold_northern_warehouses_owned_by_regional_partner";

fn reads(ids: &[&str]) -> String {
    let paths = ids
        .iter()
        .enumerate()
        .map(|(n, id)| format!("\n  /{n}: {{ get: {{ operationId: '{id}' }} }}"));
    format!("\npaths:{}", String::from_iter(paths))
}

#[test]
fn arguments_get_names_that_hosts_take_and_keep_theirs_on_the_wire() {
    let names = ["$top", "top", "Sent<", "Sent>", "filter[a]", "id"];
    let parameters =
        names.map(|name| format!("{{ name: '{name}', in: query, schema: {{ type: integer }} }}"));
    let api = Imported::of(&format!(
        "\npaths: {{ '/a/{{id}}': {{ get: {{ operationId: get_a, parameters: [{}] }} }} }}",
        parameters.join(", ")
    ));
    let arguments = json!({ "id": "0", "top_query": 1, "top": 2, "Sent_lt": 3, "Sent_gt": 4, "filter_a": 5, "id_query": 6 });
    let pairs = ["/a/0?", "%24top=1", "top=2", "Sent%3C=3", "Sent%3E=4", "filter%5Ba%5D=5", "id=6"];
    assert_holds(api.call("get_a", arguments).target(), &pairs);
}

#[test]
fn tools_get_short_distinct_names_whatever_is_chosen() {
    let routed = "read_the_crates_that_the_regional_partners_keep_cold_4_get";
    let twin = LONG.replace("northern", "southern");
    let api = Imported::of(&reads(&["crates.list", "crates_list", LONG, &twin, routed]));
    assert_holds(&api.file("tools/crates_list"), &["path: /1"]);
    assert_holds(&api.file("tools/crates_list2"), &["path: /0"]);
    assert!(!api.project.expect(0, "lint shop/spec").contains("host-limits"));
    let alone = api.project.expect(0, &format!("import api.yaml --into mart/spec --only {twin}"));
    let name =
        alone.lines().find_map(|line| line.strip_prefix("note: ")?.split(':').next()).unwrap();
    assert!(name.starts_with("list_crates_"), "{name}");
    assert_holds(&api.file(&format!("tools/{name}")), &["path: /3"]);
    assert_holds(
        &api.file("tools/read_the_crates_that_the_regional_partners_keep_cold"),
        &["path: /4"],
    );
}

#[test]
fn tools_are_known_by_the_names_of_the_first_release() {
    let project = Project::with_spec();
    std::fs::create_dir(project.path("shop")).unwrap();
    std::fs::rename(project.path("spec"), project.path("shop/spec")).unwrap();
    let tool = project.read("shop/spec/tools/list.yaml");
    for (file, name) in [("a", "crates/list"), ("b", LONG)] {
        project.write(&format!("shop/spec/tools/{file}.yaml"), tool.replace("list_notes", name));
    }
    let api = Imported::into(project, &reads(&["crates/list", LONG, "crates/get"]));
    assert_holds(&api.printed, &["Imported 1 tool; 2 already in the spec"]);
}

#[test]
fn words_tell_a_get_that_writes_and_a_post_that_may_only_read() {
    let writes = [
        ("session_revoke", ""),
        ("deleteCrate", ""),
        ("logout", ""),
        ("crate_share", "Share a crate"),
    ];
    let reads = [
        ("getUpdates", ""),
        ("listDeployments", ""),
        ("commit", "Commit details"),
        ("downloadArchive", ""),
        ("install_script", "Get the install script"),
        ("sync_status", ""),
        ("tag_names", ""),
    ];
    let paths = writes.iter().chain(&reads).enumerate().map(|(n, (id, summary))| {
        format!("\n  /{n}: {{ get: {{ operationId: {id}, summary: '{summary}' }} }}")
    });
    let posts = "\n  /search: { post: { operationId: crates } }\n  /lists: { post: { operationId: createList } }";
    let api = Imported::of(&format!("\npaths:{}{posts}", String::from_iter(paths)));
    for (all, effect) in [(&writes[..], "effect: destructive"), (&reads, "effect: read")] {
        all.iter().for_each(|(id, _)| assert_holds(&api.file(&format!("tools/{id}")), &[effect]));
    }
    assert_holds(&api.file("tools/crates"), &["effect: destructive"]);
    assert_holds(
        &api.printed,
        &["logout, crate_share: a GET that sounds", "note: crates: a POST that sounds"],
    );
}
