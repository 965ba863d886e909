//! The runtime, through the real binary.

#![cfg(target_os = "linux")]

mod api;
mod commands;
mod confirmation;
mod faults;
mod http;
mod in_process;
mod protocol;
mod support;
