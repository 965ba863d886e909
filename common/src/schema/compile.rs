//! From a schema's JSON to nodes. The generator has checked the keywords' shapes, so a malformed
//! one is passed over here.

use super::{
    Count, Format, Id, Pattern, Schemas, Subschema, Types, compare, equal, integer_format,
    pointer_step,
};
use crate::uri_template::decode;
use serde_json::{Map, Number, Value};
use std::collections::HashMap;

/// Finds the schema of a shared type by its name.
pub type TypeSource<'a> = &'a dyn Fn(&str) -> Option<Value>;

/// One compiled schema, with its subschemas.
pub struct Document {
    pub root: Id,
    by_pointer: HashMap<String, Id>,
}

impl Document {
    /// The subschema at a JSON pointer.
    pub fn at(&self, pointer: &str) -> Option<Id> {
        self.by_pointer.get(pointer).copied()
    }
}

impl Schemas {
    /// Compiles `schema`, and the shared types that it reaches. A reference that leads nowhere
    /// accepts nothing.
    pub fn add(&mut self, schema: &Value, types: TypeSource) -> Document {
        let first = self.nodes.len();
        let mut wanted = Vec::new();
        let document = self.add_document(schema, &mut wanted);
        while let Some((from, name)) = wanted.pop() {
            let target = self.shared.get(&name).copied().unwrap_or_else(|| {
                let schema = types(&name).unwrap_or(Value::Bool(false));
                let root = self.add_document(&schema, &mut wanted).root;
                self.shared.insert(name, root);
                root
            });
            self.nodes[from.0].all_of.push(target);
        }
        self.settle_reach(first);
        document
    }

    /// `id`, refusing the properties that it does not declare.
    pub fn closed(&mut self, id: Id) -> Id {
        let never =
            self.push(Subschema { types: Types::NONE, reach: Types::NONE, ..Subschema::default() });
        self.push(Subschema {
            types: Types::OBJECT,
            reach: Types::OBJECT,
            all_of: vec![id],
            unevaluated_properties: Some(never),
            ..Subschema::default()
        })
    }

    fn push(&mut self, node: Subschema) -> Id {
        self.nodes.push(node);
        Id(self.nodes.len() - 1)
    }

    fn add_document(&mut self, schema: &Value, wanted: &mut Vec<(Id, String)>) -> Document {
        let mut compiler = Compiler {
            schemas: self,
            by_pointer: HashMap::new(),
            anchors: HashMap::new(),
            references: Vec::new(),
        };
        let root = compiler.compile(schema, String::new());
        while let Some((from, reference)) = compiler.references.pop() {
            match reference.strip_prefix('#') {
                Some(fragment) => {
                    let target = compiler.resolve(schema, fragment);
                    compiler.schemas.nodes[from.0].all_of.push(target);
                }
                None => wanted.push((from, reference)),
            }
        }
        Document { root, by_pointer: compiler.by_pointer }
    }

    /// Narrows `reach` of the nodes from `first` on, until nothing changes.
    fn settle_reach(&mut self, first: usize) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for index in (first..self.nodes.len()).rev() {
                let node = &self.nodes[index];
                let mut reach =
                    node.all_of.iter().fold(node.types, |all, id| all & self.node(*id).reach);
                for branches in [&node.any_of, &node.one_of] {
                    if !branches.is_empty() {
                        reach = reach & branches.iter().map(|id| self.node(*id).reach).collect();
                    }
                }
                if let Some(allowed) = &node.allowed {
                    reach = reach & allowed.iter().map(Types::of).collect();
                }
                changed |= std::mem::replace(&mut self.nodes[index].reach, reach) != reach;
            }
        }
    }
}

struct Compiler<'a> {
    schemas: &'a mut Schemas,
    by_pointer: HashMap<String, Id>,
    anchors: HashMap<String, Id>,
    references: Vec<(Id, String)>,
}

impl Compiler<'_> {
    fn resolve(&mut self, root: &Value, fragment: &str) -> Id {
        let pointer = decode(fragment).unwrap_or_else(|| fragment.into());
        match self.anchors.get(&pointer).or_else(|| self.by_pointer.get(&pointer)) {
            Some(id) => *id,
            None => self.compile(root.pointer(&pointer).unwrap_or(&Value::Bool(false)), pointer),
        }
    }

    fn compile(&mut self, schema: &Value, pointer: String) -> Id {
        let id = self.schemas.push(Subschema::default());
        let mut node = Subschema::default();
        match schema {
            Value::Object(keywords) => {
                for (keyword, value) in keywords {
                    self.read_keyword(id, &mut node, keyword, value, &pointer);
                }
                read_combined(&mut node, keywords);
            }
            Value::Bool(false) => node.types = Types::NONE,
            _ => {}
        }
        self.schemas.nodes[id.0] = node;
        self.by_pointer.insert(pointer, id);
        id
    }

    fn read_keyword(
        &mut self,
        id: Id,
        node: &mut Subschema,
        keyword: &str,
        value: &Value,
        at: &str,
    ) {
        let here = || format!("{at}/{keyword}");
        let number = || value.as_number().cloned();
        match keyword {
            "$ref" => self.references.extend(value.as_str().map(|target| (id, target.into()))),
            "$anchor" => self.anchors.extend(value.as_str().map(|name| (name.into(), id))),
            "$defs" | "definitions" => drop(self.map(value, &here())),
            "type" => node.types = strings(value).iter().filter_map(|n| Types::named(n)).collect(),
            "enum" => node.allowed = value.as_array().cloned(),
            "default" => node.default = Some(value.clone()),
            "writeOnly" => node.secret = value == true,
            "minimum" => node.minimum = number(),
            "maximum" => node.maximum = number(),
            "exclusiveMinimum" => node.exclusive_minimum = number(),
            "exclusiveMaximum" => node.exclusive_maximum = number(),
            "multipleOf" => node.multiple_of = number(),
            "minLength" => node.length.least = count(value),
            "maxLength" => node.length.most = count(value),
            "pattern" => node.pattern = value.as_str().map(|text| self.pattern(text)),
            "format" => {
                node.format = value.as_str().map(Box::from);
                let known = value.as_str().and_then(Format::named);
                node.checked_format = known.filter(|format| self.schemas.formats.checks(*format));
            }
            "minItems" => node.item_count.least = count(value),
            "maxItems" => node.item_count.most = count(value),
            "uniqueItems" => node.unique_items = value == true,
            "minProperties" => node.property_count.least = count(value),
            "maxProperties" => node.property_count.most = count(value),
            "required" => node.required = strings(value),
            "dependentRequired" => {
                let entries = value.as_object().into_iter().flatten();
                node.dependent_required = entries.map(|(k, v)| (k.clone(), strings(v))).collect();
            }
            "properties" => node.properties = self.map(value, &here()).into_iter().collect(),
            "dependentSchemas" => node.dependent_schemas = self.map(value, &here()),
            "patternProperties" => {
                let entries = self.map(value, &here()).into_iter();
                node.pattern_properties = entries.map(|(k, id)| (self.pattern(&k), id)).collect();
            }
            "prefixItems" => node.prefix_items = self.list(value, &here()),
            "allOf" => node.all_of = self.list(value, &here()),
            "anyOf" => node.any_of = self.list(value, &here()),
            "oneOf" => node.one_of = self.list(value, &here()),
            "contains" => node.contains = Some((self.compile(value, here()), Count::default())),
            "items" => node.items = Some(self.compile(value, here())),
            "unevaluatedItems" => node.unevaluated_items = Some(self.compile(value, here())),
            "additionalProperties" => {
                node.additional_properties = Some(self.compile(value, here()))
            }
            "unevaluatedProperties" => {
                node.unevaluated_properties = Some(self.compile(value, here()));
            }
            "propertyNames" => node.property_names = Some(self.compile(value, here())),
            "not" => node.not = Some(self.compile(value, here())),
            "if" => node.condition = Some(self.compile(value, here())),
            "then" => node.then = Some(self.compile(value, here())),
            "else" => node.otherwise = Some(self.compile(value, here())),
            _ => {}
        }
    }

    fn list(&mut self, value: &Value, at: &str) -> Vec<Id> {
        let items = value.as_array().into_iter().flatten().enumerate();
        items.map(|(index, item)| self.compile(item, format!("{at}/{index}"))).collect()
    }

    fn pattern(&self, source: &str) -> Pattern {
        Pattern::new(source, self.schemas.engine)
    }

    fn map(&mut self, value: &Value, at: &str) -> Vec<(String, Id)> {
        let entries = value.as_object().into_iter().flatten();
        let compile = |(key, entry): (&String, _)| {
            (key.clone(), self.compile(entry, format!("{at}/{}", pointer_step(key))))
        };
        entries.map(compile).collect()
    }
}

/// Reads the keywords that modify others.
fn read_combined(node: &mut Subschema, keywords: &Map<String, Value>) {
    if let Some(constant) = keywords.get("const") {
        let allowed = node.allowed.get_or_insert_with(|| vec![constant.clone()]);
        allowed.retain(|value| equal(value, constant));
    }
    if let Some((_, bounds)) = &mut node.contains {
        bounds.least = keywords.get("minContains").and_then(count).or(Some(1));
        bounds.most = keywords.get("maxContains").and_then(count);
    }
    let format = keywords.get("format").and_then(Value::as_str);
    if let Some((least, most)) = format.and_then(integer_format) {
        let both = |own: Option<Number>, implied: Option<i64>| {
            own.into_iter().chain(implied.map(Number::from))
        };
        node.minimum = both(node.minimum.take(), least).max_by(compare);
        node.maximum = both(node.maximum.take(), most).min_by(compare);
    }
}

fn count(value: &Value) -> Option<u64> {
    value.as_f64().map(|count| count as u64)
}

/// A string, or the strings of an array.
fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}
