//! The `Avro-Binary` encoding: events back to back, with no lengths, so damage ends the reading.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use memchr::memchr;

use super::learned::Learned;
use super::schema::{Schema, Type, TypeId};
use super::shape::{MAX_DEPTH, Place, ShapeBuilder};
use super::{Codec, Events};
use crate::bytes::lossy;
use crate::import::{Importer, Problem, Sink};

const HEADER: &[u8] = b"Avro-Binary";
const MAX_VARINT_BYTES: usize = 10;
/// Values that take no bytes could keep a damaged event going for ever.
const MAX_VALUES_PER_BYTE: usize = 8;

pub fn open(rest: &[u8], fast_path: bool) -> Option<Box<dyn Importer>> {
    let line = &rest[..memchr(b'\n', rest).unwrap_or(rest.len())];
    let events = || Events::new(Learned::default(), fast_path);
    (line.trim_ascii() == HEADER)
        .then(|| Box::new(BinaryImporter { schema: None, events: events() }) as _)
}

struct BinaryImporter {
    schema: Option<Rc<Schema>>,
    events: Events<Binary>,
}

enum Stop {
    /// The bytes end before the event does.
    Short,
    Damaged,
}

impl Importer for BinaryImporter {
    fn read(&mut self, bytes: &[u8], at_end: bool, sink: &mut Sink) -> Result<usize, Problem> {
        let mut at = 0;
        while at < bytes.len() {
            let rest = &bytes[at..];
            // No event starts with `A`, so a header can also follow events: `cat *.jhist`.
            let step = match &self.schema {
                Some(schema) if rest[0] != HEADER[0] => {
                    self.events.read_one(rest, sink, |builder| Walker::event(schema, rest, builder))
                }
                _ => self.read_header(rest)?,
            };
            match step {
                Ok(length) => at += length,
                Err(Stop::Short) => {
                    sink.cut_off = at_end && !rest.trim_ascii().is_empty();
                    break;
                }
                Err(Stop::Damaged) => {
                    return Err("The binary data is damaged, so only what comes before the \
                                damage could be read. Copy the file again with `hadoop fs -get`."
                        .into());
                }
            }
        }
        Ok(at)
    }

    fn close(mut self: Box<Self>, _problem: Option<&Problem>, _sink: &mut Sink) {
        self.put_schema_away();
    }
}

impl BinaryImporter {
    fn read_header(&mut self, bytes: &[u8]) -> Result<Result<usize, Stop>, Problem> {
        let mut line_ends = memchr::memchr_iter(b'\n', bytes);
        let (Some(first), Some(second)) = (line_ends.next(), line_ends.next()) else {
            return Ok(Err(Stop::Short));
        };
        if bytes[..first].trim_ascii() != HEADER {
            return Ok(Err(Stop::Damaged));
        }
        if first != HEADER.len() {
            return Err("It is a binary history that was saved again as text, which destroys it. \
                        Copy it with `hadoop fs -get`, not through an editor or PowerShell's `>`."
                .into());
        }
        self.put_schema_away();
        let learned = Learned::recall(Some(&bytes[first..second]));
        let damaged = "It is a binary history, but the schema on its second line is damaged.";
        self.schema = Some(learned.schema.clone().ok_or(damaged)?);
        self.events.learned = learned;
        Ok(Ok(second + 1))
    }

    fn put_schema_away(&mut self) {
        if self.schema.take().is_some() {
            std::mem::take(&mut self.events.learned).keep();
        }
    }
}

struct Binary;

impl Codec for Binary {
    /// A zigzag varint.
    #[inline(always)]
    fn number(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
        let (zigzag, length) = varint(bytes.get(at..)?)?;
        Some(((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64), at + length))
    }

    #[inline]
    fn string(bytes: &[u8], at: usize) -> Option<(Range<usize>, usize)> {
        let (length, start) = Self::number(bytes, at)?;
        let end = start.checked_add(length.try_into().ok()?).filter(|&end| end <= bytes.len())?;
        Some((start..end, end))
    }

    fn decode(content: &[u8]) -> Cow<'_, str> {
        lossy(content)
    }
}

/// The value and its length. Up to eight bytes are read at once: the processor cannot guess where a
/// loop over them would end.
#[inline(always)]
fn varint(bytes: &[u8]) -> Option<(u64, usize)> {
    const MORE: u64 = 0x8080_8080_8080_8080;
    if let [byte @ ..0x80, ..] = bytes {
        return Some((u64::from(*byte), 1));
    }
    let word = bytes.first_chunk().map_or(MORE, |first| u64::from_le_bytes(*first));
    let ends = !word & MORE;
    if ends == 0 {
        return long_varint(bytes);
    }
    let sevens = word & (ends ^ (ends - 1)) & !MORE;
    let pairs = sevens & 0x007f_007f_007f_007f | (sevens & 0x7f00_7f00_7f00_7f00) >> 1;
    let fours = pairs & 0x0000_3fff_0000_3fff | (pairs & 0x3fff_0000_3fff_0000) >> 2;
    Some((fours & 0x0fff_ffff | fours >> 32 << 28, ends.trailing_zeros() as usize / 8 + 1))
}

#[cold]
fn long_varint(bytes: &[u8]) -> Option<(u64, usize)> {
    let length = 1 + bytes.iter().take(MAX_VARINT_BYTES).position(|byte| *byte < 0x80)?;
    let sevens = bytes[..length].iter().rev().map(|byte| u64::from(byte & 0x7f));
    Some((sevens.fold(0, |value, seven| value << 7 | seven), length))
}

/// The general parser: it follows the writer's schema.
struct Walker<'w, 'b, 'a> {
    schema: &'w Schema,
    bytes: &'a [u8],
    at: usize,
    values: usize,
    builder: &'w mut ShapeBuilder<'b, 'a>,
}

impl<'w, 'b, 'a> Walker<'w, 'b, 'a> {
    fn event(
        schema: &'w Schema,
        bytes: &'a [u8],
        builder: &'w mut ShapeBuilder<'b, 'a>,
    ) -> Result<usize, Stop> {
        let mut walker = Self { schema, bytes, at: 0, values: 0, builder };
        walker.value(schema.root, Place::Root, 0)?;
        if walker.at == 0 { Err(Stop::Damaged) } else { Ok(walker.at) }
    }

    fn value(&mut self, id: TypeId, place: Place, depth: usize) -> Result<(), Stop> {
        self.values += 1;
        if depth == MAX_DEPTH || self.values / MAX_VALUES_PER_BYTE > self.at + MAX_DEPTH {
            return Err(Stop::Damaged);
        }
        let start = self.at;
        match &self.schema.types[id] {
            Type::Number => {
                let value = self.number()?;
                self.builder.number(place, value, start..self.at);
            }
            Type::String => self.string(place)?,
            Type::Opaque(size) => {
                self.bytes[start..].get(..*size).ok_or(Stop::Short)?;
                self.at += size;
            }
            Type::Enum(symbols) => {
                let symbol = self.choice(symbols)?;
                if place == Place::Kind {
                    self.builder.kind(symbol.as_bytes());
                }
            }
            Type::Union(branches) => {
                let branch = *self.choice(branches)?;
                self.value(branch, place, depth + 1)?;
            }
            Type::Array(item) => self.blocks(|walker| walker.value(*item, place, depth + 1))?,
            Type::Map(item) => self.blocks(|walker| {
                let entry = place.child(b"");
                walker.string(entry)?;
                walker.value(*item, entry, depth + 1)
            })?,
            Type::Record(fields) => {
                for (name, field) in fields {
                    self.value(*field, place.child(name.as_bytes()), depth + 1)?;
                }
                self.builder.end_record(place);
            }
        }
        Ok(())
    }

    /// Arrays and maps come in counted blocks. A negative count is followed by the block's size.
    fn blocks(&mut self, mut item: impl FnMut(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        loop {
            let count = self.number()?;
            if count == 0 {
                return Ok(());
            }
            if count < 0 {
                self.number()?;
            }
            (0..count.unsigned_abs()).try_for_each(|_| item(self))?;
        }
    }

    fn choice<'s, T>(&mut self, options: &'s [T]) -> Result<&'s T, Stop> {
        usize::try_from(self.number()?).ok().and_then(|at| options.get(at)).ok_or(Stop::Damaged)
    }

    fn string(&mut self, place: Place) -> Result<(), Stop> {
        let start = self.at;
        let Some((content, end)) = Binary::string(self.bytes, start) else {
            return Err(if self.number()? < 0 { Stop::Damaged } else { Stop::Short });
        };
        let raw = &self.bytes[content.clone()];
        self.builder.string(place, content, start..end, || raw.into());
        self.at = end;
        Ok(())
    }

    fn number(&mut self) -> Result<i64, Stop> {
        let is_short = self.bytes.len() - self.at < MAX_VARINT_BYTES;
        let stop = if is_short { Stop::Short } else { Stop::Damaged };
        let (value, end) = Binary::number(self.bytes, self.at).ok_or(stop)?;
        self.at = end;
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_a_varint_of_each_length_whatever_follows() {
        for value in (0..64).map(|shift| 0xb5ad_4ece_da1c_e2a9_u64 >> shift) {
            let length = (value.ilog2() / 7 + 1) as usize;
            let mut bytes = Vec::from_iter((0..length).map(|at| (value >> (7 * at)) as u8 | 0x80));
            assert_eq!(super::varint(&bytes), None);
            bytes[length - 1] &= 0x7f;
            for after in [&[][..], &[0; 9], &[0xff; 9]] {
                assert_eq!(super::varint(&[&bytes, after].concat()), Some((value, length)));
            }
        }
    }
}
