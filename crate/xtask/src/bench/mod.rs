//! The benchmark.

mod commands;
mod doors;
mod folder;
mod formats;
mod inputs;
mod live;
mod reading;
mod shapes;
mod sizes;
mod timings;
mod views;

use anyhow::Result;
use clap::ValueEnum;

use crate::shell::{Run, cargo};
use doors::Door;

#[derive(clap::Args)]
pub struct Options {
    /// Only these parts
    #[arg(value_enum)]
    parts: Vec<Part>,
    /// Only these interfaces, where a part reads an input through each
    #[arg(long, value_enum, value_delimiter = ',', default_values_t = Door::value_variants().to_vec())]
    doors: Vec<Door>,
    /// In the usual large job
    #[arg(long, default_value_t = 100_000)]
    tasks: u32,
    /// In the folder
    #[arg(long, default_value_t = 50_000)]
    jobs: usize,
    /// In the live part
    #[arg(long, default_value_t = 1000)]
    agents: usize,
    #[arg(long, default_value_t = 50_000)]
    live_tasks: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Timed runs of each reader and view; the median is shown
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// One large history through each interface, beside Hadoop's own parser
    Reading,
    /// Each other format and compression
    Formats,
    /// Jobs of odd shapes, and each at ten times the size
    Shapes,
    /// Each command and each call of the library, on three sizes of job
    Commands,
    /// Each view, export and tool of the page, on three sizes of job
    Views,
    /// A folder of many small jobs
    Folder,
    /// Simulated agents, through the collector to the screen
    Live,
}

pub fn run(options: &Options) -> Result<()> {
    cargo(&[
        "build",
        "--release",
        "--bin=jobvitals",
        "--bin=synth",
        "-p",
        "jobvitals",
        "-p",
        "jobvitals-tests",
    ])
    .run()?;
    crate::dist()?;
    crate::release::library::pack()?;
    let parts = if options.parts.is_empty() { Part::value_variants() } else { &options.parts };
    parts.iter().try_for_each(|part| match part {
        Part::Reading => reading::run(options),
        Part::Formats => formats::run(options),
        Part::Shapes => shapes::run(options),
        Part::Commands => commands::run(options),
        Part::Views => views::run(options),
        Part::Folder => folder::run(options),
        Part::Live => live::run(options),
    })
}

/// Starts a Markdown table, whose columns after the first `labels` hold figures.
fn heading(title: &str, labels: usize, columns: &[&str]) {
    let rule = "---|".repeat(labels) + &"--:|".repeat(columns.len() - labels);
    println!("\n{title}\n\n| {} |\n|{rule}", columns.join(" | "));
}

/// The lowest value that this share of them does not exceed.
fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() as f64 * share).ceil() as usize).max(1) - 1]
}
