//! Times the formats other than `.jhist`, and each compression.

use std::fs::File;

use anyhow::Result;

use super::doors::{Door, jobvitals};
use super::inputs::Input;
use super::timings::{Timings, Trial, in_turns};
use super::{Options, heading};
use crate::shell::{Run, command};
use crate::{fixtures, tools};

const COMPRESSORS: [&str; 3] = ["gzip", "bzip2", "zstd"];
const LOGS: [(&str, &str); 3] =
    [("`yarn logs` text", "yarn-logs.txt"), ("TFile", ".tfile"), ("IFile", ".ifile")];
const TASKS_FOR_EACH_JOB_OF_LOGS: u32 = 200;

pub fn run(options: &Options) -> Result<()> {
    let Options { tasks, seed, runs, .. } = *options;
    let shape = format!("--tasks={}", tasks / 2);
    let history = Input::generated("binary", seed, &shape)?;
    let doors = [&options.doors, &[Door::BareRead][..]].concat();
    heading("Other formats, in MB/s", 1, &columns(["Format", "Size"], &doors));
    let row = |name: &str, input: Input| {
        let megabytes = input.megabytes();
        let all = in_turns(runs, doors.iter().map(|door| door.trial(&input)))?;
        let rates = all.iter().map(|own| format!("{:.0}", megabytes / own.seconds()));
        println!("| {name} | {megabytes:.0} MB | {} |", Vec::from_iter(rates).join(" | "));
        anyhow::Ok(())
    };
    row("Text history", Input::generated("text", seed, &shape)?)?;
    row("Text history, before 0.20", Input::generated("old-text", seed, &shape)?)?;
    row(
        "Rumen trace",
        Input::made_by(|to| {
            jobvitals().arg("rumen").arg(&history.path).arg("--trace").arg(to).run()
        })?,
    )?;
    row(
        "Saved analysis, unpacked",
        Input::made_by(|to| {
            let saved =
                jobvitals().args(["analyze", "--format=saved"]).arg(&history.path).read_bytes()?;
            Ok(std::fs::write(to, fixtures::gunzip(saved)?)?)
        })?,
    )?;
    for (name, ending) in LOGS {
        let folder = Input::recorded((tasks / TASKS_FOR_EACH_JOB_OF_LOGS) as usize, &[ending])?;
        // A browser takes longer to open each small file than we take to read it.
        let tar = Input::made_by(|to| {
            let mut tar = tar::Builder::new(File::create(to)?);
            tar.append_dir_all(".", &folder.path)?;
            Ok(tar.finish()?)
        })?;
        row(&format!("{name}, in one tar"), tar)?;
        row(&format!("{name}, as {} files", folder.files().count()), folder)?;
    }
    compressions(options)
}

fn compressions(&Options { tasks, seed, runs, ref doors, .. }: &Options) -> Result<()> {
    if COMPRESSORS.iter().any(|tool| which::which(tool).is_err()) {
        tools::install_if_root(&COMPRESSORS)?;
    }
    let plain = Input::generated("json", seed, &format!("--tasks={}", tasks / 5))?;
    let title = format!(
        "A JSON history of {:.0} MB, and its time over unpacking plus parsing",
        plain.megabytes()
    );
    heading(&title, 1, &columns(["Compression", "Its own tool unpacks it in"], doors));
    for tool in COMPRESSORS {
        let packed = Input::made_by(|to| {
            command(tool).stdin(File::open(&plain.path)?).stdout(File::create(to)?).run()
        })?;
        let unpack: Trial = Box::new(|| Timings::of(command(tool).arg("-dcq").arg(&packed.path)));
        let pairs = doors.iter().flat_map(|door| [door.trial(&plain), door.trial(&packed)]);
        let mut all = in_turns(runs, [unpack].into_iter().chain(pairs))?;
        let unpacking = all.remove(0);
        print!("| {tool} | {} |", unpacking.time());
        for [parsing, own] in all.as_chunks().0 {
            let ratio = own.seconds() / (unpacking.seconds() + parsing.seconds());
            print!(" {}, {ratio:.1}x |", own.time());
        }
        println!();
    }
    Ok(())
}

fn columns(first: [&'static str; 2], doors: &[Door]) -> Vec<&'static str> {
    first.into_iter().chain(doors.iter().map(|door| door.name())).collect()
}
