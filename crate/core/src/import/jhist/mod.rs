//! `.jhist`: a line naming the encoding, a line with the writer's Avro schema, then events.
//!
//! Each encoding has a general parser that splits an event into its [`Shape`](shape::Shape), which
//! thousands of events share, and its holes: the numbers and strings that differ. [`templates`]
//! remembers the bytes between the holes, so that the next event of that shape is only compared.

pub mod binary;
pub mod json;
mod learned;
mod schema;
mod shape;
mod templates;

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Range;

use super::Sink;
use super::mapreduce::{self, CounterSet, Field, Record};
use crate::event::Status;
use crate::model::Counters;
use learned::Learned;
use shape::{Hole, Holes, Shape, ShapeBuilder};

/// How an encoding writes numbers and strings. The general parser and the templates share it.
trait Codec {
    /// The number at `at`, and where it ends.
    fn number(bytes: &[u8], at: usize) -> Option<(i64, usize)>;
    /// The content of the string at `at`, and where the string ends.
    fn string(bytes: &[u8], at: usize) -> Option<(Range<usize>, usize)>;
    fn decode(content: &[u8]) -> Cow<'_, str>;
}

/// Reads events one at a time, through a template when one fits.
struct Events<C> {
    learned: Learned,
    fast_path: bool,
    holes: Holes,
    job_id: String,
    codec: PhantomData<C>,
}

impl<C: Codec> Events<C> {
    fn new(learned: Learned, fast_path: bool) -> Self {
        let (holes, job_id, codec) = Default::default();
        Self { learned, fast_path, holes, job_id, codec }
    }

    /// Reads the event at the front of `bytes` and returns its length.
    /// `parse` is the encoding's general parser.
    fn read_one<'a, E>(
        &mut self,
        bytes: &'a [u8],
        sink: &mut Sink,
        parse: impl FnOnce(&mut ShapeBuilder<'_, 'a>) -> Result<usize, E>,
    ) -> Result<usize, E> {
        let Learned { templates, layouts, .. } = &mut self.learned;
        if self.fast_path
            && let Some((shape, length)) = templates.fit::<C>(bytes, &mut self.holes)
        {
            Filled::<C>::new(bytes, shape, &self.holes).emit(&mut self.job_id, sink);
            return Ok(length);
        }
        let mut builder = ShapeBuilder::new(&mut self.holes, layouts);
        let length = parse(&mut builder)?;
        let (shape, places) = builder.finish();
        Filled::<C>::new(bytes, &shape, &self.holes).emit(&mut self.job_id, sink);
        if self.fast_path {
            templates.learn(&bytes[..length], &places, shape);
        }
        Ok(length)
    }
}

/// A shape with its holes filled: one event.
struct Filled<'a, C> {
    bytes: &'a [u8],
    shape: &'a Shape,
    holes: &'a Holes,
    codec: PhantomData<C>,
}

impl<'a, C: Codec> Filled<'a, C> {
    fn new(bytes: &'a [u8], shape: &'a Shape, holes: &'a Holes) -> Self {
        Self { bytes, shape, holes, codec: PhantomData }
    }

    fn emit(&self, job_id: &mut String, sink: &mut Sink) {
        if let Some(subject) = self.shape.subject {
            mapreduce::emit(subject, self, job_id, sink);
        }
    }
}

impl<C: Codec> Record for Filled<'_, C> {
    fn text(&self, field: Field) -> Option<Cow<'_, str>> {
        self.keyword(field).map(C::decode)
    }

    fn keyword(&self, field: Field) -> Option<&[u8]> {
        let (Hole::String, at) = self.shape.fields[field as usize]? else { return None };
        Some(&self.bytes[self.holes.strings[at as usize].clone()])
    }

    fn number(&self, field: Field) -> Option<i64> {
        let (Hole::Number, at) = self.shape.fields[field as usize]? else { return None };
        Some(self.holes.numbers[at as usize])
    }

    fn counters(&self, set: CounterSet) -> Option<Counters<'_>> {
        let (layout, first) = self.shape.counters[set as usize].as_ref()?;
        Some(Counters { layout, values: self.holes.numbers[*first..].get(..layout.width())? })
    }

    fn implied_status(&self) -> Option<Status> {
        self.shape.implied_status
    }
}
