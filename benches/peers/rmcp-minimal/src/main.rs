//! What `toolcharter new` writes, on rmcp. Only its build is measured.

use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{ServiceExt, schemars, tool, tool_router};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct GreetInput {
    /// Whom to greet.
    name: String,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct GreetOutput {
    /// The line to say.
    greeting: String,
}

struct Server;

#[tool_router(server_handler)]
impl Server {
    #[tool(description = "Returns a friendly line that addresses a person by name.")]
    async fn greet(&self, Parameters(input): Parameters<GreetInput>) -> Json<GreetOutput> {
        Json(GreetOutput { greeting: format!("Hello, {}!", input.name) })
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
