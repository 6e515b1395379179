//! Joins records that chunks cut in two, without copying the rest of each chunk.

use super::Problem;

/// The longest record, and the largest conf. Real ones stay under 10 MiB.
const MAX_RECORD_BYTES: usize = 64 << 20;
const MIN_TOP_UP_BYTES: usize = 8 << 10;

/// For a format with a record on each line: the lines that have all come and are not blank, each
/// with its line end, and how many bytes that uses.
pub fn whole_lines(bytes: &[u8], at_end: bool) -> (impl Iterator<Item = &[u8]>, usize) {
    let used =
        if at_end { bytes.len() } else { memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1) };
    let (ends, mut start) = (memchr::memchr_iter(b'\n', bytes).map(|at| at + 1).chain([used]), 0);
    let lines = ends.map(move |end| &bytes[std::mem::replace(&mut start, end)..end]);
    (lines.filter(|line| !line.trim_ascii().is_empty()), used)
}

#[derive(Default)]
pub struct Window {
    /// The start of a record whose end has not arrived.
    held: Vec<u8>,
    /// Doubles after each try, so that a long record in small chunks is read in linear time.
    retry_at: usize,
}

impl Window {
    /// Offers `read` all unread bytes. It returns how many it used.
    pub fn feed(
        &mut self,
        mut chunk: &[u8],
        mut read: impl FnMut(&[u8]) -> Result<usize, Problem>,
    ) -> Result<(), Problem> {
        while !self.held.is_empty() {
            let taken = (self.retry_at - self.held.len()).min(chunk.len());
            self.held.extend_from_slice(&chunk[..taken]);
            if self.held.len() < self.retry_at {
                return Ok(());
            }
            let used = read(&self.held)?;
            let unread = self.held.len() - used;
            if unread <= taken {
                self.held.clear();
                chunk = &chunk[taken - unread..];
            } else {
                self.held.drain(..used);
                chunk = &chunk[taken..];
                self.plan_retry()?;
            }
        }
        let used = read(chunk)?;
        self.held.extend_from_slice(&chunk[used..]);
        self.plan_retry()
    }

    pub fn rest(&self) -> &[u8] {
        &self.held
    }

    fn plan_retry(&mut self) -> Result<(), Problem> {
        let held = self.held.len();
        if held > MAX_RECORD_BYTES {
            let limit = MAX_RECORD_BYTES >> 20;
            return Err(format!(
                "Reading stopped at a record longer than the limit of {limit} MiB."
            ));
        }
        self.retry_at = (held + held.max(MIN_TOP_UP_BYTES)).min(MAX_RECORD_BYTES + 1);
        Ok(())
    }
}
