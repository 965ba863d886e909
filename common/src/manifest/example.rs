//! A call that the spec gives as an example, and what must come of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    pub arguments: Value,
    pub contains: Option<String>,
    pub output: Option<Value>,
    pub refusal: Option<String>,
    /// With these, even none, the call sends nothing to the real API.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(not(feature = "steps"), serde(skip_deserializing))]
    pub requests: Option<Vec<ExpectedRequest>>,
}

/// The request may have more parameters, headers and fields than these.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExpectedRequest {
    pub method: String,
    /// As it is sent, after the API's address.
    pub path: String,
    /// Each parameter's values, decoded.
    pub query: BTreeMap<String, Vec<String>>,
    pub headers: BTreeMap<String, String>,
    pub body: Option<Value>,
    pub answer: CannedAnswer,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CannedAnswer {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}
