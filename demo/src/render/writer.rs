//! Encodes frames on other threads, and puts their files in place in order.

use std::collections::VecDeque;
use std::thread::JoinHandle;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::Value;
use tercet::formats::PendingFile;

use crate::report::{Failure, Outcome, print_json};

/// Bounds the memory of the frames that wait to be encoded.
const MOST_PIXELS: usize = 1 << 26;

/// A frame's files, and its line of statistics.
pub struct Encoded {
    pub files: Vec<PendingFile>,
    pub line: Option<Value>,
}

enum Step {
    Frame(JoinHandle<Outcome<Encoded>>),
    EndOfFile(Outcome),
}

pub struct Writer {
    threads: usize,
    steps: VecDeque<Step>,
    progress: ProgressBar,
    /// Of the input whose steps are at the front.
    held: Held,
    has_failed: bool,
}

/// What waits for all of an input's frames to succeed.
#[derive(Default)]
struct Held {
    replacements: Vec<PendingFile>,
    lines: Vec<Value>,
    failure: Option<Failure>,
}

impl Writer {
    pub fn new(threads: usize, frames: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")
            .expect("the template is valid");
        let progress = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden()).with_style(style);
        let writer =
            Self { threads, steps: VecDeque::new(), progress, held: Held::default(), has_failed: false };
        writer.expect(frames);
        writer
    }

    /// Adds to the frames that the progress bar counts. It shows when they are several, and only on a terminal.
    pub fn expect(&self, frames: u64) {
        self.progress.inc_length(frames);
        if self.progress.is_hidden() && self.progress.length() > Some(1) {
            self.progress.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    pub fn advance(&self) {
        self.progress.inc(1);
    }

    /// Fails once an earlier frame of the same input has.
    pub fn write(
        &mut self,
        pixels: usize,
        encode: impl FnOnce() -> Outcome<Encoded> + Send + 'static,
    ) -> Outcome {
        let room = self.threads.min(MOST_PIXELS / pixels).max(1);
        while self.steps.iter().filter(|step| matches!(step, Step::Frame(_))).count() >= room {
            self.settle_next();
        }
        if self.held.failure.is_some() && self.steps.iter().all(|step| matches!(step, Step::Frame(_))) {
            return Err(Failure::Reported);
        }
        self.steps.push_back(Step::Frame(std::thread::Builder::new().spawn(encode)?));
        Ok(())
    }

    pub fn end_file(&mut self, outcome: Outcome) {
        self.steps.push_back(Step::EndOfFile(outcome));
        while self.steps.front().is_some_and(|step| !matches!(step, Step::Frame(job) if !job.is_finished())) {
            self.settle_next();
        }
    }

    pub fn finish(mut self) -> Outcome {
        while !self.steps.is_empty() {
            self.settle_next();
        }
        self.progress.finish_and_clear();
        if self.has_failed { Err(Failure::Reported) } else { Ok(()) }
    }

    fn settle_next(&mut self) {
        match self.steps.pop_front() {
            Some(Step::Frame(job)) => {
                let encoded = job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                if self.held.failure.is_none() {
                    self.held.failure = encoded.and_then(|encoded| self.held.take_in(encoded)).err();
                }
                self.advance();
            }
            Some(Step::EndOfFile(outcome)) => {
                let held = std::mem::take(&mut self.held);
                let released = self.progress.suspend(|| held.release(outcome).inspect_err(Failure::print));
                self.has_failed |= released.is_err();
            }
            None => {}
        }
    }
}

impl Held {
    /// New files go in place at once, so that a long run shows its frames as it goes.
    fn take_in(&mut self, Encoded { files, line }: Encoded) -> Outcome {
        for file in files {
            if file.replaces() { self.replacements.push(file) } else { file.commit()? }
        }
        self.lines.extend(line);
        Ok(())
    }

    fn release(self, drawing: Outcome) -> Outcome {
        self.failure.map_or(drawing, Err)?;
        self.replacements.into_iter().try_for_each(PendingFile::commit)?;
        self.lines.iter().try_for_each(print_json)
    }
}
