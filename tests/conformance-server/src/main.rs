//! The handlers of the conformance suite's fixtures.

toolcharter_runtime::include_spec!();

use spec::*;
use std::time::{Duration, SystemTime};
use tokio::time::sleep;
use toolcharter_runtime::ask::{Field, Form, Roots, Sample};
use toolcharter_runtime::serde_json::json;
use toolcharter_runtime::{
    Confirmed, Content, Context, LogLevel, Message, ReadContext, Refusal, ResourceContent,
};

const STEP: Duration = Duration::from_millis(50);
/// A WAV file of no samples: 8 kHz, mono, 8 bits.
const SILENCE: &[u8] =
    b"RIFF$\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\x08\0data\0\0\0\0";

type Blocks = Result<Vec<Content>, Refusal>;
type Messages = Result<Vec<Message>, Refusal>;

fn main() -> std::process::ExitCode {
    run(async |_settings| Ok(Fixtures))
}

fn say(text: impl Into<String>) -> Blocks {
    Ok(vec![Content::text(text)])
}

fn pixel() -> Content {
    Content::image(include_bytes!("../spec/resources/pixel.png"), "image/png")
}

fn embedded(uri: &str, text: &str) -> Content {
    Content::embedded(uri, ResourceContent::text(text).mime_type("text/plain"))
}

fn text_form(message: &str, field: &str) -> Form {
    Form::new(message).field(field, Field::text())
}

fn greeting() -> Sample {
    Sample::new("Generate a greeting", 50)
}

async fn greet(cx: &ReadContext) -> Blocks {
    let answer = cx.ask("user_name", text_form("What is your name?", "name")).await?;
    say(format!("Hello, {}!", answer.get::<String>("name").unwrap_or_default()))
}

async fn ask_with_state(cx: &ReadContext) -> Blocks {
    let mut is_first_round = false;
    cx.remember("asked", || is_first_round = true);
    cx.ask("confirm", Form::new("Please confirm").field("ok", Field::boolean())).await?;
    say(if is_first_round { "state-lost" } else { "state-ok" })
}

struct Fixtures;

impl Handlers for Fixtures {
    async fn test_simple_text(&self, _: &ReadContext, _: TestSimpleTextInput) -> Blocks {
        say("This is a simple text response for testing.")
    }

    async fn test_image_content(&self, _: &ReadContext, _: TestImageContentInput) -> Blocks {
        Ok(vec![pixel()])
    }

    async fn test_audio_content(&self, _: &ReadContext, _: TestAudioContentInput) -> Blocks {
        Ok(vec![Content::audio(SILENCE, "audio/wav")])
    }

    async fn test_embedded_resource(
        &self,
        _: &ReadContext,
        _: TestEmbeddedResourceInput,
    ) -> Blocks {
        Ok(vec![embedded("test://embedded-resource", "This is an embedded resource content.")])
    }

    async fn test_multiple_content_types(
        &self,
        _: &ReadContext,
        _: TestMultipleContentTypesInput,
    ) -> Blocks {
        let record = ResourceContent::json(&json!({ "test": "data", "value": 123 }))?;
        Ok(vec![
            Content::text("Multiple content types test:"),
            pixel(),
            Content::embedded("test://mixed-content-resource", record),
        ])
    }

    async fn test_error_handling(
        &self,
        _: &ReadContext,
        _: TestErrorHandlingInput,
    ) -> Result<Vec<Content>, Refusal<TestErrorHandlingCode>> {
        Err(TestErrorHandlingCode::IntendedFailure.into())
    }

    async fn test_tool_with_logging(
        &self,
        cx: &ReadContext,
        _: TestToolWithLoggingInput,
    ) -> Blocks {
        for step in ["Tool execution started", "Tool processing data", "Tool execution completed"] {
            cx.log(LogLevel::Info, step);
            sleep(STEP).await;
        }
        say("Logged.")
    }

    async fn test_logging_tool(&self, cx: &ReadContext, _: TestLoggingToolInput) -> Blocks {
        cx.log(LogLevel::Error, "One message.");
        say("Logged.")
    }

    async fn test_tool_with_progress(
        &self,
        cx: &ReadContext,
        _: TestToolWithProgressInput,
    ) -> Blocks {
        for done in [0.0, 50.0, 100.0] {
            cx.progress(done, Some(100.0), None);
            sleep(STEP).await;
        }
        say("Reported.")
    }

    async fn test_sampling(&self, cx: &ReadContext, input: TestSamplingInput) -> Blocks {
        say(format!(
            "LLM response: {}",
            cx.ask("reply", Sample::new(input.prompt, 100)).await?.text
        ))
    }

    async fn test_elicitation(&self, cx: &ReadContext, input: TestElicitationInput) -> Blocks {
        let form =
            Form::new(input.message).field("username", Field::text()).field("email", Field::text());
        say(format!("User response: {:?}", cx.ask("person", form).await?))
    }

    async fn test_elicitation_sep1034_defaults(
        &self,
        cx: &ReadContext,
        _: TestElicitationSep1034DefaultsInput,
    ) -> Blocks {
        let form = Form::new("Check these defaults.")
            .field("name", Field::text().default("John Doe"))
            .field("age", Field::integer().default(30))
            .field("score", Field::number().default(95.5))
            .field("status", Field::choice(&["active", "inactive", "pending"]).default("active"))
            .field("verified", Field::boolean().default(true));
        say(format!("Elicitation completed: {:?}", cx.ask("defaults", form).await?))
    }

    async fn test_elicitation_sep1330_enums(
        &self,
        cx: &ReadContext,
        _: TestElicitationSep1330EnumsInput,
    ) -> Blocks {
        let plain = ["option1", "option2", "option3"];
        let titled = [("value1", "First"), ("value2", "Second"), ("value3", "Third")];
        let named =
            Field::choice(&["opt1", "opt2", "opt3"]).keyword("enumNames", ["One", "Two", "Three"]);
        let form = Form::new("Choose.")
            .field("untitledSingle", Field::choice(&plain))
            .field("titledSingle", Field::titled_choice(&titled))
            .field("legacyEnum", named)
            .field("untitledMulti", Field::choices(&plain))
            .field("titledMulti", Field::titled_choices(&titled));
        say(format!("Elicitation completed: {:?}", cx.ask("choices", form).await?))
    }

    async fn test_missing_capability(
        &self,
        cx: &ReadContext,
        _: TestMissingCapabilityInput,
    ) -> Blocks {
        say(cx.ask("greeting", greeting()).await?.text)
    }

    async fn test_streaming_elicitation(
        &self,
        cx: &ReadContext,
        _: TestStreamingElicitationInput,
    ) -> Blocks {
        cx.progress(1.0, None, Some("Asking."));
        greet(cx).await
    }

    async fn test_input_required_result_elicitation(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultElicitationInput,
    ) -> Blocks {
        greet(cx).await
    }

    async fn test_input_required_result_sampling(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultSamplingInput,
    ) -> Blocks {
        say(cx
            .ask("capital_question", Sample::new("What is the capital of France?", 100))
            .await?
            .text)
    }

    async fn test_input_required_result_list_roots(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultListRootsInput,
    ) -> Blocks {
        say(format!("{:?}", cx.ask("client_roots", Roots).await?))
    }

    async fn test_input_required_result_request_state(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultRequestStateInput,
    ) -> Blocks {
        ask_with_state(cx).await
    }

    async fn test_input_required_result_tampered_state(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultTamperedStateInput,
    ) -> Blocks {
        ask_with_state(cx).await
    }

    async fn test_input_required_result_multiple_inputs(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultMultipleInputsInput,
    ) -> Blocks {
        let began = cx.remember("began", SystemTime::now);
        let name = cx.ask("user_name", text_form("What is your name?", "name"));
        let (greeting, roots) = (cx.ask("greeting", greeting()), cx.ask("client_roots", Roots));
        say(format!("{:?}", (name.await?, greeting.await?, roots.await?, began)))
    }

    async fn test_input_required_result_multi_round(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultMultiRoundInput,
    ) -> Blocks {
        let began = cx.remember("began", SystemTime::now);
        let name = cx.ask("step1", text_form("Step 1: What is your name?", "name")).await?;
        let color =
            cx.ask("step2", text_form("Step 2: What is your favorite color?", "color")).await?;
        say(format!("{:?}", (name, color, began)))
    }

    async fn test_input_required_result_capabilities(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultCapabilitiesInput,
    ) -> Blocks {
        match cx.can_ask(&greeting()) {
            true => say(cx.ask("greeting", greeting()).await?.text),
            false => greet(cx).await,
        }
    }

    async fn test_custom_headers(&self, _: &ReadContext, input: TestCustomHeadersInput) -> Blocks {
        say(input.region)
    }

    async fn json_schema_2020_12_tool(
        &self,
        _: &ReadContext,
        input: JsonSchema2020_12ToolInput,
    ) -> Blocks {
        say(format!("{input:?}"))
    }

    async fn greet(&self, _: &ReadContext, input: GreetInput) -> Blocks {
        say(format!("Hello, {}!", input.name))
    }

    async fn slow_compute(&self, cx: &ReadContext, input: SlowComputeInput) -> Blocks {
        for second in 0..input.seconds {
            cx.progress(second as f64, Some(input.seconds as f64), Some("Waiting"));
            sleep(Duration::from_secs(1)).await;
        }
        say(format!("{} is done.", input.label))
    }

    async fn failing_job(
        &self,
        _: &ReadContext,
        _: FailingJobInput,
    ) -> Result<Vec<Content>, Refusal<FailingJobCode>> {
        Err(FailingJobCode::IntendedFailure.into())
    }

    async fn protocol_error_job(&self, _: &ReadContext, _: ProtocolErrorJobInput) -> Blocks {
        panic!("the suite asks for a crash")
    }

    async fn confirm_delete(&self, _: &Context, _: Confirmed, input: ConfirmDeleteInput) -> Blocks {
        say(format!("Deleted {}.", input.filename))
    }

    async fn multi_input(&self, cx: &ReadContext, _: MultiInputInput) -> Blocks {
        let first = cx.ask("first", text_form("What is your first name?", "name"));
        let last = cx.ask("last", text_form("What is your last name?", "name"));
        let names = [first.await?, last.await?].map(|answer| answer.get::<String>("name"));
        say(names.map(Option::unwrap_or_default).join(" "))
    }

    async fn test_tool_with_task(&self, cx: &ReadContext, _: TestToolWithTaskInput) -> Blocks {
        let answer = cx.ask("user_name", text_form("What is your name?", "name")).await?;
        cx.become_task().await;
        say(format!("Hello, {}!", answer.get::<String>("name").unwrap_or_default()))
    }

    async fn read_data(
        &self,
        _: &ReadContext,
        DataVariables { id }: DataVariables,
    ) -> Result<ResourceContent, Refusal> {
        Ok(ResourceContent::json(
            &json!({ "id": id, "templateTest": true, "data": format!("Data for ID: {id}") }),
        )?)
    }

    async fn prompt_test_prompt_with_embedded_resource(
        &self,
        _: &ReadContext,
        input: TestPromptWithEmbeddedResourceArguments,
    ) -> Messages {
        let resource = embedded(&input.resource_uri, "Embedded resource content for testing.");
        Ok([resource, Content::text("Please process the embedded resource above.")]
            .map(Message::user)
            .into())
    }

    async fn prompt_test_prompt_with_image(
        &self,
        _: &ReadContext,
        _: TestPromptWithImageArguments,
    ) -> Messages {
        Ok([pixel(), Content::text("Please analyze the image above.")].map(Message::user).into())
    }

    async fn prompt_test_input_required_result_prompt(
        &self,
        cx: &ReadContext,
        _: TestInputRequiredResultPromptArguments,
    ) -> Messages {
        let answer = cx
            .ask("user_context", text_form("What context should the prompt use?", "context"))
            .await?;
        Ok(vec![Message::user(Content::text(answer.get::<String>("context").unwrap_or_default()))])
    }
}
