//! The interfaces, and one timed run of an input through each.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use clap::ValueEnum;
use serde::de::DeserializeOwned;

use super::inputs::Input;
use super::timings::{Timings, Trial};
use crate::shell::{Run, command, root, target};
use crate::tools;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Door {
    Command,
    Page,
    SingleFile,
    Element,
    Library,
    /// The floor for the others in a browser.
    #[value(skip)]
    BareRead,
}

impl Door {
    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "`jobvitals analyze`",
            Self::Page => "The page",
            Self::SingleFile => "The single file",
            Self::Element => "The element",
            Self::Library => "The library, in Node",
            Self::BareRead => "A worker that only reads the bytes",
        }
    }

    pub fn trial(self, input: &Input) -> Trial<'_> {
        Box::new(move || {
            input.warm()?;
            match self {
                Self::Command => Timings::of(jobvitals().arg("analyze").arg(&input.path)),
                Self::Library => from_script("library.js", &input.path, &[]),
                _ => from_script("reading.js", &input.path, &[&format!("{self:?}")]),
            }
        })
    }
}

pub fn jobvitals() -> Command {
    command(target().join("release/jobvitals"))
}

/// Runs a script of `tests/browser/bench`, and reads the JSON that it prints.
pub fn from_script<T: DeserializeOwned>(script: &str, input: &Path, more: &[&str]) -> Result<T> {
    let mut node = tools::node()?;
    node.arg(root().join("tests/browser/bench").join(script)).arg(input);
    node.args(more).env("CHROMIUM", tools::chromium()?).env("TARGET", target());
    Ok(serde_json::from_str(&node.read()?)?)
}
