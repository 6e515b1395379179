//! Times what a user can do with an open job, in each form of the page.

use anyhow::Result;
use serde::Deserialize;

use super::doors::{Door, from_script};
use super::sizes::Sizes;
use super::{Options, heading, quantile};

const DOORS: [Door; 3] = [Door::Page, Door::SingleFile, Door::Element];

/// Each with its milliseconds in each run.
type Actions = Vec<(String, Vec<f64>)>;

#[derive(Deserialize)]
struct Panning {
    longest_task_ms: f64,
    views: Vec<View>,
}

#[derive(Deserialize)]
struct View {
    name: String,
    /// For each step of a pan or a scroll: the page thread's work, and the time until it showed.
    work_ms: Vec<f64>,
    lag_ms: Vec<f64>,
}

pub fn run(options: &Options) -> Result<()> {
    let sizes = Sizes::new(options)?;
    actions(&sizes, options.runs)?;
    let [.., large] = &sizes.folders;
    let Panning { longest_task_ms, views } =
        from_script("panning.js", &large.path.join("JOB/history"), &[])?;
    let title = format!(
        "{} tasks. The page thread's longest task during the load: {longest_task_ms:.0} ms",
        options.tasks
    );
    heading(&title, 1, &["View", "Work a frame, p95", "Follows the pointer in, p95"]);
    for View { name, work_ms, lag_ms } in views.iter().filter(|view| !view.lag_ms.is_empty()) {
        println!(
            "| {name} | {:.0} ms | {:.0} ms |",
            quantile(work_ms, 0.95),
            quantile(lag_ms, 0.95)
        );
    }
    Ok(())
}

fn actions(sizes: &Sizes, runs: u16) -> Result<()> {
    let mut by_size = Vec::new();
    for folder in &sizes.folders {
        let time = |door| {
            folder.warm()?;
            from_script("actions.js", &folder.path, &[&runs.to_string(), &format!("{door:?}")])
        };
        by_size.push(DOORS.into_iter().map(time).collect::<Result<Vec<Actions>>>()?);
    }
    sizes.heading("Milliseconds in the page / the single file / the element", "Action");
    for (name, _) in &by_size[by_size.len() - 1][0] {
        let median = |actions: &Actions| {
            let found = actions.iter().find(|(other, _)| other == name);
            found.map_or("–".into(), |(_, millis)| format!("{:.0}", quantile(millis, 0.5)))
        };
        let cell = |by_door: &Vec<Actions>| Vec::from_iter(by_door.iter().map(median)).join(" / ");
        println!("| {name} | {} |", Vec::from_iter(by_size.iter().map(cell)).join(" | "));
    }
    Ok(())
}
