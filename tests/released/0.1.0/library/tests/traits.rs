//! The traits that users rely on. A missing one does not compile.

use library::{Library, api};
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use toolcharter_runtime::serde_json::{self, json};
use toolcharter_runtime::{self as rt, Nullable, ProblemCode, Secret, ask, http, testing};

/// `implement!([Traits] Type, ...)` compiles only if each type has those traits.
macro_rules! implement {
    ([$($traits:tt)+] $($name:ty),+) => {
        const _: () = {
            const fn check<T: $($traits)+>() {}
            $(check::<$name>();)+
        };
    };
}

implement!([Send + Sync + 'static] rt::Builder<api::Settings, Library>, rt::api::Response);
implement!([Send + Sync] rt::api::Request<'static>);
implement!([Send + 'static] http::Body);
implement!([Clone + Send + Sync + 'static]
    rt::Context, rt::ReadContext, rt::Server, rt::Announcer, http::Service, testing::Client);
implement!([Debug + Send + Sync + 'static] rt::Confirmed, rt::Refusal, rt::Refusal<api::BookCode>);
implement!([Clone + Debug + Send + Sync + 'static]
    rt::Completing, http::Options, testing::Reply, testing::Refused, ask::Form, ask::Field,
    ask::Sample, ask::Sampled, ask::Root, api::Settings);
implement!([Clone + Debug + PartialEq + Send + Sync + 'static]
    rt::Content, rt::ResourceContent, rt::Message, ask::FormAnswer, api::Book, api::Place,
    api::DescribeCardInput, api::BookVariables, api::DiscussArguments);
implement!([Copy + Debug + Send + Sync] rt::NoCode, ask::Roots);
implement!([Copy + Send + Sync] rt::api::Client<'static>);
implement!([Copy + Debug + Eq + Send + Sync] rt::api::Method, Nullable<u8>, api::BookCode);
implement!([Copy + Debug + Ord + Send + Sync] rt::LogLevel);
implement!([Copy + Debug + Display + Eq + Hash] api::BookState);
implement!([Clone + Debug + Display + Eq + Send + Sync + From<String>] Secret);
implement!([Default] rt::Announcer, http::Options, Nullable<Secret>, api::ShowCoverInput);
implement!([Error + Send + Sync + 'static] ask::AskError, rt::api::Error, testing::Refused);
implement!([ask::Question] ask::Form, ask::Sample, ask::Roots);
implement!([std::ops::Deref<Target = rt::Context>] rt::ReadContext);

#[test]
fn values_behave_as_documented() {
    let key = Secret::from("hunter2");
    assert_eq!(format!("{key} {key:?}"), "[redacted] [redacted]");
    assert_eq!(serde_json::to_value(&key).unwrap(), json!("hunter2"));

    assert!(Nullable::<u8>::Absent.is_absent());
    assert_eq!(Nullable::from(Some(3)), Nullable::Value(3));
    assert_eq!(Nullable::<u8>::Null.into_option(), None);

    let map: rt::Map<u8> = std::collections::BTreeMap::from([("a".to_owned(), 1)]);
    assert_eq!(json!(map), json!({ "a": 1 }));
    assert_eq!(api::FindBooksCode::TooManyRows.as_str(), "too_many_rows");
}

#[test]
fn log_levels_rise_in_order() {
    use rt::LogLevel::{Alert, Critical, Debug, Emergency, Error, Info, Notice, Warning};
    assert!([Debug, Info, Notice, Warning, Error, Critical, Alert, Emergency].is_sorted());
    assert_eq!(json!(Emergency), "emergency");
}

#[test]
fn generated_types_convert_to_and_from_json() {
    let written = json!({ "id": "a", "state": "on-loan", "shade": "red" });
    let book: api::Book = serde_json::from_value(written.clone()).unwrap();
    assert_eq!((book.state, &book.extra["shade"]), (api::BookState::OnLoan, &json!("red")));
    assert_eq!(json!(book), written);

    let variables = api::BookVariables { id: "a/b".into(), format: Some("text".into()) };
    assert_eq!(variables.uri(), "library://books/a%2Fb?format=text");
}
