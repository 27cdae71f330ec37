//! A long command's progress bar.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::world::{Problem, Result};

/// A shorter run shows no progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);

pub struct Progress(ProgressBar);

impl Progress {
    pub fn begin(total: u64, unit: &str) -> Result<Self> {
        let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left");
        let style = ProgressStyle::with_template(&template).map_err(Problem::new)?;
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::stderr());
        Ok(Self(bar.with_style(style)))
    }

    pub fn show(&self, done: u64) {
        if self.0.elapsed() > LONG_RUN {
            self.0.set_position(done);
        }
    }

    /// Prints a message above the bar.
    pub fn tell(&self, line: impl std::fmt::Display) {
        self.0.suspend(|| super::output::tell(line));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
