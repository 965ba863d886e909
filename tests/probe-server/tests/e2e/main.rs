//! The runtime, through the real binary.

#![cfg(target_os = "linux")]

mod answers;
mod api;
mod commands;
mod confirmation;
mod connections;
mod faults;
mod http;
mod in_process;
mod interleaving;
mod memory;
mod pages;
mod previews;
mod programs;
mod protocol;
mod question_text;
mod requests;
mod secrets;
mod served;
mod sql;
mod steps;
mod stopping;
mod support;
mod unanswered_forms;
mod variables;
mod waiting_writes;
mod watched;
