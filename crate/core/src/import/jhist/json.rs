//! The `Avro-Json` encoding: one event a line. Fields carry their names, so it needs no schema.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memchr3};
use serde::de::IgnoredAny;

use super::learned::Learned;
use super::shape::{MAX_DEPTH, Place, ShapeBuilder};
use super::{Codec, Events};
use crate::bytes::lossy;
use crate::import::{Importer, Problem, Sink};

const HEADER: &[u8] = b"Avro-Json";

pub fn open(rest: &[u8], fast_path: bool) -> Option<Box<dyn Importer>> {
    let line = &rest[..memchr(b'\n', rest).unwrap_or(rest.len())];
    // `tail` and `grep` lose the header, but leave whole events.
    let is_event = line.starts_with(b"{\"type\":")
        && memchr::memmem::find(line, b"\"org.apache.hadoop.mapreduce.jobhistory").is_some();
    (line.trim_ascii() == HEADER || is_event)
        .then(|| Box::new(Events::<Json>::new(Learned::recall(None), fast_path)) as _)
}

impl Importer for Events<Json> {
    fn read(&mut self, bytes: &[u8], at_end: bool, sink: &mut Sink) -> Result<usize, Problem> {
        let mut rest = bytes.trim_ascii_start();
        while !rest.is_empty() {
            let event = self.read_one(rest, sink, |builder| {
                Walker { bytes: rest, at: 0, builder }.event().ok_or(())
            });
            let length = match (event, at_end) {
                (Ok(length), _) => length,
                (Err(()), _) if let Some(line) = memchr(b'\n', rest) => {
                    sink.unreadable_records += usize::from(rest[..line].trim_ascii() != HEADER);
                    line
                }
                (Err(()), true) => {
                    sink.cut_off = true;
                    rest.len()
                }
                (Err(()), false) => break,
            };
            rest = rest[length..].trim_ascii_start();
        }
        Ok(bytes.len() - rest.len())
    }

    fn close(self: Box<Self>, _problem: Option<&Problem>, _sink: &mut Sink) {
        self.learned.keep();
    }
}

struct Json;

impl Codec for Json {
    #[inline(always)]
    fn number(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
        // Half of all numbers are 0.
        if let Some([b'0', b',' | b'}']) = bytes.get(at..at + 2) {
            return Some((0, at + 1));
        }
        let (value, length) =
            atoi_simd::parse_prefix::<i64, false, false>(bytes.get(at..)?).ok()?;
        Some((value, at + length))
    }

    #[inline]
    fn string(bytes: &[u8], at: usize) -> Option<(Range<usize>, usize)> {
        if *bytes.get(at)? != b'"' {
            return None;
        }
        let mut end = at + 1;
        loop {
            end += memchr3(b'"', b'\\', b'\n', bytes.get(end..)?)?;
            match bytes[end] {
                b'"' => return Some((at + 1..end, end + 1)),
                b'\\' if bytes.get(end + 1) != Some(&b'\n') => end += 2,
                _ => return None,
            }
        }
    }

    fn decode(content: &[u8]) -> Cow<'_, str> {
        let text = lossy(content);
        if memchr(b'\\', content).is_none() {
            return text;
        }
        serde_json::from_str(&format!("\"{text}\"")).map_or(text, Cow::Owned)
    }
}

/// The general parser. It walks the JSON itself because templates need each value's position.
/// `None` means that the line is no JSON object, or not yet a whole one.
struct Walker<'w, 'b, 'a> {
    bytes: &'a [u8],
    at: usize,
    builder: &'w mut ShapeBuilder<'b, 'a>,
}

impl<'a> Walker<'_, '_, 'a> {
    fn event(&mut self) -> Option<usize> {
        self.expect(b'{')?;
        self.object(Place::Root, 0)?;
        Some(self.at)
    }

    fn value(&mut self, place: Place, depth: usize) -> Option<()> {
        let first = self.peek().filter(|_| depth < MAX_DEPTH)?;
        let start = self.at;
        match first {
            b'{' => {
                self.at += 1;
                self.object(place, depth + 1)?;
            }
            b'[' => {
                self.at += 1;
                self.list(b']', |walker| walker.value(place, depth + 1))?;
            }
            b'"' => {
                let content = self.string()?;
                let raw = &self.bytes[content.clone()];
                self.builder.string(place, content, start..self.at, || unescaped(raw));
            }
            _ => self.scalar(place)?,
        }
        Some(())
    }

    fn object(&mut self, place: Place, depth: usize) -> Option<()> {
        self.list(b'}', |walker| {
            walker.peek()?;
            let key = walker.string()?;
            walker.expect(b':')?;
            walker.value(place.child(&walker.bytes[key]), depth)
        })?;
        self.builder.end_record(place);
        Some(())
    }

    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        if self.peek()? != close {
            item(self)?;
            while self.expect(b',').is_some() {
                item(self)?;
            }
        }
        self.expect(close)
    }

    /// An integer, or something that no field of ours holds: `null`, a boolean or a fraction.
    fn scalar(&mut self, place: Place) -> Option<()> {
        let start = self.at;
        let is_token = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        self.at += self.bytes[start..].iter().take_while(is_token).count();
        match Json::number(self.bytes, start) {
            Some((value, end)) if end == self.at => self.builder.number(place, value, start..end),
            _ => {
                serde_json::from_slice::<IgnoredAny>(&self.bytes[start..self.at]).ok()?;
            }
        }
        Some(())
    }

    fn string(&mut self) -> Option<Range<usize>> {
        let (content, end) = Json::string(self.bytes, self.at)?;
        self.at = end;
        Some(content)
    }

    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.peek()? == byte).then(|| self.at += 1)
    }

    /// The next byte that is not a space. An event never spans lines.
    fn peek(&mut self) -> Option<u8> {
        while matches!(self.bytes.get(self.at)?, b' ' | b'\t') {
            self.at += 1;
        }
        Some(self.bytes[self.at])
    }
}

fn unescaped(content: &[u8]) -> Cow<'_, [u8]> {
    match memchr(b'\\', content) {
        Some(_) => Json::decode(content).into_owned().into_bytes().into(),
        None => content.into(),
    }
}
