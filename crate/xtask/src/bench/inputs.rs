//! The files that are timed. Each is deleted when it is dropped.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memchr::memmem;
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::fixtures;
use crate::shell::{Run, command, target};

const RECORDING: &str = "held-out";

pub struct Input {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Input {
    pub fn made_by(make: impl FnOnce(&Path) -> Result<()>) -> Result<Self> {
        let folder = tempfile::tempdir_in(target())?;
        let path = folder.path().join("input");
        make(&path)?;
        // Or the kernel would be writing it out during the timed runs.
        command("sync").run()?;
        Ok(Self { path, _folder: folder })
    }

    /// It has two faults, so that the rules have findings to write.
    pub fn generated(format: &str, seed: u64, shape: &str) -> Result<Self> {
        Self::made_by(|path| {
            let mut synth = command(target().join("release/synth"));
            synth.args([format, "--fault=hot-key", "--fault=spill", &format!("--seed={seed}")]);
            synth.args(shape.split(' ')).stdout(File::create(path)?).run()
        })
    }

    /// A folder of the recorded jobs' files with these endings, over and over, each time under a
    /// new id of the same length.
    pub fn recorded(jobs: usize, endings: &[&str]) -> Result<Self> {
        let recorded = recorded_jobs(endings)?;
        Self::made_by(|folder| {
            for (number, RecordedJob { id: old, files }) in
                recorded.iter().cycle().take(jobs).enumerate()
            {
                let id = format!("{}_{:04}", 1_800_000_000_000 + number / 10_000, number % 10_000);
                let day = folder.join(format!("{:06}", number / 1000));
                fs::create_dir_all(&day)?;
                for (name, bytes) in files {
                    let mut copy = bytes.clone();
                    for at in memmem::find_iter(bytes, old) {
                        copy[at..][..id.len()].copy_from_slice(id.as_bytes());
                    }
                    fs::write(day.join(format!("job_{id}_{name}")), &copy)?;
                }
            }
            Ok(())
        })
    }

    /// Some machines drop what has lain unused in the page cache for a minute.
    pub fn warm(&self) -> Result<()> {
        for file in self.files() {
            let mut bytes = BufReader::with_capacity(1 << 20, File::open(file.path())?);
            io::copy(&mut bytes, &mut io::sink())?;
        }
        Ok(())
    }

    pub fn megabytes(&self) -> f64 {
        self.files().flat_map(|file| file.metadata()).map(|file| file.len() as f64 / 1e6).sum()
    }

    pub fn files(&self) -> impl Iterator<Item = DirEntry> {
        WalkDir::new(&self.path).into_iter().flatten().filter(|it| it.file_type().is_file())
    }
}

struct RecordedJob {
    id: Vec<u8>,
    files: Vec<(String, Vec<u8>)>,
}

fn recorded_jobs(endings: &[&str]) -> Result<Vec<RecordedJob>> {
    let mut jobs = Vec::new();
    for scenario in names_in(RECORDING)? {
        let folder = format!("{RECORDING}/{scenario}");
        let mut files = Vec::new();
        for name in names_in(&folder)? {
            let plain = name.trim_end_matches(".gz");
            if endings.iter().any(|ending| plain.ends_with(ending)) {
                files.push((plain.into(), fixtures::unpacked(&format!("{folder}/{name}"))?));
            }
        }
        let history = fixtures::unpacked(&format!("{folder}/history.jhist.gz"))?;
        let at = memmem::find(&history, b"job_1").context("a history names its job")?;
        let id = history[at + "job_".len()..][.."1800000000000_0000".len()].to_vec();
        jobs.extend((!files.is_empty()).then_some(RecordedJob { id, files }));
    }
    Ok(jobs)
}

fn names_in(folder: &str) -> Result<Vec<String>> {
    let entries = fs::read_dir(fixtures::at(folder))?;
    entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
}
