//! The generated types and the gate against an independent validator, the crate `jsonschema`.

use super::values::Generator;
use crate::support::{Server, build, corpus, new_project, read_json, run, toolcharter};
use quote::ToTokens;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const VALUES_A_SCHEMA: u64 = 40;
/// The awkward schemas are few, and have many corners each.
const VALUES_AN_AWKWARD_SCHEMA: u64 = 600;

/// Each tool's name and input schema.
fn inputs(list: &Path) -> Vec<(String, Value)> {
    let input = |tool: &Value| (tool["name"].to_string(), tool["inputSchema"].clone());
    read_json(list)["tools"].as_array().unwrap().iter().map(input).collect()
}

/// The inputs of an API's operations, as the import wrote them.
fn inputs_of_api(document: &Path) -> Vec<(String, Value)> {
    let scratch = tempfile::tempdir().unwrap();
    run(toolcharter().arg("import").arg(document).current_dir(&scratch));
    for entry in fs::read_dir(scratch.path().join("spec/tools")).unwrap() {
        let path = entry.unwrap().path();
        let text = fs::read_to_string(&path).unwrap().replace("publish: verbatim\n", "");
        fs::write(path, text + "publish: verbatim\n").unwrap();
    }
    run(toolcharter().arg("generate").current_dir(&scratch));
    inputs(&scratch.path().join("generated/lists/tools.json"))
}

/// Makes a project in which `tool_N` takes the Nth schema, and answers with its typed input.
fn echoing_project(project: &Path, schemas: &[(String, Value)]) {
    let tools = schemas.iter().enumerate().map(|(index, (_, schema))| {
        let annotations = json!({ "readOnlyHint": true });
        json!({ "name": format!("tool_{index}"), "inputSchema": schema, "annotations": annotations })
    });
    let list = project.with_extension("json");
    fs::write(&list, Value::from_iter(tools).to_string()).unwrap();
    let printed = new_project(project, &list);
    assert!(!printed.contains("not imported"), "{printed}");
    let edit = |file: &str, change: &dyn Fn(String) -> String| {
        fs::write(project.join(file), change(fs::read_to_string(project.join(file)).unwrap()))
            .unwrap();
    };
    let echo = "Ok(vec![rt::Content::text(rt::serde_json::to_string(&_input).unwrap())])";
    edit("src/main.rs", &|text| text.replace("Err(rt::Refusal::not_implemented())", echo));
    edit("spec/server.yaml", &|text| text.replace("result_tokens: 20000", "calls_per_second: 0"));
}

fn oracle(schema: &Value) -> jsonschema::Validator {
    let mut schema = schema.clone();
    let root = schema.as_object_mut().unwrap();
    root.remove("$schema");
    root.entry("unevaluatedProperties").or_insert(false.into());
    jsonschema::draft202012::new(&schema).unwrap()
}

/// How many documented conversions lead from `sent` to `echo`. `None` where something was lost.
/// Defaults may add fields.
fn conversions(sent: &Value, echo: &Value) -> Option<usize> {
    match (sent, echo) {
        (Value::Object(sent), Value::Object(echo)) => {
            let of_field = |(name, value): (&String, &Value)| {
                let kept = echo.get(name).and_then(|echo| conversions(value, echo));
                let stands_for_absent = value.is_null() || value == "" || value == "null";
                kept.or(stands_for_absent.then_some(1))
            };
            sent.iter().map(of_field).sum()
        }
        (Value::Array(sent), Value::Array(echo)) if sent.len() == echo.len() => {
            sent.iter().zip(echo).map(|(sent, echo)| conversions(sent, echo)).sum()
        }
        (Value::Number(a), Value::Number(b)) => {
            let exact = |n: &serde_json::Number| n.as_i128().unwrap_or(n.as_f64().unwrap() as i128);
            (a.as_f64() == b.as_f64() && exact(a) == exact(b)).then_some(0)
        }
        (Value::String(text), _) if !echo.is_string() => {
            Some(1 + conversions(&serde_json::from_str(text).ok()?, echo)?)
        }
        _ => (sent == echo).then_some(0),
    }
}

fn holds(value: &Value, wanted: &dyn Fn(&Value) -> bool) -> bool {
    let fields = value.as_object().into_iter().flat_map(|all| all.values());
    let mut members = fields.chain(value.as_array().into_iter().flatten());
    wanted(value) || members.any(|member| holds(member, wanted))
}

fn is_huge(value: &Value) -> bool {
    value.as_u64().is_some_and(|number| number > 1 << 53)
}

/// What is wrong with the server's `answer` to `sent`.
fn fault(is_valid: bool, sent: &Value, answer: &Result<String, String>) -> Option<&'static str> {
    let changes =
        answer.as_ref().map(|echo| conversions(sent, &serde_json::from_str(echo).unwrap()));
    match (is_valid, changes) {
        (true, Ok(Some(0))) | (false, Ok(Some(1..))) => None,
        (false, Err(refusal)) if refusal.starts_with("Needs:") => None,
        // A documented limit: where fractions are allowed too, an integer must survive `f64`.
        (true, Err(refusal)) if refusal.contains("significant digits") && holds(sent, &is_huge) => {
            None
        }
        (true, Ok(_)) => Some("a valid value was changed"),
        (true, Err(_)) => Some("a valid value was refused"),
        (false, Ok(_)) => Some("an invalid value passed"),
        (false, Err(_)) => Some("an invalid value got the wrong refusal"),
    }
}

/// The Rust type of each parameter of the first `tools` tools.
fn parameter_types(module: &str, tools: usize) -> Vec<String> {
    let module = syn::parse_file(module).unwrap();
    let (mut structs, mut aliases) = (HashMap::new(), HashMap::new());
    let spelled = |ty: &syn::Type| ty.to_token_stream().to_string().replace(' ', "");
    for item in &module.items {
        match item {
            syn::Item::Struct(item) => drop(structs.insert(item.ident.to_string(), &item.fields)),
            syn::Item::Type(item) => {
                drop(aliases.insert(item.ident.to_string(), spelled(&item.ty)))
            }
            _ => {}
        }
    }
    let fields = (0..tools).map(|index| format!("Tool{index}Input")).flat_map(|name| {
        structs.get(aliases.get(&name).unwrap_or(&name)).copied().into_iter().flatten()
    });
    let is_rest = |field: &syn::Field| field.to_token_stream().to_string().contains("(flatten)");
    fields.filter(|field| !is_rest(field)).map(|field| spelled(&field.ty)).collect()
}

#[test]
#[ignore = "reads the corpus and compiles a project"]
fn types_take_what_schemas_accept_and_the_gate_refuses_the_rest() {
    let mut schemas: Vec<_> = corpus("tools").iter().flat_map(|list| inputs(list)).collect();
    schemas.extend(corpus("openapi").iter().flat_map(|document| inputs_of_api(document)));
    let real = schemas.len();
    let awkward: serde_json::Map<_, _> =
        serde_json::from_str(include_str!("awkward.json")).unwrap();
    schemas.extend(awkward);
    let scratch = tempfile::tempdir().unwrap();
    let project = scratch.path().join("echoing");
    echoing_project(&project, &schemas);
    let mut server = Server::start(&mut Command::new(build(&project)));

    let seed: u64 = env::var("TOOLCHARTER_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (mut faults, mut valid, mut invalid, mut never_valid) = (Vec::new(), 0, 0, Vec::new());
    for (index, (name, schema)) in schemas.iter().enumerate() {
        let published =
            read_json(&project.join(format!("generated/schemas/tool_{index}.input.json")));
        let (original, published) =
            (oracle(schema), jsonschema::draft202012::new(&published).unwrap());
        let (valid_before, faults_before) = (valid, faults.len());
        for round in 0..if index < real { VALUES_A_SCHEMA } else { VALUES_AN_AWKWARD_SCHEMA } {
            let rng = fastrand::Rng::with_seed(seed << 32 | (index as u64) << 16 | round);
            let noise = [0, 0, 8, 25][round as usize % 4];
            let sent = Generator { rng, root: schema, noise }.arguments();
            let (is_valid, answer) =
                (original.is_valid(&sent), server.call(&format!("tool_{index}"), &sent));
            *if is_valid { &mut valid } else { &mut invalid } += 1;
            // The published schema leaves `null` out of optional fields.
            let is_misstated = published.is_valid(&sent) != is_valid
                && !(is_valid && holds(&sent, &Value::is_null));
            let fault = fault(is_valid, &sent, &answer)
                .or(is_misstated.then_some("the published schema disagrees"));
            if let Some(fault) = fault.filter(|_| faults.len() < faults_before + 2) {
                faults.push(format!("{name}: {fault}: {sent} -> {answer:?}"));
            }
        }
        never_valid.extend((valid == valid_before).then_some(name));
    }
    println!("{} schemas, {valid} valid and {invalid} invalid values", schemas.len());
    println!("no valid value was found for {never_valid:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(never_valid.len() * 50 < schemas.len() && invalid * 10 > valid);

    let count =
        |(_, schema): &(_, Value)| schema["properties"].as_object().map_or(0, |all| all.len());
    let parameters: usize = schemas[..real].iter().map(count).sum();
    let types =
        parameter_types(&fs::read_to_string(project.join("generated/server.rs")).unwrap(), real);
    let any = "rt::serde_json::Value";
    let typed = types.iter().filter(|ty| **ty != any && **ty != format!("Option<{any}>")).count();
    let wholly = types.iter().filter(|ty| !ty.contains(any)).count();
    println!(
        "of {parameters} parameters, {typed} have a Rust type, {wholly} with no `Value` in a list or map"
    );
    assert!(typed * 100 >= parameters * 95);
}
