//! OAuth, in both of a server's roles: it checks its callers' tokens, and is itself a client of its
//! issuer and of its API. It issues no token.

#[cfg(feature = "oauth")]
mod address;
mod client;
mod fetch;
#[cfg(feature = "oauth")]
mod issuer;
#[cfg(feature = "oauth")]
mod keys;
#[cfg(feature = "oauth")]
mod resource_server;
#[cfg(feature = "oauth")]
mod sign_in;

pub use client::{Client, GrantError, Granted, Parameters, Registration};
#[cfg(feature = "oauth")]
pub use {
    address::PublicUrl,
    client::Flow,
    keys::Unverified,
    resource_server::{Hosting, ResourceServer},
    sign_in::{NO_PAGES, Person, SignIn},
};
