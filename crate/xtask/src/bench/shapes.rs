//! Times jobs of odd shapes, each at two sizes, to see that nothing grows faster than its input.

use anyhow::Result;

use super::doors::Door;
use super::inputs::Input;
use super::timings::{Timings, in_turns};
use super::{Options, heading};

pub const COLUMNS: [&str; 6] =
    ["Input", "Reader", "A tenth of it", "All of it", "Time grows", "Memory grows"];

/// One run of the largest takes about a minute.
const MAX_RUNS: u16 = 3;

type Shape = fn(u32) -> String;

/// Each with its larger size, when `--tasks` is 100,000.
const SHAPES: [(&str, u32, Shape); 5] = [
    ("tasks", 1_000_000, |n| format!("--tasks={n}")),
    ("reducers", 100_000, |n| format!("--tasks={} --reducers={n}", n + n / 10)),
    ("user counters", 5000, |n| format!("--tasks=1000 --counters={n}")),
    // Each task fails about 2.5 times.
    ("failures with long stacks", 1_000_000, |n| {
        format!("--tasks={} --mishaps=0.91 --frames=40", n / 5 * 2)
    }),
    ("hosts", 5000, |n| format!("--tasks={} --hosts={n}", 20 * n)),
];

pub fn run(options: &Options) -> Result<()> {
    let Options { tasks, seed, .. } = *options;
    heading("Shapes, as binary histories", 2, &COLUMNS);
    for (what, size, shape) in SHAPES {
        let size = (u64::from(size) * u64::from(tasks) / 100_000) as u32;
        let small = Input::generated("binary", seed, &shape(size / 10))?;
        let large = Input::generated("binary", seed, &shape(size))?;
        compare(&format!("{size} {what}"), [small, large], &options.doors, options.runs)?;
    }
    Ok(())
}

pub fn compare(name: &str, [small, large]: [Input; 2], doors: &[Door], runs: u16) -> Result<()> {
    let megabytes = large.megabytes();
    let pairs = doors.iter().flat_map(|door| [door.trial(&small), door.trial(&large)]);
    let all = in_turns(runs.min(MAX_RUNS), pairs)?;
    for (door, [small, large]) in doors.iter().zip(all.as_chunks().0) {
        let bytes = |it: &Timings| it.peak_bytes.map_or(f64::NAN, |bytes| bytes as f64);
        println!(
            "| {name}, {megabytes:.0} MB | {} | {small} | {large} | {:.1}x | {:.1}x |",
            door.name(),
            large.seconds() / small.seconds(),
            bytes(large) / bytes(small),
        );
    }
    Ok(())
}
