//! The runtime, through the real binary.

#![cfg(target_os = "linux")]

mod answers;
mod api;
mod apps;
mod audit;
mod commands;
mod confirmation;
mod connections;
mod examples;
mod faults;
mod formats;
mod http;
mod in_process;
mod interleaving;
mod login;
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
mod tasks;
mod team;
mod telemetry;
mod tool_limits;
mod unanswered_forms;
mod variables;
mod waiting_writes;
mod watched;
