//! Times and memory, over several runs.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use serde::Deserialize;
use wait4::Wait4;

use super::quantile;

#[derive(Default, Deserialize)]
pub struct Timings {
    pub millis: Vec<f64>,
    pub peak_bytes: Option<u64>,
}

/// Each call is one run.
pub type Trial<'a> = Box<dyn FnMut() -> Result<Timings> + 'a>;

/// A shared machine's speed drifts, so trials that are to be compared take turns.
pub fn in_turns<'a>(
    runs: u16,
    trials: impl IntoIterator<Item = Trial<'a>>,
) -> Result<Vec<Timings>> {
    let mut trials = Vec::from_iter(trials.into_iter().map(|trial| (trial, Timings::default())));
    for _ in 0..runs {
        for (trial, all) in &mut trials {
            let run = trial()?;
            all.millis.extend(run.millis);
            all.peak_bytes = all.peak_bytes.max(run.peak_bytes);
        }
    }
    Ok(trials.into_iter().map(|(_, all)| all).collect())
}

impl Timings {
    pub fn of(command: &mut Command) -> Result<Self> {
        // On Linux a child starts with its parent's peak, so this resets ours.
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let start = Instant::now();
        let used = command.stdin(Stdio::null()).stdout(Stdio::null()).spawn()?.wait4()?;
        ensure!(used.status.success(), "{:?} failed", command.get_program());
        let millis = vec![start.elapsed().as_secs_f64() * 1000.0];
        Ok(Self { millis, peak_bytes: Some(used.rusage.maxrss) })
    }

    pub fn seconds(&self) -> f64 {
        quantile(&self.millis, 0.5) / 1000.0
    }

    pub fn time(&self) -> String {
        match self.seconds() {
            short @ ..0.1 => format!("{:.0} ms", short * 1000.0),
            long => format!("{long:.2} s"),
        }
    }

    pub fn memory(&self) -> String {
        self.peak_bytes.map_or(String::new(), |bytes| format!("{:.0} MB", bytes as f64 / 1e6))
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, {}", self.time(), self.memory())
    }
}
