//! A handler's arguments, ready to be read into their type.

use serde::de::value::MapDeserializer;
use serde::de::{Deserializer, Visitor};
use serde_json::{Error, Map, Value};

/// Reads as a `Value` that holds an object would. A `Value` could be anything else too, so each
/// input type would get the code for that: about 2.5 KB for each tool.
pub struct Input(pub Map<String, Value>);

impl<'de> Deserializer<'de> for Input {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(MapDeserializer::new(self.0.into_iter()))
    }

    /// An input whose schema also allows `null` is an `Option`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde::Deserialize;
    use serde_json::json;

    #[derive(Debug, Deserialize, PartialEq)]
    struct Named {
        name: String,
        #[serde(flatten)]
        extra: Map<String, Value>,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(untagged)]
    enum Either {
        Number(u8),
        Named(Box<Named>),
    }

    fn reads_as_a_value_does<T: for<'de> Deserialize<'de> + PartialEq + std::fmt::Debug>() {
        let value = json!({ "name": "a", "more": [1, null] });
        let input = Input(value.as_object().unwrap().clone());
        assert_eq!(T::deserialize(input).unwrap(), T::deserialize(value).unwrap());
    }

    #[test]
    fn every_kind_of_input_type_can_be_read() {
        reads_as_a_value_does::<Named>();
        reads_as_a_value_does::<Option<Named>>();
        reads_as_a_value_does::<Either>();
        reads_as_a_value_does::<crate::values::Map<Value>>();
        reads_as_a_value_does::<Value>();
    }
}
