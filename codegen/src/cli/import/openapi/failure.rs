//! APIs that fail with 200: a successful answer has a flag that can only be true.

use super::answer::{self, Answer};
use super::arguments::template;
use super::commonest;
use super::operations::Operation;
use crate::cli::import::map_of;
use crate::cli::import::shape::Shape;
use crate::tree::Node;

const FLAGS: [&str; 5] = ["ok", "success", "successful", "succeeded", "status"];
const DETAILS: [&str; 8] =
    ["error", "message", "error_message", "errorMessage", "errors", "detail", "reason", "msg"];

#[derive(Clone, Copy, PartialEq)]
pub struct Failure {
    flag: &'static str,
    detail: Option<&'static str>,
}

impl Failure {
    pub fn of(operation: &Operation, answer: &Answer) -> Option<Self> {
        let document = operation.document;
        let fields = Shape::of(document, answer.schema()?).fields();
        let flag = FLAGS
            .into_iter()
            .find(|flag| fields.get(flag).is_some_and(|f| is_always_true(operation, f)))?;
        let mut known = vec![fields];
        let answers = document.get(&operation.node, "responses").ok()?;
        for (_, failed) in answers.entries().iter().filter(|(status, _)| !status.starts_with('2')) {
            let offers =
                document.resolve(failed).and_then(|failed| answer::offers(operation, &failed));
            if let Some(offer) = answer::best_json(document, &offers.unwrap_or_default()) {
                known.push(Shape::with_branches(document, &offer.schema()).fields());
            }
        }
        // The answer of a failure knows best where the reason stands.
        let detail =
            known.iter().rev().find_map(|fields| DETAILS.into_iter().find(|name| fields.has(name)));
        Some(Self { flag, detail })
    }

    /// The failure that most operations show, unless for some other the flag may well be false.
    pub fn throughout(operations: &[Operation]) -> Option<Self> {
        let answers: Vec<_> =
            operations.iter().filter_map(|each| Some((each, Answer::of(each).ok()?))).collect();
        let shown: Vec<_> =
            answers.iter().filter_map(|(each, answer)| Self::of(each, answer)).collect();
        let flag = commonest(shown.iter().map(|failure| failure.flag))?;
        let alike = shown.iter().filter(|failure| failure.flag == flag);
        let differs = |(operation, answer): &(&Operation, Answer)| {
            let fields =
                answer.schema().map(|schema| Shape::of(operation.document, schema).fields());
            fields.is_some_and(|all| {
                all.get(flag).is_some_and(|field| !is_always_true(operation, field))
            })
        };
        (alike.clone().count() * 2 > operations.len() && !answers.iter().any(differs))
            .then(|| Self { flag, detail: commonest(alike.filter_map(|failure| failure.detail)) })
    }

    pub fn condition(self) -> Node {
        template(&format!("answer.{} == false", self.flag))
    }

    pub fn refuse_when(self) -> Node {
        Node::list([map_of([
            ("if", Some(self.condition())),
            ("code", Some("upstream_error".into())),
            ("detail", self.detail.map(|field| template(&format!("answer.{field}")))),
        ])])
    }
}

fn is_always_true(operation: &Operation, field: &Node) -> bool {
    Shape::of(operation.document, field).constant().and_then(Node::as_bool) == Some(true)
}
