//! The reference server, as a real binary on stdio.

mod confinement;
mod distill;
mod harness;
mod history;
mod ignore_files;
mod ranking;
mod sdk_client;
mod store;
