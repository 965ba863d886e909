//! Checks and cuts JSON in one pass over its text, with no `Value` of the whole.
//!
//! It knows only plain containers: lists of one kind, and objects with named fields. At anything
//! else, and at anything that does not fit, it gives up, and its caller takes the general way.

use super::{Budget, Count, Id, Schemas, Subschema, Types};
use serde::Serialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use std::fmt;
use std::ops::Range;

const MOST_LINKS: usize = 8;

/// A list or an object that fits its schema, and holds only what that declares.
pub struct Fitting(String);

impl Fitting {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }
}

impl Schemas {
    /// What parsing, [`Self::prune`] and writing would give, with each number as it was spelled.
    pub fn cut_text(&self, id: Id, json: &str) -> Option<Fitting> {
        let copy = Pass::run(self, id, json, Some(Vec::with_capacity(json.len())))?.copy?;
        let is_a_container = matches!(copy.first(), Some(b'{' | b'['));
        String::from_utf8(copy).ok().filter(|_| is_a_container).map(Fitting)
    }

    /// Where this is false, [`Self::accepts`] may still be true.
    pub fn surely_accepts_text(&self, id: Id, json: &str) -> bool {
        Pass::run(self, id, json, None).is_some()
    }

    /// The one node that says anything of a list or an object at `id`, if that is plain.
    fn plain_container(&self, id: Id) -> Option<&Subschema> {
        let mut node = self.node(id);
        // References may go round in a circle.
        for _ in 0..MOST_LINKS {
            let is_null = |id: &Id| self.node(*id).reach == Types::NULL;
            node = match (&node.all_of[..], &node.any_of[..], &node.one_of[..]) {
                _ if !node.has_no_conditions() => return None,
                ([], [], []) => return Some(node),
                _ if !node.is_only_a_link() => return None,
                ([only], [], []) => self.node(*only),
                ([], [one, other], []) | ([], [], [one, other]) if is_null(other) => {
                    self.node(*one)
                }
                ([], [one, other], []) | ([], [], [one, other]) if is_null(one) => {
                    self.node(*other)
                }
                _ => return None,
            };
        }
        None
    }
}

impl Subschema {
    /// Whether it lacks all the keywords that look at a container as a whole, or choose among fields.
    fn has_no_conditions(&self) -> bool {
        let single = [self.not, self.condition, self.property_names, self.unevaluated_items];
        single.iter().all(Option::is_none)
            && self.allowed.is_none()
            && self.contains.is_none()
            && !self.unique_items
            && self.prefix_items.is_empty()
            && self.pattern_properties.is_empty()
            && self.dependent_required.is_empty()
            && self.dependent_schemas.is_empty()
            && self.property_count.is_unbounded()
    }

    fn is_only_a_link(&self) -> bool {
        [self.items, self.additional_properties, self.unevaluated_properties]
            .iter()
            .all(Option::is_none)
            && self.properties.is_empty()
            && self.required.is_empty()
            && self.item_count.is_unbounded()
    }

    /// Whether only its type and its `enum` bear on a string.
    fn takes_any_text(&self) -> bool {
        self.length.is_unbounded()
            && self.pattern.is_none()
            && self.checked_format.is_none()
            && self.in_place().chain(self.not).chain(self.condition).next().is_none()
    }
}

impl Count {
    fn is_unbounded(self) -> bool {
        self.least.is_none() && self.most.is_none()
    }
}

struct Pass<'s> {
    schemas: &'s Schemas,
    budget: Budget,
    /// `None` where the text is only checked. A field that is not declared then ends the pass.
    copy: Option<Vec<u8>>,
    /// The fields of each open object, and where the copy has them.
    fields: Vec<(&'s str, Range<usize>)>,
}

/// Nobody reads the reason.
fn give_up<T, E: Error>() -> Result<T, E> {
    Err(E::custom(""))
}

impl<'s> Pass<'s> {
    fn run(schemas: &'s Schemas, id: Id, json: &str, copy: Option<Vec<u8>>) -> Option<Self> {
        let mut pass = Self { schemas, budget: Budget::new(), copy, fields: Vec::new() };
        let mut reader = serde_json::Deserializer::from_str(json);
        At { pass: &mut pass, id }.deserialize(&mut reader).ok()?;
        reader.end().ok().map(|()| pass)
    }

    fn write(&mut self, text: &str) {
        if let Some(copy) = &mut self.copy {
            copy.extend_from_slice(text.as_bytes());
        }
    }

    /// Escapes are written in the one way in which the search for secrets knows them.
    fn write_value(&mut self, value: &(impl Serialize + ?Sized)) {
        if let Some(copy) = &mut self.copy {
            // Strings and JSON values always serialise.
            let _ = serde_json::to_writer(copy, value);
        }
    }

    fn written(&self) -> usize {
        self.copy.as_ref().map_or(0, Vec::len)
    }

    /// Ends a container whose members were each written with a comma after them.
    fn close(&mut self, bracket: &str) {
        if let Some(copy) = &mut self.copy {
            copy.pop_if(|last| *last == b',');
        }
        self.write(bracket);
    }

    fn check<E: Error>(&mut self, id: Id, value: &Value) -> Result<(), E> {
        if self.schemas.accepts_within(id, value, &mut self.budget) { Ok(()) } else { give_up() }
    }

    fn check_string<E: Error>(&mut self, id: Id, text: &str) -> Result<(), E> {
        let node = self.schemas.node(id);
        if !node.takes_any_text() {
            return self.check(id, &text.into());
        }
        let is_allowed = |choices: &Vec<Value>| choices.iter().any(|choice| choice == text);
        let fits = node.reach.meets(Types::STRING) && node.allowed.as_ref().is_none_or(is_allowed);
        if fits { Ok(()) } else { give_up() }
    }

    /// A string that was read without an escape, and so needs none.
    fn plain_string<E: Error>(&mut self, id: Id, text: &str) -> Result<(), E> {
        self.write("\"");
        self.write(text);
        self.write("\"");
        self.check_string(id, text)
    }

    /// A value whose spelling need not be kept.
    fn scalar<E: Error>(&mut self, id: Id, value: Value) -> Result<(), E> {
        self.write_value(&value);
        self.check(id, &value)
    }

    /// What may be a number with more digits than a `Value` keeps.
    fn spelled_scalar<E: Error>(&mut self, id: Id, json: &str) -> Result<(), E> {
        let quoted = json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if let Some(text) = quoted.filter(|text| !text.contains('\\')) {
            return self.plain_string(id, text);
        }
        if json.starts_with(['{', '[']) {
            return give_up();
        }
        match serde_json::from_str(json) {
            Ok(number @ Value::Number(_)) => {
                self.write(json);
                self.check(id, &number)
            }
            Ok(other) => self.scalar(id, other),
            Err(_) => give_up(),
        }
    }

    /// Puts the fields from `first` on in the order of their names, as a `Value` has them.
    fn sort_fields(&mut self, first: usize) {
        let fields = &mut self.fields[first..];
        if fields.is_sorted_by_key(|(name, _)| *name) {
            return;
        }
        let start = fields[0].1.start;
        fields.sort_unstable_by_key(|(name, _)| *name);
        if let Some(copy) = &mut self.copy {
            let end = copy.len();
            for (_, place) in fields {
                copy.extend_from_within(place.clone());
            }
            copy.drain(start..end);
        }
    }
}

/// The next value of the text, which `id` describes.
struct At<'p, 's> {
    pass: &'p mut Pass<'s>,
    id: Id,
}

impl<'de> DeserializeSeed<'de> for At<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        // serde_json reads a raw value twice, so only what may be a fraction is taken as one.
        if !self.pass.schemas.types(self.id).meets(Types::FRACTION) {
            return from.deserialize_any(self);
        }
        let json: &RawValue = serde::Deserialize::deserialize(from)?;
        self.pass.spelled_scalar(self.id, json.get())
    }
}

impl<'s> At<'_, 's> {
    fn container<E: Error>(&self, kind: Types) -> Result<&'s Subschema, E> {
        let schemas = self.pass.schemas;
        let node = schemas.plain_container(self.id).filter(|_| schemas.types(self.id).meets(kind));
        node.map_or_else(give_up, Ok)
    }
}

impl<'de> Visitor<'de> for At<'_, '_> {
    type Value = ();

    fn expecting(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.pass.scalar(self.id, Value::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.pass.scalar(self.id, value.into())
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.pass.scalar(self.id, value.into())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.pass.scalar(self.id, value.into())
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<(), E> {
        self.pass.plain_string(self.id, text)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.pass.write_value(text);
        self.pass.check_string(self.id, text)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let node = self.container(Types::ARRAY)?;
        let (Some(id), pass, mut count) = (node.items, self.pass, 0) else { return give_up() };
        pass.write("[");
        while items.next_element_seed(At { pass, id })?.is_some() {
            pass.write(",");
            count += 1;
        }
        pass.close("]");
        let Count { least, most } = node.item_count;
        if least.unwrap_or(0) <= count && most.is_none_or(|most| count <= most) {
            Ok(())
        } else {
            give_up()
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (node, pass) = (self.container(Types::OBJECT)?, self.pass);
        let mut of_others = node.additional_properties.iter().chain(&node.unevaluated_properties);
        let drops_others = pass.copy.is_some()
            && node.declares_fields()
            && of_others.all(|id| pass.schemas.node(*id).types == Types::NONE);
        let first = pass.fields.len();
        pass.write("{");
        while let Some(field) = entries.next_key_seed(FieldOf(node))? {
            match field {
                Some((name, id)) => {
                    let start = pass.written();
                    pass.write_value(name);
                    pass.write(":");
                    entries.next_value_seed(At { pass, id })?;
                    pass.write(",");
                    pass.fields.push((name, start..pass.written()));
                }
                None if drops_others => drop(entries.next_value::<IgnoredAny>()?),
                None => return give_up(),
            }
        }
        pass.sort_fields(first);
        pass.close("}");
        let fields = &pass.fields[first..];
        let has = |name: &String| fields.binary_search_by_key(&&**name, |(own, _)| own).is_ok();
        let fits =
            fields.windows(2).all(|pair| pair[0].0 != pair[1].0) && node.required.iter().all(has);
        pass.fields.truncate(first);
        if fits { Ok(()) } else { give_up() }
    }
}

/// Reads a key as one of this node's properties.
struct FieldOf<'s>(&'s Subschema);

impl<'de, 's> DeserializeSeed<'de> for FieldOf<'s> {
    type Value = Option<(&'s str, Id)>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_str(self)
    }
}

impl<'s> Visitor<'_> for FieldOf<'s> {
    type Value = Option<(&'s str, Id)>;

    fn expecting(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(self.0.properties.get_key_value(name).map(|(name, id)| (&**name, *id)))
    }
}
