//! The tools of `work-server`, written by hand on rmcp. Takes: API_URL BOOKS.db [TOOLS.json]
//!
//! With a result of `tools/list` in a file, it lists those tools in place of its own.

use rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::ListToolsResult;
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};

#[derive(Deserialize, Serialize, JsonSchema)]
struct Count {
    /// How many to return.
    count: i64,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Records {
    records: Vec<Record>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Record {
    id: i64,
    name: String,
    region: String,
    is_active: bool,
}

#[derive(Serialize, JsonSchema)]
struct Books {
    items: Vec<Book>,
}

#[derive(Serialize, JsonSchema)]
struct Book {
    id: i64,
    title: String,
    author: String,
    year: i64,
}

struct Server {
    client: reqwest::Client,
    records_url: String,
    database: Arc<Mutex<rusqlite::Connection>>,
    router: ToolRouter<Self>,
}

fn books(database: &rusqlite::Connection, count: i64) -> rusqlite::Result<Vec<Book>> {
    let query = "SELECT id, title, author, year FROM books ORDER BY id LIMIT ?1";
    let mut statement = database.prepare_cached(query)?;
    let rows = statement.query_map([count], |row| {
        Ok(Book { id: row.get(0)?, title: row.get(1)?, author: row.get(2)?, year: row.get(3)? })
    })?;
    rows.collect()
}

#[tool_router]
impl Server {
    #[tool(description = "Returns the newest records of the API.")]
    async fn list_records(&self, input: Parameters<Count>) -> Result<Json<Records>, String> {
        let request = self.client.get(&self.records_url).query(&input.0);
        let fetch = async { request.send().await?.error_for_status()?.json().await };
        fetch.await.map(Json).map_err(|error| error.to_string())
    }

    #[tool(description = "Returns the first books of the database.")]
    async fn list_books(&self, input: Parameters<Count>) -> Result<Json<Books>, String> {
        let database = self.database.clone();
        let query = move || {
            let database = database.lock().map_err(|error| error.to_string())?;
            books(&database, input.0.count).map_err(|error| error.to_string())
        };
        let items =
            tokio::task::spawn_blocking(query).await.map_err(|error| error.to_string())??;
        Ok(Json(Books { items }))
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Server {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let mut next = || arguments.next().ok_or("usage: rmcp-work API_URL BOOKS.db [TOOLS.json]");
    let records_url = format!("{}/records", next()?);
    let database = Arc::new(Mutex::new(rusqlite::Connection::open(next()?)?));
    let mut router = Server::tool_router();
    if let Ok(file) = next() {
        let listed: ListToolsResult = serde_json::from_slice(&std::fs::read(file)?)?;
        router = ToolRouter::new();
        for tool in listed.tools {
            router.add_route(ToolRoute::new(tool, Server::list_records));
        }
    }
    let server = Server { client: reqwest::Client::new(), records_url, database, router };
    server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
