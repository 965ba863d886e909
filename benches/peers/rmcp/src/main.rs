//! The benchmark's server on rmcp, with its macros and a router that is built once.

use axum::serve::ListenerExt;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, ServiceExt, schemars, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, LazyLock};

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Fast,
    Balanced,
    Thorough,
}

#[derive(Deserialize, JsonSchema)]
struct SearchInput {
    /// Words to look for.
    query: String,
    /// Most results to return.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 100))]
    limit: i64,
    /// How hard to look.
    mode: Mode,
    /// Labels that a result must have.
    #[expect(dead_code)]
    tags: Option<Vec<String>>,
}

fn default_limit() -> i64 {
    10
}

#[derive(Serialize, JsonSchema)]
struct SearchOutput {
    /// The words that were looked for.
    query: String,
    /// How many results there are.
    count: i64,
    /// How hard it looked.
    mode: Mode,
}

#[derive(Clone)]
struct Server;

#[tool_router(router = search_router)]
impl Server {
    #[tool(
        title = "Search the index",
        description = "Finds the documents that match a query, and counts them.",
        annotations(read_only_hint = true, open_world_hint = false)
    )]
    async fn search(&self, Parameters(input): Parameters<SearchInput>) -> Json<SearchOutput> {
        Json(SearchOutput { query: input.query, count: input.limit, mode: input.mode })
    }
}

/// Expands to the types and methods that an author would write out.
macro_rules! record_tools {
    ($($name:ident $input:ident $shelf:tt $title:tt,)*) => {
        $(
            #[derive(Debug, Deserialize, JsonSchema)]
            #[expect(dead_code)]
            struct $input {
                /// Identifier of the entry.
                id: String,
                /// Where the entry is stored.
                region: String,
                /// How many earlier versions to include.
                depth: Option<i64>,
                /// Whether to include every field.
                verbose: Option<bool>,
                /// Names of the wanted fields.
                fields: Option<Vec<String>>,
            }
        )*

        #[tool_router(router = record_router)]
        impl Server {$(
            #[tool(
                title = $title,
                description = concat!(
                    "Returns one stored entry of shelf ", $shelf, ", with its fields and history."
                ),
                annotations(read_only_hint = true, open_world_hint = false)
            )]
            async fn $name(&self, Parameters(input): Parameters<$input>) -> String {
                format!("{input:?}")
            }
        )*}
    };
}

record_tools! {
    get_record_1 GetRecord1Input 1 "Get a record from shelf 1",
    get_record_2 GetRecord2Input 2 "Get a record from shelf 2",
    get_record_3 GetRecord3Input 3 "Get a record from shelf 3",
    get_record_4 GetRecord4Input 4 "Get a record from shelf 4",
    get_record_5 GetRecord5Input 5 "Get a record from shelf 5",
    get_record_6 GetRecord6Input 6 "Get a record from shelf 6",
    get_record_7 GetRecord7Input 7 "Get a record from shelf 7",
    get_record_8 GetRecord8Input 8 "Get a record from shelf 8",
    get_record_9 GetRecord9Input 9 "Get a record from shelf 9",
    get_record_10 GetRecord10Input 10 "Get a record from shelf 10",
    get_record_11 GetRecord11Input 11 "Get a record from shelf 11",
    get_record_12 GetRecord12Input 12 "Get a record from shelf 12",
    get_record_13 GetRecord13Input 13 "Get a record from shelf 13",
    get_record_14 GetRecord14Input 14 "Get a record from shelf 14",
    get_record_15 GetRecord15Input 15 "Get a record from shelf 15",
    get_record_16 GetRecord16Input 16 "Get a record from shelf 16",
    get_record_17 GetRecord17Input 17 "Get a record from shelf 17",
    get_record_18 GetRecord18Input 18 "Get a record from shelf 18",
    get_record_19 GetRecord19Input 19 "Get a record from shelf 19",
    get_record_20 GetRecord20Input 20 "Get a record from shelf 20",
    get_record_21 GetRecord21Input 21 "Get a record from shelf 21",
    get_record_22 GetRecord22Input 22 "Get a record from shelf 22",
    get_record_23 GetRecord23Input 23 "Get a record from shelf 23",
    get_record_24 GetRecord24Input 24 "Get a record from shelf 24",
    get_record_25 GetRecord25Input 25 "Get a record from shelf 25",
    get_record_26 GetRecord26Input 26 "Get a record from shelf 26",
    get_record_27 GetRecord27Input 27 "Get a record from shelf 27",
    get_record_28 GetRecord28Input 28 "Get a record from shelf 28",
    get_record_29 GetRecord29Input 29 "Get a record from shelf 29",
    get_record_30 GetRecord30Input 30 "Get a record from shelf 30",
    get_record_31 GetRecord31Input 31 "Get a record from shelf 31",
    get_record_32 GetRecord32Input 32 "Get a record from shelf 32",
    get_record_33 GetRecord33Input 33 "Get a record from shelf 33",
    get_record_34 GetRecord34Input 34 "Get a record from shelf 34",
    get_record_35 GetRecord35Input 35 "Get a record from shelf 35",
    get_record_36 GetRecord36Input 36 "Get a record from shelf 36",
    get_record_37 GetRecord37Input 37 "Get a record from shelf 37",
    get_record_38 GetRecord38Input 38 "Get a record from shelf 38",
    get_record_39 GetRecord39Input 39 "Get a record from shelf 39",
    get_record_40 GetRecord40Input 40 "Get a record from shelf 40",
    get_record_41 GetRecord41Input 41 "Get a record from shelf 41",
    get_record_42 GetRecord42Input 42 "Get a record from shelf 42",
    get_record_43 GetRecord43Input 43 "Get a record from shelf 43",
    get_record_44 GetRecord44Input 44 "Get a record from shelf 44",
    get_record_45 GetRecord45Input 45 "Get a record from shelf 45",
    get_record_46 GetRecord46Input 46 "Get a record from shelf 46",
    get_record_47 GetRecord47Input 47 "Get a record from shelf 47",
    get_record_48 GetRecord48Input 48 "Get a record from shelf 48",
    get_record_49 GetRecord49Input 49 "Get a record from shelf 49",
}

/// Not a field: stateless HTTP makes a handler for each request, and would copy it each time.
static ROUTER: LazyLock<ToolRouter<Server>> =
    LazyLock::new(|| Server::record_router() + Server::search_router());

#[tool_handler(router = ROUTER)]
impl ServerHandler for Server {}

/// Serves stdio, or HTTP on the port that is its argument.
#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Some(port) = std::env::args().nth(1) else {
        Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        return Ok(());
    };
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true);
    let sessions = Arc::new(LocalSessionManager::default());
    let service = StreamableHttpService::new(|| Ok(Server), sessions, config);
    let listener = tokio::net::TcpListener::bind(("127.0.0.1", port.parse()?)).await?;
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?)
}
