//! A second server, for the tests that need the default limits.

#[allow(dead_code, reason = "a server uses only some of what is generated")]
mod spec {
    include!(concat!(env!("OUT_DIR"), "/relay/server.rs"));
}

use spec::*;
use toolcharter_runtime::api::Method;
use toolcharter_runtime::ask::Form;
use toolcharter_runtime::{
    Confirmed, Content, Context, LogLevel, ReadContext, Refusal, ResourceContent, Secret,
    join_within,
};

struct Relay {
    key: Secret,
}

impl Handlers for Relay {
    async fn count_rows(
        &self,
        _: &ReadContext,
        input: CountRowsInput,
    ) -> Result<Vec<Content>, Refusal> {
        Ok(vec![Content::text(input.rows.len().to_string())])
    }

    async fn describe_caller(
        &self,
        cx: &ReadContext,
        _: DescribeCallerInput,
    ) -> Result<Vec<Content>, Refusal> {
        let (caller, own_key) = (cx.caller(), cx.caller_setting("own_key"));
        let known = toolcharter_runtime::serde_json::json!({
            "name": caller.name(),
            "is_local": caller.is_local(),
            "may_write": caller.has_permission("write"),
            "email": caller.claim("email"),
            "own_key": own_key.as_ref().map(Secret::expose),
            "own_key_length": own_key.as_ref().map(|key| key.expose().len()),
            "has_api_key": cx.caller_setting("api_key").is_some(),
        });
        Ok(vec![Content::text(known.to_string())])
    }

    async fn leak_key(
        &self,
        cx: &ReadContext,
        input: LeakKeyInput,
    ) -> Result<Vec<Content>, Refusal> {
        let key = self.key.expose();
        cx.progress(1.0, None, Some(key));
        cx.log(LogLevel::Error, key);
        match input.through {
            LeakKeyInputThrough::Content => Ok(vec![
                Content::text(key),
                Content::link(format!("https://example.com/?key={key}"), key),
                Content::embedded("relay://report", ResourceContent::text(key)),
            ]),
            LeakKeyInputThrough::Image => Ok(vec![Content::image(key, "image/png")]),
            LeakKeyInputThrough::Refusal => {
                Err(Refusal::needs("through", format!("must not be {key}")))
            }
            LeakKeyInputThrough::Question => {
                cx.ask("key", Form::new(key)).await?;
                Ok(Vec::new())
            }
        }
    }

    async fn search_rows_by_hand(
        &self,
        cx: &Context,
        confirmed: Confirmed,
        _: SearchRowsByHandInput,
    ) -> Result<Vec<Content>, Refusal> {
        let found = cx.api().request(Method::Post, ["search"], &confirmed).send().await?;
        Ok(vec![Content::text(found.status().to_string())])
    }

    async fn read_file(
        &self,
        _: &ReadContext,
        input: FileVariables,
    ) -> Result<ResourceContent, Refusal> {
        Ok(ResourceContent::text(std::fs::read_to_string(join_within("files", &input.name)?)?))
    }
}

fn main() -> std::process::ExitCode {
    spec::run(async |settings| Ok(Relay { key: settings.api_key }))
}
