//! One method for each tool and resource of the spec.

use crate::failure::Failure;
use crate::files::{LARGEST_FILE, Root};
use crate::index::Index;
use crate::spec::*;
use crate::start;
use crate::store::{FORMAT_VERSION, Store, Tables};
use crate::tools::{self, Workspace};
use serde_json::json;
use std::sync::Arc;
use tokio::sync::Mutex;
use toolcharter_runtime::{
    Completing, Confirmed, Context, Details, ReadContext, Refusal, ResourceContent, StartError,
};

const SESSIONS: &str = "context://sessions/list";
const PRINCIPLES: &str = "context://principles/list";

pub struct Server {
    root: Arc<Root>,
    store: Arc<Store>,
    /// The lock also admits heavy calls one at a time, and the rest wait without a thread.
    index: Arc<Mutex<Index>>,
}

impl Server {
    pub fn new(settings: &Settings) -> Result<Self, StartError> {
        let root = start::open_root(&settings.path)?;
        Ok(Self {
            store: Store::for_folder(root.path()).into(),
            root: root.into(),
            index: Arc::default(),
        })
    }

    async fn in_workspace<T: Send + 'static>(
        &self,
        cx: &Context,
        work: impl FnOnce(Workspace) -> T + Send + 'static,
    ) -> T {
        let (root, mut index) = (self.root.clone(), self.index.clone().lock_owned().await);
        cx.blocking(move |cx| work(Workspace { root: &root, index: &mut index, watcher: cx })).await
    }

    async fn read<T: Send + 'static>(
        &self,
        cx: &Context,
        work: impl FnOnce(Tables) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let store = self.store.clone();
        cx.blocking(move |_| store.read(work)).await
    }

    /// The only way to a write, and it takes the person's yes.
    async fn write<T: Send + 'static>(
        &self,
        cx: &Context,
        _: Confirmed,
        changed: &str,
        work: impl FnOnce(Tables) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let store = self.store.clone();
        let result = cx.blocking(move |_| store.write(work)).await?;
        cx.announcer().resource_changed(changed);
        Ok(result)
    }

    async fn write_session(
        &self,
        cx: &Context,
        yes: Confirmed,
        work: impl FnOnce(Tables) -> Result<Session, Failure> + Send + 'static,
    ) -> Result<Session, Failure> {
        let session = self.write(cx, yes, SESSIONS, work).await?;
        cx.announcer()
            .resource_changed(&SessionStateVariables { name: session.name.clone() }.uri());
        Ok(session)
    }

    /// A broken store must not hide the other resources; reading one of its own says what is wrong.
    async fn session_names(&self, cx: &Context) -> Vec<String> {
        self.read(cx, |tables| tables.session_names()).await.unwrap_or_default()
    }
}

impl Handlers for Server {
    async fn rank_files(
        &self,
        cx: &ReadContext,
        input: RankFilesInput,
    ) -> Result<RankFilesOutput, Refusal<RankFilesCode>> {
        Ok(self.in_workspace(cx, move |workspace| tools::rank_files(workspace, &input)).await?)
    }

    async fn distill(
        &self,
        cx: &ReadContext,
        input: DistillInput,
    ) -> Result<DistillOutput, Refusal<DistillCode>> {
        let store = self.store.clone();
        Ok(self
            .in_workspace(cx, move |workspace| tools::distill(workspace, &store, &input))
            .await?)
    }

    async fn examine(
        &self,
        cx: &ReadContext,
        input: ExamineInput,
    ) -> Result<ExamineOutput, Refusal<ExamineCode>> {
        Ok(self.in_workspace(cx, move |workspace| tools::examine(workspace, &input)).await?)
    }

    async fn chronicle(
        &self,
        cx: &ReadContext,
        input: ChronicleInput,
    ) -> Result<ChronicleOutput, Refusal<ChronicleCode>> {
        Ok(self.in_workspace(cx, move |workspace| tools::chronicle(workspace, &input)).await?)
    }

    async fn create_session(
        &self,
        cx: &Context,
        yes: Confirmed,
        input: CreateSessionInput,
    ) -> Result<Session, Refusal<CreateSessionCode>> {
        let description = input.description.unwrap_or_default();
        let session = self
            .write_session(cx, yes, move |tables| tables.create_session(&input.name, &description))
            .await?;
        cx.announcer().resource_list_changed();
        Ok(session)
    }

    async fn preview_delete_session(
        &self,
        cx: &Context,
        input: DeleteSessionInput,
    ) -> Result<Details, Refusal<DeleteSessionCode>> {
        let session = self.read(cx, move |tables| tables.session(&input.name)).await?;
        Ok(Details::new()
            .line("Description", session.description)
            .line("Created", session.created)
            .list("Pinned files", session.pinned_files))
    }

    async fn delete_session(
        &self,
        cx: &Context,
        yes: Confirmed,
        input: DeleteSessionInput,
    ) -> Result<Session, Refusal<DeleteSessionCode>> {
        let session =
            self.write_session(cx, yes, move |tables| tables.delete_session(&input.name)).await?;
        cx.announcer().resource_list_changed();
        Ok(session)
    }

    async fn list_sessions(
        &self,
        cx: &ReadContext,
        _: ListSessionsInput,
    ) -> Result<ListSessionsOutput, Refusal<ListSessionsCode>> {
        Ok(ListSessionsOutput { sessions: self.read(cx, |tables| tables.sessions()).await? })
    }

    async fn pin_files(
        &self,
        cx: &Context,
        yes: Confirmed,
        input: PinFilesInput,
    ) -> Result<Session, Refusal<PinFilesCode>> {
        let paths = self
            .in_workspace(cx, move |workspace| tools::pinnable(workspace, &input.paths))
            .await?;
        Ok(self.write_session(cx, yes, move |tables| tables.pin(&input.session, &paths)).await?)
    }

    async fn unpin_files(
        &self,
        cx: &Context,
        yes: Confirmed,
        input: UnpinFilesInput,
    ) -> Result<Session, Refusal<UnpinFilesCode>> {
        let paths: Vec<_> = input
            .paths
            .into_iter()
            .map(|path| self.root.normalize(&path).unwrap_or(path))
            .collect();
        Ok(self.write_session(cx, yes, move |tables| tables.unpin(&input.session, &paths)).await?)
    }

    async fn create_principle(
        &self,
        cx: &Context,
        yes: Confirmed,
        input: CreatePrincipleInput,
    ) -> Result<Principle, Refusal<CreatePrincipleCode>> {
        let principle = Principle { name: input.name, text: input.text };
        Ok(self.write(cx, yes, PRINCIPLES, |tables| tables.create_principle(principle)).await?)
    }

    async fn preview_update_principle(
        &self,
        cx: &Context,
        input: UpdatePrincipleInput,
    ) -> Result<Details, Refusal<UpdatePrincipleCode>> {
        let principle = self.read(cx, move |tables| tables.principle(&input.name)).await?;
        Ok(Details::new().line("Former text", principle.text))
    }

    async fn update_principle(
        &self,
        cx: &Context,
        yes: Confirmed,
        input: UpdatePrincipleInput,
    ) -> Result<Principle, Refusal<UpdatePrincipleCode>> {
        let principle = Principle { name: input.name, text: input.text };
        Ok(self.write(cx, yes, PRINCIPLES, |tables| tables.update_principle(principle)).await?)
    }

    async fn preview_delete_principle(
        &self,
        cx: &Context,
        input: DeletePrincipleInput,
    ) -> Result<Details, Refusal<DeletePrincipleCode>> {
        let principle = self.read(cx, move |tables| tables.principle(&input.name)).await?;
        Ok(Details::new().line("Text", principle.text))
    }

    async fn delete_principle(
        &self,
        cx: &Context,
        yes: Confirmed,
        input: DeletePrincipleInput,
    ) -> Result<Principle, Refusal<DeletePrincipleCode>> {
        Ok(self.write(cx, yes, PRINCIPLES, |tables| tables.delete_principle(input.name)).await?)
    }

    async fn list_principles(
        &self,
        cx: &ReadContext,
        _: ListPrinciplesInput,
    ) -> Result<ListPrinciplesOutput, Refusal<ListPrinciplesCode>> {
        Ok(ListPrinciplesOutput { principles: self.read(cx, |tables| tables.principles()).await? })
    }

    async fn read_sessions(
        &self,
        cx: &ReadContext,
    ) -> Result<ResourceContent, Refusal<SessionsCode>> {
        let sessions = self.read(cx, |tables| tables.sessions()).await?;
        Ok(ResourceContent::json(&ListSessionsOutput { sessions })?)
    }

    async fn read_session_state(
        &self,
        cx: &ReadContext,
        input: SessionStateVariables,
    ) -> Result<ResourceContent, Refusal<SessionStateCode>> {
        Ok(ResourceContent::json(&self.read(cx, move |tables| tables.session(&input.name)).await?)?)
    }

    async fn list_session_state_instances(
        &self,
        cx: &Context,
    ) -> Result<Vec<SessionStateVariables>, Refusal<SessionStateCode>> {
        Ok(self
            .session_names(cx)
            .await
            .into_iter()
            .map(|name| SessionStateVariables { name })
            .collect())
    }

    async fn complete_session_state_name(
        &self,
        cx: &Context,
        input: Completing,
    ) -> Result<Vec<String>, Refusal<SessionStateCode>> {
        Ok(self
            .session_names(cx)
            .await
            .into_iter()
            .filter(|name| name.starts_with(&input.value))
            .collect())
    }

    async fn read_principles(
        &self,
        cx: &ReadContext,
    ) -> Result<ResourceContent, Refusal<PrinciplesCode>> {
        let principles = self.read(cx, |tables| tables.principles()).await?;
        Ok(ResourceContent::json(&ListPrinciplesOutput { principles })?)
    }

    async fn read_config(&self, _: &ReadContext) -> Result<ResourceContent, Refusal> {
        Ok(ResourceContent::json(&json!({
            "path": self.root.path().to_string_lossy(),
            "store": self.store.file().map(|file| file.to_string_lossy()),
            "store_format_version": FORMAT_VERSION,
            "tokenizer": crate::distill::TOKENIZER,
            "largest_file_bytes": LARGEST_FILE,
        }))?)
    }
}
