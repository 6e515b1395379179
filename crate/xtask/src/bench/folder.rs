//! Times the opening of a history server's folder of small jobs.

use anyhow::Result;

use super::doors::Door;
use super::inputs::Input;
use super::{Options, heading, shapes};

/// The JavaScript library refuses more.
const MAX_JOBS_OF_LIBRARY: usize = 10_000;

pub fn run(options: &Options) -> Result<()> {
    let jobs = options.jobs;
    heading("Folders", 2, &shapes::COLUMNS);
    for (contents, jobs, endings) in [
        ("histories", jobs, &[".jhist"][..]),
        ("histories with their confs", jobs / 10, &[".jhist", "conf.xml"]),
    ] {
        let folders = [Input::recorded(jobs / 10, endings)?, Input::recorded(jobs, endings)?];
        let mut doors = options.doors.clone();
        doors.retain(|door| jobs <= MAX_JOBS_OF_LIBRARY || !matches!(door, Door::Library));
        shapes::compare(&format!("{jobs} {contents}"), folders, &doors, options.runs)?;
    }
    Ok(())
}
