//! Handlers that exercise the runtime.

toolcharter_runtime::include_spec!(pub mod spec);

use spec::*;
use std::sync::Mutex;
use std::time::Duration;
use toolcharter_runtime::api::Method;
use toolcharter_runtime::ask::{Field, Form};
use toolcharter_runtime::serde_json::Value;
use toolcharter_runtime::{
    Completing, Confirmed, Content, Context, LogLevel, ReadContext, Refusal, ResourceContent,
};

#[derive(Default)]
pub struct Probe {
    notes: Mutex<Vec<String>>,
}

impl Probe {
    fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap().clone()
    }
}

fn not_shouted(text: &str) -> Result<(), Refusal> {
    if text.ends_with('!') { Err(Refusal::needs("text", "must be calm")) } else { Ok(()) }
}

impl Handlers for Probe {
    async fn list_notes(
        &self,
        _: &ReadContext,
        _: ListNotesInput,
    ) -> Result<ListNotesOutput, Refusal> {
        Ok(self.notes())
    }

    async fn add_note(
        &self,
        cx: &Context,
        _: Confirmed,
        input: AddNoteInput,
    ) -> Result<Vec<Content>, Refusal> {
        cx.progress(0.0, None, None);
        tokio::time::sleep(Duration::from_millis(input.pause)).await;
        self.notes.lock().unwrap().push(input.text.clone());
        cx.announcer().resource_changed(&NoteVariables { text: input.text }.uri());
        Ok(vec![Content::text("Added.")])
    }

    async fn echo(&self, _: &ReadContext, input: EchoInput) -> Result<EchoOutput, Refusal> {
        let EchoInput { count, on, tags, due } = input;
        Ok(EchoOutput { count, on, tags, due })
    }

    async fn misbehave(
        &self,
        cx: &ReadContext,
        input: MisbehaveInput,
    ) -> Result<MisbehaveOutput, Refusal> {
        let (pause, mut text) = (Duration::from_millis(input.size), String::from("done"));
        match input.how {
            MisbehaveInputHow::Panic => panic!("{}", input.text),
            MisbehaveInputHow::Error => return Err(std::io::Error::other(input.text).into()),
            MisbehaveInputHow::Print => println!("{}", input.text),
            MisbehaveInputHow::Sleep => tokio::time::sleep(pause).await,
            MisbehaveInputHow::Wait => {
                cx.progress(0.0, None, None);
                cx.cancelled().await;
            }
            MisbehaveInputHow::Block => {
                cx.progress(0.0, None, None);
                std::thread::sleep(pause);
            }
            MisbehaveInputHow::BreakSchema => text.clear(),
            MisbehaveInputHow::Flood => {
                tokio::task::yield_now().await;
                text = "x".repeat(input.size as usize);
            }
            MisbehaveInputHow::Report => {
                [1.0, 1.0, 2.0]
                    .into_iter()
                    .for_each(|done| cx.progress(done, Some(2.0), Some("step")));
                cx.log(LogLevel::Debug, "fine print");
                cx.log(LogLevel::Warning, "careful");
            }
        }
        Ok(MisbehaveOutput { text })
    }

    async fn interview(
        &self,
        cx: &ReadContext,
        _: InterviewInput,
    ) -> Result<Vec<Content>, Refusal> {
        let form = Form::new("Who are you?")
            .field("name", Field::titled_choice(&[("a", "A"), ("b", "B")]));
        let name = if cx.can_ask(&form) { cx.ask("who", form).await?.get("name") } else { None };
        let name: String = name.unwrap_or("nobody".into());
        Ok(vec![
            Content::text(name),
            Content::audio(b"RIFF", "audio/wav"),
            Content::link("notes://by-text/a", "a"),
        ])
    }

    async fn copy_hook(
        &self,
        cx: &Context,
        confirmed: Confirmed,
        input: CopyHookInput,
    ) -> Result<Vec<Content>, Refusal> {
        let hook: Value = cx.api().get(["hooks", &input.id]).send().await?.json()?;
        let created =
            cx.api().request(Method::Post, ["hooks"], &confirmed).form(&hook).send().await?;
        Ok(vec![Content::text(created.status().to_string())])
    }

    async fn read_note(
        &self,
        _: &ReadContext,
        input: NoteVariables,
    ) -> Result<ResourceContent, Refusal<NoteCode>> {
        let note = self.notes().into_iter().find(|note| *note == input.text);
        Ok(ResourceContent::text(note.ok_or(NoteCode::NoSuchNote)?))
    }

    async fn list_note_instances(
        &self,
        _: &Context,
    ) -> Result<Vec<NoteVariables>, Refusal<NoteCode>> {
        Ok(self.notes().into_iter().map(|text| NoteVariables { text }).collect())
    }

    async fn complete_note_text(
        &self,
        _: &Context,
        input: Completing,
    ) -> Result<Vec<String>, Refusal<NoteCode>> {
        not_shouted(&input.value)?;
        if input.value == "?" {
            return Err(NoteCode::NoSuchNote.into());
        }
        if input.value == "*" {
            return Ok(vec![String::new(); 100_000]);
        }
        Ok(self.notes().into_iter().filter(|note| note.starts_with(&input.value)).collect())
    }
}
