//! The runtime, through the real binary.

#![cfg(target_os = "linux")]

mod api;
mod commands;
mod confirmation;
mod connections;
mod faults;
mod http;
mod in_process;
mod memory;
mod protocol;
mod secrets;
mod served;
mod stopping;
mod support;
mod waiting_writes;
mod watched;
