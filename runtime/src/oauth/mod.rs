//! OAuth, in both of a server's roles: it checks its callers' tokens, and is itself a client of its
//! issuer and of its API. It issues no token.

mod address;
mod fetch;
mod issuer;
mod keys;
mod public_url;
mod resource_server;

pub use keys::Unverified;
pub use resource_server::{Hosting, ResourceServer};
