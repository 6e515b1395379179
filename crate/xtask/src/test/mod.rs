//! Every linter and test, installing what each needs.

mod lint;
mod peer;

use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;

use crate::release::{self, library};
use crate::services::Services;
use crate::shell::{Run, cargo, files_under, root, target};
use crate::tools;
pub use peer::our_jobs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Part {
    /// rustfmt, clippy, ESLint and tsc
    Lint,
    /// Unit, property and command-line tests
    Rust,
    /// The collector against a real KDC, and a ResourceManager on https
    Kerberos,
    /// The collector against real RabbitMQ and InfluxDB, each killed in turn
    Pipeline,
    /// The built page, in Chromium and Firefox
    Browser,
    /// The npm tarball, in Node, TypeScript and Chromium
    Library,
    /// The task probe, under Hadoop's local runner
    Probe,
    /// Our reading of histories against Hadoop's, and its reading of our Rumen traces
    Hadoop,
    /// The same for a job run on the real cluster, which the collector watches
    Cluster,
    /// A whole release, installed in each way. It is slow, and runs only when named
    Install,
}

pub fn run(only: &[Part]) -> Result<()> {
    let usual =
        Vec::from_iter(Part::value_variants().iter().copied().filter(|it| *it != Part::Install));
    for part in if only.is_empty() { &usual } else { only } {
        eprintln!("xtask: {part:?} tests");
        match part {
            Part::Lint => lint::run(),
            Part::Rust => rust_tests().run(),
            Part::Kerberos => crate::kerberos::test(rust_tests()),
            Part::Pipeline => pipeline(),
            Part::Browser => browser(),
            Part::Library => library::test(&library::pack()?),
            Part::Install => release::test(),
            Part::Hadoop => peer::on_generated_histories(),
            Part::Probe => crate::probe::test(),
            Part::Cluster => peer::on_the_cluster(),
        }?;
    }
    Ok(())
}

fn rust_tests() -> Command {
    let mut tests = cargo(&["test", "--workspace", "--no-fail-fast"]);
    tests.args(["app", "worker", "fuzz"].map(|name| format!("--exclude=jobvitals-{name}")));
    tests
}

/// Builds `jobvitals`, the collector, `synth` and `accuracy`. Building them as the tests do gives the
/// dependencies the same features, so none is compiled twice.
pub fn build_programs() -> Result<()> {
    rust_tests().args(["--no-run", "--quiet"]).run()
}

fn pipeline() -> Result<()> {
    // Less than the test's largest write, which so has to be split.
    let limit = vec!["INFLUXDB_HTTP_MAX_BODY_SIZE=65536".into()];
    let services = Services::start(target().join("services"), &limit)?;
    services
        .describe_to(&mut rust_tests())
        .args(["--test", "serving", "--", "--ignored", "pipeline::"])
        .run()
}

fn browser() -> Result<()> {
    crate::dist()?;
    build_programs()?;
    let mut tests = files_under(&root().join("tests/browser/specs"), "js")?;
    tests.retain(|path| path.to_string_lossy().ends_with(".test.js"));
    let mut node = tools::node()?;
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"]).args(tests);
    node.env("FIREFOX", tools::firefox()?);
    node.env("CHROMIUM", tools::chromium()?).env("PROGRAMS", target().join("debug")).run()
}
