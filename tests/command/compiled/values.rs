//! Random values that mostly fit a schema, and now and then do not.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const STRINGS: [&str; 10] = [
    "",
    "a",
    "main",
    "x-key",
    "7",
    "true",
    "[\"a\"]",
    "é \"\n😀",
    "2026-01-02T03:04:05Z",
    "123e4567-e89b-12d3-a456-426614174000",
];
const DEEPEST: u8 = 7;

pub struct Generator<'a> {
    pub rng: Rng,
    pub root: &'a Value,
    /// Of a hundred choices, how many ignore the schema.
    pub noise: u8,
}

impl Generator<'_> {
    pub fn arguments(&mut self) -> Value {
        Some(self.value(self.root, 0)).filter(Value::is_object).unwrap_or(json!({}))
    }

    fn strays(&mut self) -> bool {
        self.rng.u8(..100) < self.noise
    }

    fn pick<'v>(&mut self, list: &'v Value) -> Option<&'v Value> {
        self.rng.choice(list.as_array()?)
    }

    fn anything(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth < DEEPEST { 8 } else { 6 }) {
            0 => Value::Null,
            1 => self.rng.bool().into(),
            2 => self.rng.i64(-3..300).into(),
            3 => (f64::from(self.rng.i8(..)) / 4.0).into(),
            4 | 5 => STRINGS[self.rng.usize(..STRINGS.len())].into(),
            6 => (0..self.rng.u8(..3)).map(|_| self.anything(depth + 3)).collect(),
            _ => json!({ "other": self.anything(depth + 3) }),
        }
    }

    /// Adds to `all` the keywords of `schema`, of what it refers to, and of one of its branches.
    fn gather(&mut self, schema: &Value, all: &mut Value, depth: u8) {
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (&mut all[keyword], value) {
                (Value::Object(own), Value::Object(more)) if keyword == "properties" => {
                    own.extend(more.clone())
                }
                (Value::Array(own), Value::Array(more)) if keyword == "required" => {
                    own.extend(more.clone())
                }
                _ if keyword == "$defs" => {}
                (own, _) => own.clone_from(value),
            }
        }
        let mut parts = Vec::from_iter(schema["allOf"].as_array().into_iter().flatten());
        parts.extend(schema["$ref"].as_str().and_then(|target| self.root.pointer(&target[1..])));
        parts.extend(["anyOf", "oneOf"].iter().filter_map(|keyword| self.pick(&schema[keyword])));
        let conditional: &[&str] = if self.rng.bool() { &["if", "then"] } else { &["else"] };
        parts.extend(conditional.iter().filter_map(|keyword| schema.get(keyword)));
        parts.extend(schema["dependentSchemas"].as_object().into_iter().flat_map(Map::values));
        for part in parts.into_iter().filter(|_| depth < DEEPEST) {
            self.gather(part, all, depth + 1);
        }
    }

    fn value(&mut self, schema: &Value, depth: u8) -> Value {
        if depth > 0 && self.strays() || depth > 2 * DEEPEST {
            return self.anything(depth);
        }
        let mut all = json!({});
        self.gather(schema, &mut all, 0);
        let example = self.pick(&all["examples"]).filter(|_| all.get("pattern").is_some());
        if let Some(value) = all.get("const").or(self.pick(&all["enum"])).or(example) {
            return value.clone();
        }
        let implied = all.get("properties").map(|_| "object");
        let count = |keyword: &str| all[keyword].as_u64().unwrap_or(0) as usize;
        match self.pick(&all["type"]).unwrap_or(&all["type"]).as_str().or(implied) {
            Some("null") => Value::Null,
            Some("boolean") => self.rng.bool().into(),
            Some(kind @ ("integer" | "number")) => self.number(&all, kind == "number"),
            Some("string") => {
                let text = STRINGS[self.rng.usize(..STRINGS.len())];
                format!("{text:a<0$}", count("minLength")).into()
            }
            Some("array") => {
                let fixed = all["prefixItems"].as_array().map_or(0, Vec::len);
                let more = if depth < DEEPEST { self.rng.usize(..3) } else { 0 };
                let item = |index: usize| all["prefixItems"].get(index).unwrap_or(&all["items"]);
                (0..count("minItems").max(fixed) + more)
                    .map(|i| self.value(item(i), depth + 1))
                    .collect()
            }
            Some(_) => self.object(&all, depth),
            None => self.anything(depth),
        }
    }

    fn number(&mut self, all: &Value, fractions: bool) -> Value {
        let keywords = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
        let bounds = keywords.iter().filter_map(|keyword| all[keyword].as_f64());
        let mut near: Vec<_> = bounds.map(|bound| bound as i64).collect();
        // Beyond 2^53, and beyond the width of a `format`, lie the documented limits.
        near.retain(|bound| bound.unsigned_abs() < 1 << 53);
        near.extend([1, if all.get("format").is_some() || fractions { 50 } else { 1 << 60 }]);
        let whole = near[self.rng.usize(..near.len())] + self.rng.i64(-1..=1);
        match self.rng.u8(..8) {
            0 if whole.unsigned_abs() < 1 << 53 => (whole as f64).into(),
            1 | 2 if fractions => (whole as f64 + 0.1).into(),
            _ => whole.into(),
        }
    }

    fn object(&mut self, all: &Value, depth: u8) -> Value {
        let required = all["required"].as_array().map_or(&[][..], Vec::as_slice);
        let mut object = Map::new();
        for (name, schema) in all["properties"].as_object().into_iter().flatten() {
            if depth < DEEPEST && self.rng.u8(..depth + 2) == 0 {
                object.insert(name.clone(), self.value(schema, depth + 1));
            }
        }
        for name in required.iter().filter_map(Value::as_str) {
            if !self.strays() {
                object.insert(name.into(), self.value(&all["properties"][name], depth + 1));
            }
        }
        let patterned = all["patternProperties"].as_object().and_then(|all| all.values().next());
        let rest =
            patterned.or(all.get("additionalProperties")).or(all.get("unevaluatedProperties"));
        let is_open = rest.map_or(depth > 0, |rest| rest != false);
        if is_open && depth < DEEPEST && self.rng.u8(..4) == 0 || self.strays() {
            let name = ["x-key", "extra"][self.rng.usize(..2)];
            object.insert(name.into(), self.value(rest.unwrap_or(&Value::Null), depth + 1));
        }
        object.into()
    }
}
