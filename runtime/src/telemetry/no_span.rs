//! What stands for a span in a server that is built without telemetry.

#[derive(Clone)]
pub struct Span;

impl Span {
    pub const NONE: Self = Self;

    pub fn set_revision(&self, _name: &'static str) {}

    pub fn set_tool(&self, _name: &str) {}

    pub fn set_prompt(&self, _name: &str) {}

    pub fn set_outcome(&self, _outcome: &'static str, _code: Option<&str>) {}

    pub fn fail_as_a_tool(&self) {}

    pub fn fail(&self, _rpc_code: i32) {}

    pub fn end(&self) {}
}
