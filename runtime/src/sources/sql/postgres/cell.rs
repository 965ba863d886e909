//! One value of a row, from PostgreSQL's binary format to JSON.

use crate::sources::sql::rows::{bytes, float, string};
use fallible_iterator::FallibleIterator;
use jiff::civil::{Date, DateTime, Time, date};
use jiff::{SignedDuration, Span};
use postgres_protocol::types as wire;
use std::error::Error;
use std::fmt::Write;
use tokio_postgres::types::{FromSql, Kind, Type};
use toolcharter_common::text::hex;

type Decoded<T> = Result<T, Box<dyn Error + Sync + Send>>;

/// PostgreSQL counts days and microseconds from here.
const EPOCH: Date = date(2000, 1, 1);

/// As JSON text.
pub struct Cell(pub String);

impl FromSql<'_> for Cell {
    fn from_sql(kind: &Type, raw: &[u8]) -> Decoded<Self> {
        json(kind, raw).map(Self)
    }

    fn from_sql_null(_: &Type) -> Decoded<Self> {
        Ok(Self("null".into()))
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

fn json(kind: &Type, raw: &[u8]) -> Decoded<String> {
    Ok(match (kind, kind.kind()) {
        (_, Kind::Domain(inner)) => json(inner, raw)?,
        (_, Kind::Array(inner)) => array(inner, raw)?,
        (_, Kind::Enum(_)) => string(str::from_utf8(raw)?),
        (&Type::VOID, _) => "null".into(),
        (&Type::BOOL, _) => wire::bool_from_sql(raw)?.to_string(),
        (&Type::INT2, _) => wire::int2_from_sql(raw)?.to_string(),
        (&Type::INT4, _) => wire::int4_from_sql(raw)?.to_string(),
        (&Type::INT8, _) => wire::int8_from_sql(raw)?.to_string(),
        (&Type::OID, _) => wire::oid_from_sql(raw)?.to_string(),
        // By its shortest digits, or 0.1 would become 0.10000000149.
        (&Type::FLOAT4, _) => float(wire::float4_from_sql(raw)?.to_string().parse()?),
        (&Type::FLOAT8, _) => float(wire::float8_from_sql(raw)?),
        (&Type::NUMERIC, _) => numeric(raw).ok_or("a malformed number")?,
        (&Type::JSON, _) => str::from_utf8(raw)?.into(),
        // Its first byte is the format's version.
        (&Type::JSONB, _) => str::from_utf8(raw.get(1..).unwrap_or_default())?.into(),
        (&Type::BYTEA, _) => bytes(raw),
        (&Type::UUID, _) => {
            let digits = hex(&wire::uuid_from_sql(raw)?);
            string(&[0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-"))
        }
        (&Type::INET | &Type::CIDR, _) => {
            let inet = wire::inet_from_sql(raw)?;
            let is_one_host = *kind == Type::INET
                && inet.netmask() == if inet.addr().is_ipv4() { 32 } else { 128 };
            string(&if is_one_host {
                inet.addr().to_string()
            } else {
                format!("{}/{}", inet.addr(), inet.netmask())
            })
        }
        (
            &Type::DATE
            | &Type::TIME
            | &Type::TIMETZ
            | &Type::TIMESTAMP
            | &Type::TIMESTAMPTZ
            | &Type::INTERVAL,
            _,
        ) => string(&temporal(kind, raw)?),
        _ if <&str>::accepts(kind) || matches!(*kind, Type::XML | Type::CHAR) => {
            string(if *kind == Type::XML || *kind == Type::CHAR {
                str::from_utf8(raw)?
            } else {
                <&str>::from_sql(kind, raw)?
            })
        }
        _ => return Err("no JSON form".into()),
    })
}

/// In ISO 8601. A timestamp with a zone is in UTC.
fn temporal(kind: &Type, raw: &[u8]) -> Decoded<String> {
    let endless = |is_future| if is_future { "infinity" } else { "-infinity" }.to_owned();
    let moment = |micros| DateTime::from(EPOCH).checked_add(SignedDuration::from_micros(micros));
    Ok(match *kind {
        Type::DATE => match wire::date_from_sql(raw)? {
            days @ (i32::MIN | i32::MAX) => endless(days > 0),
            days => EPOCH.checked_add(Span::new().try_days(days)?)?.to_string(),
        },
        Type::TIME => match wire::time_from_sql(raw)? {
            86_400_000_000 => "24:00:00".into(),
            micros => {
                Time::midnight().checked_add(SignedDuration::from_micros(micros))?.to_string()
            }
        },
        Type::TIMETZ => {
            let (time, zone) = raw.split_at_checked(8).ok_or("a malformed time")?;
            let seconds_west = wire::int4_from_sql(zone)?;
            let (sign, seconds) =
                (if seconds_west > 0 { '-' } else { '+' }, seconds_west.unsigned_abs());
            let offset =
                format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
            format!(
                "{}{sign}{}",
                temporal(&Type::TIME, time)?,
                offset.strip_suffix(":00").unwrap_or(&offset)
            )
        }
        Type::INTERVAL => {
            let (micros, rest) = raw.split_first_chunk().ok_or("a malformed interval")?;
            let (days, months) = rest.split_at_checked(4).ok_or("a malformed interval")?;
            let (micros, days, months) = (
                i64::from_be_bytes(*micros),
                wire::int4_from_sql(days)?,
                wire::int4_from_sql(months)?,
            );
            // The three parts are independent, and may differ in sign.
            let sign = if micros < 0 { "-" } else { "" };
            let seconds = format!(
                "{}.{:06}",
                micros.unsigned_abs() / 1_000_000,
                micros.unsigned_abs() % 1_000_000
            );
            format!(
                "P{months}M{days}DT{sign}{}S",
                seconds.trim_end_matches('0').trim_end_matches('.')
            )
        }
        _ => match wire::timestamp_from_sql(raw)? {
            micros @ (i64::MIN | i64::MAX) => endless(micros > 0),
            micros => {
                format!("{}{}", moment(micros)?, if *kind == Type::TIMESTAMPTZ { "Z" } else { "" })
            }
        },
    })
}

/// With all its digits. They come in groups of four, and `weight` is the first group's power of 10,000.
fn numeric(raw: &[u8]) -> Option<String> {
    let words: Vec<u16> = raw.as_chunks().0.iter().map(|pair| u16::from_be_bytes(*pair)).collect();
    let [_, weight, sign, scale, groups @ ..] = &words[..] else { return None };
    let mut text = String::from(match sign {
        0x0000 => "",
        0x4000 => "-",
        0xD000 => return Some(float(f64::INFINITY)),
        0xF000 => return Some(float(f64::NEG_INFINITY)),
        _ => return Some(float(f64::NAN)),
    });
    let (weight, scale) = (i32::from(weight.cast_signed()), usize::from(*scale));
    let group = |power: i32| {
        usize::try_from(weight - power).ok().and_then(|at| groups.get(at)).unwrap_or(&0)
    };
    write!(text, "{}", group(weight.max(0))).ok()?;
    for power in (0..weight).rev() {
        write!(text, "{:04}", group(power)).ok()?;
    }
    if scale > 0 {
        let fraction: String =
            (1..=scale.div_ceil(4) as i32).map(|power| format!("{:04}", group(-power))).collect();
        text.extend([".", &fraction[..scale]]);
    }
    Some(text)
}

fn array(inner: &Type, raw: &[u8]) -> Decoded<String> {
    let array = wire::array_from_sql(raw)?;
    let mut items: Vec<String> =
        array.values().map(|raw| Ok(Cell::from_sql_nullable(inner, raw)?.0)).collect()?;
    let lengths: Vec<usize> =
        array.dimensions().map(|dimension| Ok(usize::try_from(dimension.len)?)).collect()?;
    for length in lengths.into_iter().rev() {
        items = items.chunks(length.max(1)).map(|list| format!("[{}]", list.join(","))).collect();
    }
    Ok(items.pop().unwrap_or("[]".into()))
}
