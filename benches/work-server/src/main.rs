//! The benchmark's server for real work. Only `search` has a handler: it shows what a token costs.

use toolcharter_runtime as rt;

rt::include_spec!();

struct Server;

impl spec::Handlers for Server {
    async fn search(
        &self,
        _cx: &rt::ReadContext,
        input: spec::SearchInput,
    ) -> Result<spec::SearchOutput, rt::Refusal> {
        let mode = spec::SearchOutputMode::Fast;
        Ok(spec::SearchOutput { query: input.query, count: input.limit, mode })
    }
}

fn main() -> std::process::ExitCode {
    spec::run(async |_settings| Ok(Server))
}
