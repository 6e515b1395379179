//! What is stored, in InfluxDB's line protocol. See `docs/live-pipeline.md`.

use std::borrow::Cow;
use std::fmt::Write;

use jobvitals_core::live::{GAUGES, Values};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::hub::Sample;

/// Each name ends in the version of its layout.
pub const CLUSTER: &str = "cluster_v1";
pub const HOST: &str = "host_v1";
pub const ATTEMPT: &str = "attempt_v1";
pub const FACTS: &str = "facts_v1";
/// A string field holds at most 64 KB.
const PIECE_BYTES: usize = 30_000;

/// The protocol has no escape for a line end in a tag. This is safe in points and in queries alike.
pub fn encode(name: &str) -> Cow<'_, str> {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(name, UNSAFE).into()
}

pub fn sample(&Sample { host, time, values, attempts }: &Sample) -> String {
    let mut text = String::new();
    let mut point = |head: std::fmt::Arguments, values: Values| {
        let mut known = GAUGES
            .iter()
            .zip(values)
            .filter_map(|(name, it)| Some((name, it.filter(|it| it.is_finite())?)));
        let Some((name, value)) = known.next() else { return };
        let _ = write!(text, "{head}{name}={value}");
        for (name, value) in known {
            let _ = write!(text, ",{name}={value}");
        }
        let _ = writeln!(text, " {time}000000");
    };
    let Some(host) = host.map(encode) else {
        point(format_args!("{CLUSTER} "), values);
        return text;
    };
    point(format_args!("{HOST},host={host} "), values);
    // As a tag, the attempt would soon pass the limit on series. Its slot only keeps points apart.
    for (slot, (id, values)) in attempts.iter().enumerate() {
        point(
            format_args!("{ATTEMPT},host={host},slot={slot} attempt=\"{}\",", encode(id)),
            *values,
        );
    }
    text
}

/// Each piece takes the nanosecond after `last_time`, which keeps their order.
pub fn facts(mut line: &str, last_time: &mut i64) -> String {
    let mut text = String::new();
    for piece in 0.. {
        let (head, rest) = line.split_at(line.floor_char_boundary(PIECE_BYTES));
        let (quoted, is_last) = (head.replace('\\', r"\\").replace('"', "\\\""), rest.is_empty());
        *last_time += 1;
        let _ = writeln!(
            text,
            "{FACTS} piece={piece}i,is_last={is_last},text=\"{quoted}\" {last_time}"
        );
        if is_last {
            break;
        }
        line = rest;
    }
    text
}

/// `None` for a single point.
pub fn halves(points: &str) -> Option<[&str; 2]> {
    let first = points.split_inclusive('\n').take(points.lines().count() / 2).map(str::len).sum();
    (first > 0).then(|| points.split_at(first).into())
}

#[cfg(test)]
mod tests {
    use jobvitals_core::live::HostLoad;

    use super::*;

    #[test]
    fn halves_are_whole_points() {
        assert_eq!(halves("a long one\nb\nc\n"), Some(["a long one\n", "b\nc\n"]));
        assert_eq!(halves("a\n"), None);
    }

    #[test]
    fn a_point_has_only_known_values_and_no_character_that_needs_escaping() {
        let load = HostLoad { cpu: Some(0.5), other_cpu: Some(f32::NAN), ..HostLoad::default() };
        let values = HostLoad { memory: Some(2e9), ..load }.values();
        let attempts = &[("idle", Values::default()), ("x\"", values)];
        assert_eq!(
            sample(&Sample { host: Some("a b,\n"), time: 7, values, attempts }),
            "host_v1,host=a%20b%2C%0A cpu=0.5,memory=2000000000 7000000\n\
             attempt_v1,host=a%20b%2C%0A,slot=1 attempt=\"x%22\",cpu=0.5,memory=2000000000 7000000\n"
        );
    }
}
