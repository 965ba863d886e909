//! Names for the methods and types that releases after the first add.
//!
//! They are handed out once everything that the first release generated has its name, so that a
//! new `preview_delete` never renames the method of an author's tool `preview_delete`.

use super::Shapes;
use super::names::Namer;

pub struct LaterNames {
    methods: Namer,
    types: Namer,
}

impl LaterNames {
    /// `shapes` must be complete, which is why this takes no mapper.
    pub fn after(shapes: &Shapes) -> Self {
        let mut names = Self { methods: Namer::default(), types: Namer::default() };
        for method in &shapes.methods {
            names.methods.claim(method.name.clone());
            if let Some(codes) = &method.codes {
                names.types.claim_if_free(&codes.name);
            }
        }
        for named in &shapes.types {
            names.types.claim_if_free(&named.name);
        }
        names
    }

    /// `wanted`, with a number if it is taken.
    pub fn method(&mut self, wanted: &str) -> String {
        self.methods.claim(wanted.into())
    }

    /// `wanted`, with a suffix if it is taken.
    #[cfg_attr(not(test), expect(dead_code, reason = "no release has added a type yet"))]
    pub fn rust_type(&mut self, wanted: &str) -> String {
        self.types.claim_type(wanted.into())
    }
}
