//! Names the Rust type that each kind of schema gets.

use crate::api::{
    Book, DescribeCardInput, DescribeCardInputMode, IntegerOrString, Place, PlaceObject,
};
use toolcharter_runtime::serde_json::Value;
use toolcharter_runtime::{Map, Nullable, Secret};

pub fn describe(card: DescribeCardInput) -> String {
    // Without `..`, so that a field which a later release adds does not compile.
    let DescribeCardInput {
        mode,
        place,
        year,
        copies,
        price,
        rare,
        tags,
        book,
        shelved,
        note,
        counts,
        pin,
        code,
        anything,
        r#type,
        print_run,
        extra,
    } = card;
    let plain: (i64, u64, f64, bool, Vec<String>, String) =
        (year, copies, price, rare, tags, r#type);
    let optional: (Option<String>, Option<i64>, Option<Map<i64>>) = (shelved, print_run, counts);
    let note: Nullable<String> = note;
    let pin: Option<Secret> = pin;
    let anything: Option<Value> = anything;
    let extra: Map<Value> = extra;
    let sequel: Option<Box<Book>> = book.sequel;

    let mode = match mode {
        DescribeCardInputMode::Brief => mode.as_str().to_owned(),
        DescribeCardInputMode::InFull => mode.to_string(),
    };
    let place = match place {
        Place::String(room) => room,
        Place::Object(PlaceObject { shelf, extra: _ }) => format!("shelf {shelf}"),
    };
    let code = code.map(|code| match code {
        IntegerOrString::Integer(number) => format!("number {number}"),
        IntegerOrString::String(text) => text,
    });
    [
        format!("{mode} {place} {code:?}"),
        format!("{plain:?}"),
        format!("{optional:?}"),
        format!("{note:?} {pin:?} {:?}", sequel.map(|sequel| sequel.state)),
        format!("{:?} {:?}", anything.map(|value| value.to_string()), extra.keys()),
    ]
    .join("\n")
}
