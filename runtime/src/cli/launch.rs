//! Starts the server once a command needs it, so that the others work without its settings.

use super::{MakeHandlers, Watch};
use crate::call::Fault;
use crate::redact::Redactor;
use crate::server::{Blueprint, Server};
use crate::util::StartError;
use std::task::Poll;

pub struct Launcher<'a> {
    pub blueprint: Blueprint,
    pub make_handlers: MakeHandlers<'a>,
    pub watch: Option<Watch>,
}

impl Launcher<'_> {
    pub async fn launch(self) -> Result<Server, StartError> {
        Launcher { watch: None, ..self }.launch_and_watch().await
    }

    pub async fn launch_and_watch(self) -> Result<Server, StartError> {
        let settings = self.blueprint.resolve_settings()?;
        let mut starting = (self.make_handlers)(settings.all.clone());
        // No client has sent anything yet, so a panic's message quotes no argument.
        let started =
            std::future::poll_fn(|cx| match Fault::catching(|| starting.as_mut().poll(cx)) {
                Ok(progress) => progress.map_err(|error| Fault::of_error(&*error)),
                Err(fault) => Poll::Ready(Err(fault)),
            });
        let handlers = started.await.map_err(|mut fault| {
            fault.redact(&Redactor::default().with(&settings.secrets));
            fault
        })?;
        let (server, reloader) = self.blueprint.assemble(settings, handlers)?;
        if let Some(watch) = self.watch {
            watch(reloader)?;
        }
        Ok(server)
    }
}
