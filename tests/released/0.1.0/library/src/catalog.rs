//! Every method of the API client.

use crate::api::SyncBookCode;
use toolcharter_runtime::api::{Client, Error, Method, Request, Response};
use toolcharter_runtime::serde_json::{Value, json};
use toolcharter_runtime::{Confirmed, Context, Refusal};

pub async fn sync(
    cx: &Context,
    confirmed: &Confirmed,
    id: &str,
) -> Result<String, Refusal<SyncBookCode>> {
    let catalog: Client<'_> = cx.api();
    let exists: Result<Response, Error> = catalog.head(["books", id]).send().await;
    if exists.as_ref().is_err_and(|error| error.status() == Some(404)) {
        return Err(SyncBookCode::NoBook.into());
    }
    exists?;

    let request: Request<'_> = catalog.get(vec!["books".to_owned(), id.to_owned()]);
    let request = request.query("field", &["a", "b"]).query("unset", &None::<u8>).query("q", "x y");
    let response = request.header("X-Reader", "library").send().await?;
    let entry: Value = response.json()?;

    for method in [Method::Post, Method::Put, Method::Patch] {
        catalog.request(method, ["books", id], confirmed).json(&entry["id"]).send().await?;
    }
    for method in [Method::Delete, Method::Options] {
        catalog.request(method, ["drafts"], confirmed).form(&json!({ "id": id })).send().await?;
    }
    let status: u16 = response.status();
    let body: &[u8] = response.bytes();
    Ok(format!("{status} {:?} {}", response.header("content-type"), body.len()))
}
