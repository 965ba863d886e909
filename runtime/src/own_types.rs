//! Tries arguments on the types of `rust.formats` and `rust.types`, which may refuse what the schema
//! allows. The gate does so with its other checks, before a person is asked.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;
use std::panic::{AssertUnwindSafe, catch_unwind};
use toolcharter_common::schema::{Format, Id, Position, Problem, Schemas};

/// [`try_reading`] for one type.
pub type Reader = fn(&Value) -> Result<(), Misfit>;

/// The types of a generated module that are, or hold, the author's own.
#[derive(Clone, Copy)]
pub struct OwnTypes {
    /// By the name of the tool.
    pub inputs: &'static [(&'static str, Reader)],
    /// By the name of the format.
    pub formats: &'static [(&'static str, Reader)],
}

impl OwnTypes {
    pub(crate) const NONE: Self = Self { inputs: &[], formats: &[] };

    pub(crate) fn input_of(self, tool: &str) -> Option<InputType> {
        Some(InputType { read: reader_named(self.inputs, tool)?, formats: self.formats })
    }
}

fn reader_named(readers: &[(&str, Reader)], name: &str) -> Option<Reader> {
    readers.iter().find(|(own, _)| *own == name).map(|(_, reader)| *reader)
}

/// Where a type refused a value. Its message is not kept, since that may quote the value.
#[derive(Default)]
pub struct Misfit(Vec<Segment>);

/// Reads `value` as a `T`, and drops it.
pub fn try_reading<T: DeserializeOwned>(value: &Value) -> Result<(), Misfit> {
    let read = || match serde_path_to_error::deserialize::<_, T>(value) {
        Ok(_) => Ok(()),
        Err(error) => Err(Misfit(error.path().iter().cloned().collect())),
    };
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Misfit::default()))
}

/// The type of one tool's arguments.
pub struct InputType {
    read: Reader,
    formats: &'static [(&'static str, Reader)],
}

impl InputType {
    /// `arguments` have passed the schema `input`, and have their defaults.
    pub fn check(
        &self,
        schemas: &Schemas,
        input: Id,
        arguments: &Value,
    ) -> Result<(), Vec<Problem>> {
        (self.read)(arguments).map_err(|Misfit(path)| {
            vec![self.problem_at(&path, &Position::root(schemas, input), arguments)]
        })
    }

    fn problem_at(&self, path: &[Segment], position: &Position, value: &Value) -> Problem {
        match path {
            [Segment::Map { key }, rest @ ..] if value.get(key).is_some() => {
                self.problem_at(rest, &position.field(key), &value[key]).under_key(key)
            }
            [Segment::Seq { index }, rest @ ..] if value.get(index).is_some() => {
                self.problem_at(rest, &position.item(*index), &value[index]).under_index(*index)
            }
            _ => self.refused_format(position, value).unwrap_or_else(|| problem(position)),
        }
    }

    /// serde's path ends at a union, and at the map of undeclared fields. This goes on from there.
    fn refused_format(&self, position: &Position, value: &Value) -> Option<Problem> {
        match value {
            Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
                Some(self.refused_format(&position.item(index), item)?.under_index(index))
            }),
            Value::Object(entries) => entries.iter().find_map(|(key, entry)| {
                Some(self.refused_format(&position.field(key), entry)?.under_key(key))
            }),
            Value::String(_) => {
                let readers =
                    position.formats().filter_map(|name| reader_named(self.formats, name));
                let mut readers = readers.peekable();
                let is_refused =
                    readers.peek().is_some() && readers.all(|read| read(value).is_err());
                is_refused.then(|| problem(position))
            }
            _ => None,
        }
    }
}

fn problem(position: &Position) -> Problem {
    let demand = match position.formats().next() {
        Some(name) => match Format::named(name) {
            Some(format) => format!("must be {}, and one that", format.form()),
            None => format!("must be a value of the format `{name}` that"),
        },
        None => "must be a value that".into(),
    };
    Problem::new("", format!("{demand} the server's own type can hold"))
}
