//! What passes between a collector and a page. Each message is one line of JSON.

use serde::{Deserialize, Serialize};

use super::load::{ClusterLoad, Reading};
use super::past::{Ask, Past};
use super::record::{Kind, Record, is_instant};
use crate::event::{Millis, Status};

pub const VERSION: u32 = 1;
/// How a [`Header`] begins, and so every recording.
pub const RECORDING_START: &[u8] = br#"{"jobvitals_wire":"#;

/// The first message from a page or an agent.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub version: u32,
    pub token: String,
    /// The stream that the page has read, and how far.
    pub stream: String,
    pub position: u64,
    /// The page wants only answers to its questions.
    pub is_paused: bool,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    #[serde(rename = "jobvitals_wire")]
    Header(Header),
    /// Why the collector will not serve this page, as a sentence.
    Refused(String),
    Batch(Batch),
    /// The collector has dropped this job, to make room.
    Forget {
        position: u64,
        job: String,
    },
    Cluster(ClusterLoad),
    Reading(Reading),
    Beat(Beat),
    /// The only other message from a page.
    Ask(Ask),
    Past(Past),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Header {
    pub version: u32,
    /// Differs with each run of a collector. Positions hold only within it.
    pub stream: String,
    pub is_replay: bool,
    /// What follows continues from the page's position. If not, it starts from nothing.
    pub resumes: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Beat {
    pub clock_ms: Option<Millis>,
    pub has_ended: bool,
    pub problem: Option<String>,
}

/// Facts about one job. It can be read without any other batch.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Batch {
    /// Rises along a stream, with gaps. The parts of a replacement share one.
    pub position: u64,
    pub clock_ms: Option<Millis>,
    pub job: String,
    /// This is part `.0`, from 0, of `.1` that together replace the job's tasks and attempts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<(u32, u32)>,
    /// Lists of counters' groups and names, which records refer to by index.
    pub(super) layouts: Vec<Vec<(String, String)>>,
    pub(super) records: Vec<Record>,
}

impl Message {
    /// What this accepts can be applied without further checks.
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let damaged = |why: &dyn std::fmt::Display| format!("A message is damaged: {why}.");
        // One check of the whole line is quicker than the parser's of each string.
        let line = str::from_utf8(line).map_err(|error| damaged(&error))?;
        let message: Self = serde_json::from_str(line).map_err(|error| damaged(&error))?;
        let is_sound = match &message {
            Self::Header(Header { version, .. }) if *version != VERSION => {
                return Err(format!(
                    "The collector speaks version {version} of the wire format, and this reads \
                     version {VERSION}. Use both from the same release."
                ));
            }
            Self::Batch(batch) => batch.is_sound(),
            Self::Beat(beat) => beat.clock_ms.is_none_or(is_instant),
            Self::Cluster(load) => is_instant(load.time),
            Self::Reading(it) => {
                is_instant(it.time) && it.attempts.iter().all(|(_, it)| is_instant(it.time))
            }
            Self::Ask(ask) | Self::Past(Past { ask, .. }) => {
                [ask.from, ask.to].into_iter().chain(ask.at).all(is_instant)
            }
            _ => true,
        };
        if is_sound { Ok(message) } else { Err(damaged(&"a value is out of range")) }
    }

    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a message has no map whose keys could be refused")
    }
}

impl Batch {
    pub fn placed(self, position: u64, clock_ms: Option<Millis>) -> Self {
        Self { position, clock_ms, ..self }
    }

    /// The last that it says of the job's own status.
    pub fn job_status(&self) -> Option<Status> {
        self.records.iter().rev().filter(|it| it.kind == Kind::Job).find_map(|it| it.status)
    }

    /// What each record is about. When that repeats, an earlier record was overwritten.
    pub fn subjects(&self) -> impl Iterator<Item = (&str, u8)> {
        self.records.iter().map(|it| (it.id.as_deref().unwrap_or_default(), it.kind as u8))
    }

    fn is_sound(&self) -> bool {
        !self.job.is_empty()
            && self.clock_ms.is_none_or(is_instant)
            && self.replaces.is_none_or(|(part, parts)| part < parts)
            && self.records.iter().all(|record| record.is_sound(&self.layouts))
    }
}
