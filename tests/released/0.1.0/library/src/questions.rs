//! Every question that a handler can ask.

use toolcharter_runtime::ask::{
    AskError, Field, Form, FormAnswer, Question, Root, Roots, Sample, Sampled,
};
use toolcharter_runtime::serde_json::Value;
use toolcharter_runtime::{ReadContext, Refusal};

fn preferences() -> Form {
    Form::new("What do you read?")
        .field("name", Field::text().title("Name").description("Your name."))
        .field("age", Field::integer().keyword("minimum", 0).optional())
        .field("budget", Field::number().default(9.5))
        .field("member", Field::boolean().optional())
        .field("genre", Field::choice(&["crime", "verse"]).optional())
        .field("size", Field::titled_choice(&[("s", "Small")]).optional())
        .field("days", Field::choices(&["mon", "tue"]).optional())
        .field("rooms", Field::titled_choices(&[("a", "Attic")]).optional())
}

fn can_ask(cx: &ReadContext, question: &impl Question) -> bool {
    cx.can_ask(question)
}

pub async fn form(cx: &ReadContext) -> Result<String, Refusal> {
    let form = preferences();
    if !can_ask(cx, &form) {
        return Ok("no forms".into());
    }
    let mut is_first_round = false;
    let ticket: u8 = cx.remember("ticket", || {
        is_first_round = true;
        7
    });
    let answer: FormAnswer = cx.ask("preferences", form).await?;
    let name: Option<String> = answer.get("name");
    Ok(match answer {
        FormAnswer::Accepted(values) => {
            let budget: &Value = &values["budget"];
            format!("{name:?} {budget} ticket {ticket} first round {is_first_round}")
        }
        FormAnswer::Declined => "declined".into(),
        FormAnswer::Cancelled => "cancelled".into(),
        _ => "something else".into(),
    })
}

pub async fn sample(cx: &ReadContext) -> Result<String, Refusal> {
    let question = Sample::new("Name a book.", 20).system("Be brief.");
    let Sampled { text, model, .. } = cx.ask("sample", question).await?;
    Ok(format!("{model}: {text}"))
}

pub async fn roots(cx: &ReadContext) -> String {
    let answer: Result<Vec<Root>, AskError> = cx.ask("roots", Roots).await;
    match answer {
        Ok(roots) => roots.iter().map(|root| format!("{} {:?}", root.uri, root.name)).collect(),
        Err(error) => format!("unsupported: {}", error.is_unsupported()),
    }
}
