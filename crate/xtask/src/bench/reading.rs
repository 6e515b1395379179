//! Times each interface beside Hadoop's own parser, in one run on the same files.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use super::doors::Door;
use super::inputs::Input;
use super::timings::{Timings, Trial, in_turns};
use super::{Options, heading, quantile};
use crate::hadoop::JavaProject;
use crate::shell::{Daemon, Run};

const JVM_WARM_UPS: u16 = 2;
const HEAP_STEP_MB: usize = 256;
const MAX_HEAP_MB: usize = 16 << 10;

pub fn run(Options { tasks, seed, runs, doors, .. }: &Options) -> Result<()> {
    let peer = JavaProject::build("peer")?;
    let doors = [doors, &[Door::BareRead][..]].concat();
    let columns = ["Input", "Reader", "Time", "Range", "Times faster", "Peak memory"];
    heading(&format!("{tasks} tasks, seed {seed}, median of {runs} runs"), 2, &columns);
    let mut heap_mb = 0;
    for format in ["json", "binary"] {
        let history = Input::generated(format, *seed, &format!("--tasks={tasks}"))?;
        let ours = doors.iter().map(|door| door.trial(&history));
        let mut all = in_turns(*runs, [warm_hadoop(&peer, &history)?].into_iter().chain(ours))?;
        // A JVM that has parsed the file many times has grown its heap beyond what one parse needs.
        let one_parse = Timings::of(&mut parse(&peer, &[], &history.path)?)?;
        let hadoop = Timings { millis: all.remove(0).millis, ..one_parse };
        let row = |reader: &str, own: &Timings| {
            let [least, most] = [0.0, 1.0].map(|share| quantile(&own.millis, share) / 1000.0);
            println!(
                "| {format}, {:.0} MB | {reader} | {} | {least:.2}–{most:.2} | {:.1} | {} |",
                history.megabytes(),
                own.time(),
                hadoop.seconds() / own.seconds(),
                own.memory(),
            );
        };
        row("Hadoop's `JobHistoryParser`", &hadoop);
        doors.iter().zip(&all).for_each(|(door, own)| row(door.name(), own));
        // What the parser builds is the same from both.
        if format == "binary" {
            heap_mb = smallest_heap_mb(&peer, &history.path)?;
        }
    }
    println!("\nHadoop's smallest working heap, in steps of {HEAP_STEP_MB} MiB: {heap_mb} MiB");
    Ok(())
}

fn parse(peer: &JavaProject, jvm_options: &[&str], history: &Path) -> Result<Command> {
    let mut java = peer.java(jvm_options, "HistoryPeer")?;
    java.arg("time").arg(history).stdin(Stdio::null());
    Ok(java)
}

/// One JVM, which waits between its turns.
fn warm_hadoop<'a>(peer: &JavaProject, history: &'a Input) -> Result<Trial<'a>> {
    let mut java = parse(peer, &[], &history.path)?;
    let mut jvm = Daemon(java.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?);
    let mut printed = BufReader::new(jvm.0.stdout.take().context("no output")?).lines();
    printed.next().context("Hadoop's parser failed")??;
    let mut again = move || {
        history.warm()?;
        let Daemon(java) = &mut jvm;
        writeln!(java.stdin.as_mut().context("no input")?)?;
        let millis = printed.next().context("Hadoop's parser failed")??.parse()?;
        Ok(Timings { millis: vec![millis], peak_bytes: None })
    };
    (1..JVM_WARM_UPS).try_for_each(|_| again().map(drop))?;
    Ok(Box::new(again))
}

fn smallest_heap_mb(peer: &JavaProject, history: &Path) -> Result<usize> {
    let is_enough = |mb: &usize| {
        let java = parse(peer, &[&format!("-Xmx{mb}m")], history);
        java.and_then(|mut java| java.stderr(Stdio::null()).read()).is_ok()
    };
    (HEAP_STEP_MB..=MAX_HEAP_MB).step_by(HEAP_STEP_MB).find(is_enough).context("no heap is enough")
}
