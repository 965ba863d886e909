//! A server with one handler of each kind.

mod card;
mod catalog;
mod questions;

use api::CheckShelvesInputEnding as Ending;
use api::{Book, BookCode, BookState, BookVariables, DiscussCode, FindBooksCode, LendBookCode};
use std::path::PathBuf;
use std::sync::Mutex;
use toolcharter_runtime::{
    self as rt, Completing, Confirmed, Content, Context, LogLevel, Map, Message, ProblemCode,
    ReadContext, Refusal, ResourceContent, Secret, StartError,
};

rt::include_spec!(pub mod api);

const BOOKS: [&str; 2] = ["dune", "emma"];

pub struct Library {
    settings: api::Settings,
    on_loan: Mutex<Vec<String>>,
}

impl Library {
    pub fn open(settings: api::Settings) -> Result<Self, StartError> {
        if settings.rows < 0 {
            return Err("a shelf cannot have fewer than no rows".into());
        }
        Ok(Self { settings, on_loan: Mutex::default() })
    }

    fn book<C: ProblemCode>(&self, id: &str, missing: C) -> Result<Book, Refusal<C>> {
        if !BOOKS.contains(&id) {
            return Err(Refusal::new(missing));
        }
        let is_on_loan = self.on_loan.lock().unwrap().iter().any(|lent| lent == id);
        let state = if is_on_loan { BookState::OnLoan } else { BookState::Here };
        Ok(Book { id: id.into(), state, sequel: None, extra: Map::new() })
    }
}

fn at_least_one(rows: u64) -> Result<u64, Refusal> {
    if rows == 0 {
        return Err(Refusal::needs("rows", "must be at least 1.").with("Rows count from 1."));
    }
    Ok(rows)
}

fn ids_starting_with(typed: &str) -> Vec<String> {
    BOOKS.into_iter().filter(|id| id.starts_with(typed)).map(String::from).collect()
}

impl api::Handlers for Library {
    async fn find_books(
        &self,
        _: &ReadContext,
        input: api::FindBooksInput,
    ) -> Result<api::FindBooksOutput, Refusal<FindBooksCode>> {
        let rows = at_least_one(input.rows)?;
        if rows > u64::try_from(self.settings.rows)? {
            return Err(
                FindBooksCode::TooManyRows.with(format!("There are {}.", self.settings.rows))
            );
        }
        let ids = BOOKS.into_iter().take(usize::try_from(rows)?);
        ids.map(|id| self.book(id, FindBooksCode::TooManyRows)).collect()
    }

    async fn describe_card(
        &self,
        _: &ReadContext,
        input: api::DescribeCardInput,
    ) -> Result<api::DescribeCardOutput, Refusal> {
        Ok(card::describe(input))
    }

    async fn show_settings(
        &self,
        _: &ReadContext,
        api::ShowSettingsInput {}: api::ShowSettingsInput,
    ) -> Result<api::ShowSettingsOutput, Refusal> {
        let settings = self.settings.clone();
        let key: Secret = settings.api_key;
        let ledger: Option<PathBuf> = settings.audit_log;
        let verbose: bool = settings.verbose;
        Ok(Map::from([
            ("api_url".into(), settings.api_url),
            ("key_length".into(), key.expose().len().to_string()),
            ("rows".into(), settings.rows.to_string()),
            ("verbose".into(), verbose.to_string()),
            ("audit_log".into(), ledger.unwrap_or_default().display().to_string()),
            ("public_url".into(), settings.public_url),
            ("oauth_issuer".into(), settings.oauth_issuer.unwrap_or_default()),
            ("state".into(), rt::state_folder("library")?.display().to_string()),
        ]))
    }

    async fn show_cover(
        &self,
        _: &ReadContext,
        _: api::ShowCoverInput,
    ) -> Result<Vec<Content>, Refusal> {
        Ok(vec![
            Content::text("The cover:"),
            Content::image(b"png", "image/png"),
            Content::audio(b"wav", "audio/wav"),
            Content::link("library://news", "News"),
            Content::embedded("library://blurb", ResourceContent::text("Sand.")),
        ])
    }

    async fn ask_reader(
        &self,
        cx: &ReadContext,
        input: api::AskReaderInput,
    ) -> Result<Vec<Content>, Refusal> {
        let answer = match input.about {
            api::AskReaderInputAbout::Form => questions::form(cx).await?,
            api::AskReaderInputAbout::Sample => questions::sample(cx).await?,
            api::AskReaderInputAbout::Roots => questions::roots(cx).await,
        };
        Ok(vec![answer.into()])
    }

    async fn check_shelves(
        &self,
        cx: &ReadContext,
        input: api::CheckShelvesInput,
    ) -> Result<Vec<Content>, Refusal> {
        let text = match input.ending {
            Ending::Report => {
                println!("this line goes to stderr");
                cx.progress(1.0, Some(2.0), Some("Half."));
                cx.log(LogLevel::Debug, "A speck.");
                cx.log(LogLevel::Warning, "Dust.");
                format!("cancelled: {}", cx.blocking(|cx: &Context| cx.is_cancelled()).await)
            }
            Ending::Wait => {
                cx.progress(0.0, None, None);
                cx.cancelled().await;
                "too late".into()
            }
            Ending::Error => "private".parse::<u8>()?.to_string(),
            Ending::Internal => return Err(Refusal::internal()),
            Ending::Unwritten => return Err(Refusal::not_implemented()),
            Ending::Panic => panic!("private"),
            Ending::Large => "x".repeat(40_000),
        };
        Ok(vec![text.into()])
    }

    async fn preview_lend_book(
        &self,
        _: &ReadContext,
        _: api::PreviewLendBookInput,
    ) -> Result<Vec<Content>, Refusal> {
        Ok(vec!["The author's own preview.".into()])
    }

    async fn lend_book(
        &self,
        cx: &Context,
        _: Confirmed,
        input: api::LendBookInput,
    ) -> Result<api::LendBookOutput, Refusal<LendBookCode>> {
        let api::LendBookInput { id, loan_days: _, pin: _ } = input;
        if !BOOKS.contains(&id.as_str()) {
            return Err(LendBookCode::NoBook.into());
        }
        self.on_loan.lock().unwrap().push(id.clone());
        cx.announcer().resource_changed(&BookVariables { id: id.clone(), format: None }.uri());
        self.book(&id, LendBookCode::NoBook)
    }

    async fn mark_seen(
        &self,
        cx: &Context,
        _: Confirmed,
        _: api::MarkSeenInput,
    ) -> Result<api::MarkSeenOutput, Refusal> {
        cx.announcer().resource_list_changed();
        Ok(api::ResultType { done: true })
    }

    async fn sync_book(
        &self,
        cx: &Context,
        confirmed: Confirmed,
        input: api::SyncBookInput,
    ) -> Result<Vec<Content>, Refusal<api::SyncBookCode>> {
        Ok(vec![catalog::sync(cx, &confirmed, &input.id).await?.into()])
    }

    async fn read_book(
        &self,
        _: &ReadContext,
        input: BookVariables,
    ) -> Result<ResourceContent, Refusal<BookCode>> {
        let book = self.book(&input.id, BookCode::NoBook)?;
        Ok(match input.format.as_deref() {
            Some("text") => ResourceContent::text(book.state.as_str()),
            Some("bytes") => ResourceContent::bytes(book.id).mime_type("application/x-book"),
            _ => ResourceContent::json(&book)?,
        })
    }

    async fn list_book_instances(
        &self,
        _: &Context,
    ) -> Result<Vec<BookVariables>, Refusal<BookCode>> {
        Ok(BOOKS.map(|id| BookVariables { id: id.into(), format: None }).into())
    }

    async fn complete_book_id(
        &self,
        _: &Context,
        input: Completing,
    ) -> Result<Vec<String>, Refusal<BookCode>> {
        Ok(ids_starting_with(&input.value))
    }

    async fn read_news(&self, _: &ReadContext) -> Result<ResourceContent, Refusal> {
        Ok(ResourceContent::text("Closed on Monday."))
    }

    async fn prompt_discuss(
        &self,
        _: &ReadContext,
        input: api::DiscussArguments,
    ) -> Result<Vec<Message>, Refusal<DiscussCode>> {
        let book = self.book(&input.id, DiscussCode::NoBook)?;
        let tone = input.tone.unwrap_or_else(|| "calm".into());
        Ok(vec![
            Message::user(format!("Discuss {} in a {tone} tone.", book.id)),
            Message::assistant(Content::text("Gladly.")),
        ])
    }

    async fn complete_discuss_id(
        &self,
        _: &Context,
        input: Completing,
    ) -> Result<Vec<String>, Refusal<DiscussCode>> {
        let mut ids = ids_starting_with(&input.value);
        ids.extend(input.others.into_values());
        Ok(ids)
    }
}
