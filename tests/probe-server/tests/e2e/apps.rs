//! `app`, `icons` and `meta`. `tests/clients/app.ts` runs an app in a browser.

use crate::support::mock::Api;
use crate::support::spec::Shop;
use crate::support::stdio::Client;
use crate::support::*;
use serde_json::json;

const GET: &str = "http: { method: GET, path: /all }";
const ICONS: &str =
    "icons: [{ src: 'https://example.com/a.png', mime_type: image/png, sizes: [48x48] }]";

fn shop(tool: &str, resource: &str) -> Shop {
    let shop = Shop::new(ICONS, &[("show", &format!("{GET}\n{tool}"))], Api::start(&[]));
    let keys = "name: shelf\ntitle: The shelf\ndescription: Shows the shelf.\n\
        use_cases: [all]\npermissions: [all]\ntext: <p>Shelf</p>";
    shop.home.write("spec/resources/shelf.yaml", &format!("{keys}\n{resource}"));
    shop
}

#[test]
fn they_are_published_as_each_revision_has_them() {
    let shop = shop(
        &format!(
            "app: shelf\n{ICONS}\nmeta: {{ ui: {{ visibility: [app] }}, com.example/team: 7 }}"
        ),
        "uri: ui://shop/shelf\nmeta: { ui: { csp: { connectDomains: ['https://example.com'] } } }",
    );
    let icons = json!([{ "src": "https://example.com/a.png", "mimeType": "image/png", "sizes": ["48x48"] }]);
    for revision in REVISIONS {
        let mut client = Client::of(shop.command(&[]), revision, forms());
        let tool = client.list("tools/list", "tools").remove(0);
        let ui = json!({ "visibility": ["app"], "resourceUri": "ui://shop/shelf" });
        let meta = json!({ "ui": ui, "ui/resourceUri": "ui://shop/shelf", "com.example/team": 7 });
        assert_eq!(tool["_meta"], meta);
        assert_eq!(tool.get("icons"), (revision >= OLD).then_some(&icons));
        assert_eq!(client.greeting.to_string().contains("a.png"), revision >= OLD);

        let read = client.request("resources/read", json!({ "uri": "ui://shop/shelf" }));
        for entry in
            [&read["result"]["contents"][0], &client.list("resources/list", "resources")[0]]
        {
            assert_eq!(entry["mimeType"], "text/html;profile=mcp-app");
            assert_eq!(entry["_meta"]["ui"]["csp"]["connectDomains"][0], "https://example.com");
        }
    }
}

#[test]
fn mistakes_are_found_at_their_line() {
    let ui = "uri: ui://shop/shelf";
    for (tool, resource, parts) in [
        ("app: shelve", ui, ["there is no resource `shelve`", "did you mean `shelf`"]),
        ("app: shelf", "uri: shop://shelf", ["cannot be an app", "show.yaml:8"]),
        (
            "app: shelf",
            "uri: ui://a\nmime_type: text/html",
            ["no app of this media type", "shelf.yaml:8"],
        ),
        ("app: shelf\nmeta: { ui: 1 }", ui, ["`app` sets `resourceUri`", "show.yaml:9"]),
        ("icons: [{ src: 'javascript:x' }]", ui, ["do not load an icon", "show.yaml:8"]),
        ("icons: [{ src: 'https://a', sizes: [big] }]", ui, ["this is no size", "show.yaml:8"]),
        ("meta: { 'a b': 1 }", ui, ["cannot be a key of `_meta`", "show.yaml:8"]),
        ("task: from_handler", ui, ["has no handler", "show.yaml:8"]),
    ] {
        let errors = shop(tool, resource).errors();
        parts.iter().for_each(|part| assert_has(&errors, part));
    }
}
