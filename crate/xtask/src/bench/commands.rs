//! Times each command, and each call of the JavaScript library.

use std::path::Path;

use anyhow::Result;

use super::Options;
use super::doors::{from_script, jobvitals};
use super::sizes::Sizes;
use super::timings::{Timings, Trial, in_turns};

const COMMANDS: [&str; 13] = [
    "analyze JOB",
    "analyze JOB --rules rules.toml",
    "analyze JOB --format json --attempts",
    "analyze JOB --format markdown",
    "analyze JOB --format html",
    "analyze JOB --format saved",
    "analyze JOB --format interactive",
    "analyze JOB --format saved --anonymise",
    "compare JOB OTHER",
    "what-if JOB --containers 500 --no-skew",
    "vaidya -jobconf JOB/conf -joblog JOB/history",
    "rumen JOB --trace /dev/null",
    "summarize JOB",
];
const CALLS: [&str; 4] = [
    "analyze(job)",
    "analyze(job, { rules })",
    "analyze(job, { attempts: true })",
    "compare(job, other)",
];

pub fn run(options: &Options) -> Result<()> {
    let sizes = Sizes::new(options)?;
    let row = |name: &str, time: &dyn Fn(&Path) -> Result<Timings>| {
        let trials = sizes.folders.iter().map(|folder| -> Trial {
            Box::new(move || folder.warm().and_then(|()| time(&folder.path)))
        });
        let all = in_turns(options.runs, trials)?;
        println!(
            "| `{name}` | {} |",
            Vec::from_iter(all.iter().map(Timings::to_string)).join(" | ")
        );
        anyhow::Ok(())
    };
    sizes.heading("Commands", "`jobvitals`");
    for words in COMMANDS {
        row(words, &|folder| Timings::of(jobvitals().args(words.split(' ')).current_dir(folder)))?;
    }
    sizes.heading("The library, in Node", "Call");
    for call in CALLS {
        row(call, &|folder| from_script("library.js", folder, &[call]))?;
    }
    Ok(())
}
