//! Splits a text history into records and pairs. Values span lines, so it follows quotes.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memrchr};

use crate::bytes::lossy;

const KINDS: [&[u8]; 6] =
    [b"Task ", b"MapAttempt ", b"ReduceAttempt ", b"Job ", b"Meta ", b"Jobtracker "];
/// What follows a quote is judged by this many bytes, however the file was cut into chunks.
const LOOKAHEAD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// 0.19 and later: records end in ` .`, and a backslash precedes `.`, `=`, `"` and itself.
    Escaped,
    /// Earlier: no escapes, so a quote inside a value looks like its end.
    Bare,
}

impl Dialect {
    pub fn decode(self, value: &[u8]) -> Cow<'_, str> {
        if self == Self::Bare || memchr(b'\\', value).is_none() {
            return lossy(value);
        }
        lossy(&unescape(value)).into_owned().into()
    }
}

/// Drops each escaping backslash.
pub fn unescape(escaped: &[u8]) -> Vec<u8> {
    let mut bytes = escaped.iter();
    let mut plain = Vec::with_capacity(escaped.len());
    while let Some(byte) = bytes.next() {
        plain.push(if *byte == b'\\' { *bytes.next().unwrap_or(byte) } else { *byte });
    }
    plain
}

pub enum Scan {
    Whole(usize),
    /// This many bytes are no record, or a record that another one interrupts.
    Damaged(usize),
    Short,
}

/// Scans the record at the front of `bytes`, adding each whole key and value to `pairs`.
pub fn record<'a>(
    bytes: &'a [u8],
    dialect: Dialect,
    at_end: bool,
    pairs: &mut Vec<(&'a [u8], &'a [u8])>,
) -> Scan {
    let Some((mut key, mut value)) = opening(bytes) else {
        return memchr(b'\n', bytes).map_or(Scan::Short, Scan::Damaged);
    };
    for quote in memchr_iter(b'"', bytes) {
        if quote < value || (dialect == Dialect::Escaped && is_escaped(&bytes[..quote])) {
            continue;
        }
        let after = &bytes[quote + 1..];
        if after.len() < LOOKAHEAD && !at_end {
            return Scan::Short;
        }
        let after = &after[..after.len().min(LOOKAHEAD)];
        if let Some(next) = after.strip_prefix(b" ").and_then(key_length) {
            pairs.push((&bytes[key..value - 2], &bytes[value..quote]));
            key = quote + 2;
            value = key + next + 2;
        } else if let Some(ending) = record_ending(after) {
            pairs.push((&bytes[key..value - 2], &bytes[value..quote]));
            return Scan::Whole(quote + 1 + ending);
        } else if let Some(line) = memrchr(b'\n', &bytes[value..quote]).map(|at| value + at + 1)
            && opening(&bytes[line..=quote]).is_some()
        {
            return Scan::Damaged(line);
        }
    }
    Scan::Short
}

/// Where the first key and its value start, if `bytes` opens a record.
fn opening(bytes: &[u8]) -> Option<(usize, usize)> {
    let key = KINDS.iter().find(|kind| bytes.starts_with(kind))?.len();
    Some((key, key + key_length(&bytes[key..])? + 2))
}

/// The length of `KEY`, if `bytes` starts with `KEY="`.
fn key_length(bytes: &[u8]) -> Option<usize> {
    let length = bytes.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'_')).count();
    (length > 0 && bytes[length..].starts_with(b"=\"")).then_some(length)
}

fn is_escaped(before: &[u8]) -> bool {
    before.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// The length of the record's ending, if the quote before `after` is its last.
fn record_ending(after: &[u8]) -> Option<usize> {
    let dot = if after.starts_with(b" .") { 2 } else { 0 };
    let line_end = memchr(b'\n', after).unwrap_or(after.len());
    let next = after[line_end..].trim_ascii_start();
    // With no dot, only the next line tells the end from a message that ends in a quote.
    let is_last = dot > 0 || next.is_empty() || KINDS.iter().any(|kind| next.starts_with(kind));
    (after[dot..line_end].trim_ascii().is_empty() && is_last).then_some(line_end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str, dialect: Dialect) -> (Vec<String>, Scan) {
        let mut pairs = Vec::new();
        let scan = record(text.as_bytes(), dialect, true, &mut pairs);
        (pairs.iter().map(|(_, value)| dialect.decode(value).into()).collect(), scan)
    }

    #[test]
    fn undoes_escapes() {
        let (found, _) = values(r#"Job A="a\.b\=\"c\" \\" B="" ."#, Dialect::Escaped);
        assert_eq!(found, [r#"a.b="c" \"#, ""]);
    }

    #[test]
    fn keeps_bare_quotes_in_a_value() {
        let text = "Task ERROR=\"For input: \"x\"\n\tat C:\\a\" B=\"1\"\nJob A=\"2\"\n";
        assert_eq!(values(text, Dialect::Bare).0, ["For input: \"x\"\n\tat C:\\a", "1"]);
    }

    #[test]
    fn a_cut_value_does_not_swallow_the_next_record() {
        let (found, scan) = values("Task A=\"1\" B=\"cu\nJob C=\"2\" .\n", Dialect::Escaped);
        assert_eq!(found, ["1"]);
        assert!(matches!(scan, Scan::Damaged(17)));
    }
}
