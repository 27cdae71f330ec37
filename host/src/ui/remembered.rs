//! Keeps the user's preferences on the disk as they change.

use crate::catalog::Preferences;
use crate::session::{Command, NoticeKind, Session};
use crate::world::Problem;

/// A change is written once it has held for this many seconds, so that a drag writes only its end.
const QUIET: f64 = 0.5;

pub struct Remembered {
    /// What this window has last read or written. `None` once that has failed and has been told.
    on_disk: Option<Preferences>,
    /// The last change, with its time in egui's seconds.
    latest: (Preferences, f64),
}

impl Remembered {
    pub fn read(session: &mut Session) -> (Self, Preferences) {
        let on_disk =
            Preferences::read(session.workbench()).map_err(|problem| tell(problem, session));
        let preferences = on_disk.clone().unwrap_or_default();
        (Self { on_disk: on_disk.ok(), latest: (preferences.clone(), 0.0) }, preferences)
    }

    /// Call it for each frame.
    pub fn follow(&mut self, preferences: &Preferences, now: f64, session: &mut Session) {
        if self.latest.0 != *preferences {
            self.latest = (preferences.clone(), now);
        } else if now - self.latest.1 > QUIET {
            self.write(preferences, session);
        }
    }

    pub fn write(&mut self, preferences: &Preferences, session: &mut Session) {
        let Some(on_disk) = self.on_disk.as_ref().filter(|on_disk| *on_disk != preferences) else {
            return;
        };
        match preferences.write_changes(on_disk, session.workbench()) {
            Ok(()) => self.on_disk = Some(preferences.clone()),
            Err(problem) => {
                self.on_disk = None;
                tell(problem, session);
            }
        }
    }
}

fn tell(mut problem: Problem, session: &mut Session) {
    problem.cause += "\nThis window will not remember its size, theme and recent files.";
    session.send(Command::Report(NoticeKind::Preferences, problem));
}
