//! YAML or JSON in its author's order, with a span on every key and value.

mod entries;
#[cfg(feature = "cli")]
pub mod json;
mod to_json;
#[cfg(feature = "cli")]
pub mod write;
pub mod yaml;
mod yaml_errors;

use crate::finding::Span;
use entries::Entries;
use serde_json::{Number, Value};
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

/// Every later walk recurses this deep at most, and the runtime's JSON parser stops at 128.
const DEEPEST: usize = 100;
const TOO_DEEP: &str = "this nests more than 100 levels deep";
const SIMPLIFY: &str = "simplify it, or split it into shared types";

/// A string, and where it stands.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub value: Rc<str>,
    pub span: Span,
}

impl Deref for Text {
    type Target = str;
    fn deref(&self) -> &str {
        &self.value
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// Cheap to clone: children are shared until one copy changes.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub data: Data,
    pub span: Span,
    /// How a number or boolean was typed, for where a string is due.
    pub spelling: Option<Rc<str>>,
}

#[derive(Clone, Debug, Default)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Rc<str>),
    List(Rc<Vec<Node>>),
    Map(Rc<Entries>),
}

impl Node {
    pub fn new(data: Data, span: Span) -> Self {
        Self { data, span, spelling: None }
    }

    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Node)>) -> Self {
        let keyed = |(key, node): (&str, Node)| (Text { value: key.into(), span: node.span }, node);
        Self::new(Data::Map(Entries::shared(entries.into_iter().map(keyed).collect())), Span::NONE)
    }

    pub fn list(items: impl IntoIterator<Item = Node>) -> Self {
        Self::new(Data::List(Rc::new(items.into_iter().collect())), Span::NONE)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Data::Bool(flag) = self.data { Some(flag) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Data::Number(number) = &self.data { Some(number) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        self.as_number()?.as_f64()
    }

    /// The scalar as its author typed it.
    pub fn as_text(&self) -> Option<Text> {
        let value =
            if let Data::String(text) = &self.data { text } else { self.spelling.as_ref()? };
        Some(Text { value: value.clone(), span: self.span })
    }

    /// Nothing, unless this is a list.
    pub fn items(&self) -> &[Node] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// The items of a list, or else this one node.
    pub fn one_or_many(&self) -> &[Node] {
        if self.is_list() { self.items() } else { std::slice::from_ref(self) }
    }

    /// Nothing, unless this is a map.
    pub fn entries(&self) -> &[(Text, Node)] {
        if let Data::Map(entries) = &self.data { entries } else { &[] }
    }

    pub fn items_mut(&mut self) -> &mut [Node] {
        if let Data::List(items) = &mut self.data {
            Rc::make_mut(items).as_mut_slice()
        } else {
            &mut []
        }
    }

    pub fn entries_mut(&mut self) -> &mut [(Text, Node)] {
        if let Data::Map(all) = &mut self.data { Rc::make_mut(all).list_mut() } else { &mut [] }
    }

    pub fn entry(&self, key: &str) -> Option<&(Text, Node)> {
        let Data::Map(entries) = &self.data else { return None };
        entries.find(key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, node)| node)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let Data::Map(entries) = &mut self.data else { return None };
        let position = entries.position(key)?;
        Some(Rc::make_mut(entries).value_mut(position))
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        self.entries().iter().any(|(key, _)| keys.contains(&&**key))
    }

    pub fn str_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    pub fn bool_at(&self, key: &str) -> Option<bool> {
        self.get(key)?.as_bool()
    }

    pub fn items_at(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    pub fn entries_at(&self, key: &str) -> &[(Text, Node)] {
        self.get(key).map_or(&[], Node::entries)
    }

    /// Replaces the value of `key` in a map, or adds it at the end.
    pub fn set(&mut self, key: &str, value: impl Into<Node>) {
        let value = value.into();
        let span = if value.span == Span::NONE { self.span } else { value.span };
        if let Some(known) = self.get_mut(key) {
            *known = value.at(span);
        } else if let Data::Map(entries) = &mut self.data {
            Rc::make_mut(entries).push(Text { value: key.into(), span }, value.at(span));
        }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Text, &Node) -> bool) {
        if let Data::Map(entries) = &mut self.data {
            Rc::make_mut(entries).list_mut().retain(|(key, node)| keep(key, node));
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let removed = self.get(key)?.clone();
        self.retain(|known, _| &**known != key);
        Some(removed)
    }

    /// Follows a JSON pointer.
    pub fn pointer(&self, pointer: &str) -> Option<&Node> {
        if pointer.is_empty() {
            return Some(self);
        }
        pointer.strip_prefix('/')?.split('/').try_fold(self, |node, step| {
            let key = step.replace("~1", "/").replace("~0", "~");
            node.get(&key).or_else(|| node.items().get(key.parse::<usize>().ok()?))
        })
    }

    /// Visits every string value.
    pub fn for_each_string(&self, visit: &mut impl FnMut(&str, Span)) {
        match &self.data {
            Data::String(text) => visit(text, self.span),
            Data::List(items) => items.iter().for_each(|item| item.for_each_string(visit)),
            Data::Map(entries) => entries.iter().for_each(|(_, node)| node.for_each_string(visit)),
            _ => {}
        }
    }

    pub fn depth(&self) -> usize {
        let children = self.items().iter().chain(self.entries().iter().map(|(_, node)| node));
        1 + children.map(Node::depth).max().unwrap_or(0)
    }

    pub fn is_too_deep(&self) -> bool {
        self.depth() > DEEPEST
    }

    pub fn to_value(&self) -> Value {
        match &self.data {
            Data::Null => Value::Null,
            Data::Bool(flag) => (*flag).into(),
            Data::Number(number) => number.clone().into(),
            Data::String(text) => (**text).into(),
            Data::List(items) => items.iter().map(Node::to_value).collect(),
            Data::Map(all) => all.iter().map(|(key, node)| (&**key, node.to_value())).collect(),
        }
    }

    /// What kind of value this is, for a message.
    pub fn kind(&self) -> &'static str {
        match self.data {
            Data::Null => "nothing",
            Data::Bool(_) => "a boolean",
            Data::Number(_) => "a number",
            Data::String(_) => "text",
            Data::List(_) => "a list",
            Data::Map(_) => "a map",
        }
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Self::new(Data::String(text.into()), Span::NONE)
    }
}

impl From<String> for Node {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Text> for Node {
    fn from(text: Text) -> Self {
        Self::new(Data::String(text.value), text.span)
    }
}

impl From<bool> for Node {
    fn from(flag: bool) -> Self {
        Self::new(Data::Bool(flag), Span::NONE)
    }
}

impl From<i64> for Node {
    fn from(number: i64) -> Self {
        Self::new(Data::Number(number.into()), Span::NONE)
    }
}
