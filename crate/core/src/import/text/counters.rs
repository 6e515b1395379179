//! The two spellings of counters in text histories.

use std::sync::Arc;

use hashbrown::HashMap;
use memchr::{memchr_iter, memrchr};
use rustc_hash::FxBuildHasher;

use super::scan::{Dialect, unescape};
use crate::bytes::Key;
use crate::import::mapreduce::Layouts;
use crate::model::CounterLayout;

/// Past this many remembered lists, the cache starts afresh.
const MAX_SKELETONS: usize = 4096;

/// Splits a list into its values and its skeleton, which is all the rest.
/// Few skeletons occur, so each one's names are parsed once.
#[derive(Default)]
pub struct CounterParser {
    layouts: Layouts,
    known: HashMap<Box<[u8]>, Option<Arc<CounterLayout>>, FxBuildHasher>,
    skeleton: Vec<u8>,
}

impl CounterParser {
    pub fn parse(
        &mut self,
        list: &[u8],
        dialect: Dialect,
        values: &mut Vec<i64>,
    ) -> Option<Arc<CounterLayout>> {
        let is_bracketed = list.starts_with(b"{");
        values.clear();
        self.skeleton.clear();
        let mut copied = 0;
        let mut take = |start: usize, end: usize| {
            if let Some(value) = number(&list[start..end]) {
                values.push(value);
                self.skeleton.extend_from_slice(&list[copied..start]);
                copied = end;
            }
        };
        if is_bracketed {
            for close in memchr_iter(b']', list).filter(|&at| list[..at].ends_with(b")")) {
                take(memrchr(b'(', &list[..close]).map_or(0, |open| open + 1), close - 1);
            }
        } else {
            for end in memchr_iter(b',', list).chain([list.len()]) {
                take(memrchr(b':', &list[..end]).map_or(0, |colon| colon + 1), end);
            }
        }
        self.skeleton.extend_from_slice(&list[copied..]);
        self.layout(is_bracketed, dialect).filter(|layout| layout.width() == values.len())
    }

    fn layout(&mut self, is_bracketed: bool, dialect: Dialect) -> Option<Arc<CounterLayout>> {
        if let Some(layout) = self.known.get(&Key(&self.skeleton)) {
            return layout.clone();
        }
        let skeleton = dialect.decode(&self.skeleton);
        let names = if is_bracketed { bracketed_names } else { labelled_names };
        let names = names(&skeleton, &mut self.layouts);
        let layout = self.layouts.layout(&names);
        if self.known.len() == MAX_SKELETONS {
            self.known.clear();
        }
        self.known.insert(self.skeleton.as_slice().into(), layout.clone());
        layout
    }
}

/// `{(group)(label)[(NAME)(label)(1)]…}…`, where brackets inside a name have their own backslash.
fn bracketed_names(skeleton: &str, layouts: &mut Layouts) -> Vec<u32> {
    let bytes = skeleton.as_bytes();
    let (mut names, mut group) = (Vec::new(), Vec::new());
    let (mut at, mut open) = (0, 0);
    while let Some(byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'(' => open = at,
            b')' if bytes[..open].ends_with(b"{") => group = unescape(&bytes[open + 1..at]),
            b')' if bytes[..open].ends_with(b"[") => {
                names.push(layouts.name(&group, &unescape(&bytes[open + 1..at])));
            }
            _ => {}
        }
        at += 1;
    }
    names
}

/// `Group label.Counter label:1,…`
fn labelled_names(skeleton: &str, layouts: &mut Layouts) -> Vec<u32> {
    let labels = skeleton.strip_suffix(':').unwrap_or(skeleton).split(":,");
    let name = |label: &str| {
        let (group, name) = label.rsplit_once('.').unwrap_or(("", label));
        layouts.name(group.trim().as_bytes(), name.as_bytes())
    };
    labels.map(name).collect()
}

pub fn number(digits: &[u8]) -> Option<i64> {
    atoi_simd::parse::<i64, true, true>(digits).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Counters, Metric};

    fn parse(list: &str, dialect: Dialect) -> Vec<(String, String, Option<Metric>, i64)> {
        let mut values = Vec::new();
        let layout = CounterParser::default().parse(list.as_bytes(), dialect, &mut values).unwrap();
        let counters = Counters { layout: &layout, values: &values }.iter();
        counters.map(|(c, value)| (c.group.clone(), c.name.clone(), c.metric, value)).collect()
    }

    #[test]
    fn reads_twice_escaped_brackets() {
        let list = r"{(a\.b)(A)[(T \\(ms\\) \\[7\\])(t \\(9\\))(5000000000)][(N)(n)(-1)]}";
        let expected = [("T (ms) [7]", 5_000_000_000), ("N", -1)];
        let expected = expected.map(|(name, value)| ("a.b".into(), name.into(), None, value));
        assert_eq!(parse(list, Dialect::Escaped), expected);
    }

    #[test]
    fn reads_labels() {
        let list = "Job Counters .a, b: c:9,Map-Reduce Framework.Spilled Records:7";
        let spilled = Some(Metric::SpilledRecords);
        assert_eq!(
            parse(list, Dialect::Bare),
            [
                ("Job Counters".into(), "a, b: c".into(), None, 9),
                ("Map-Reduce Framework".into(), "Spilled Records".into(), spilled, 7)
            ]
        );
    }
}
