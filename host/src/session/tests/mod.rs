//! The live session, with real workers, real files and real compilers.

mod editing;
mod files;
mod rules;
mod saving;
mod timeline;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Context, Experiment, LaunchArgs, Session};
use crate::catalog::Workbench;
use crate::engine::{EngineChoice, Resources};
use crate::plugin::Isa;
use crate::support::naive::Grid;
use crate::support::{self, wait_until};
use crate::worker::Options;
use crate::world::{Edges, MemoryLimit, Rect, Value, View};

const OPTIONS: super::Options =
    super::Options { area: Rect { left: -5, top: -5, right: 5, bottom: 5 }, scale: 2, every: 3 };

/// A session on `rule` in a fresh workbench that holds these files.
pub fn session_with(rule: &str, files: &[(&str, &[u8])]) -> (Session, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, contents)| support::write(&folder.path().join(name), contents));
    (session_in(folder.path(), rule), folder)
}

fn session_in(folder: &Path, rule: &str) -> Session {
    Session::new(context_in(folder), LaunchArgs::of_rule(rule)).unwrap()
}

fn context_in(folder: &Path) -> Context {
    let resources = Resources {
        engine: EngineChoice::Auto,
        threads: 2,
        isa: Isa::best(),
        memory: MemoryLimit { mib: 500 },
    };
    let options = Options {
        resources,
        in_process: false,
        hang_timeout: Duration::from_secs(2),
        output: Arc::new(|_| {}),
    };
    Context { workbench: Workbench::locate(Some(folder)).unwrap(), options }
}

/// A paused session.
struct Lab {
    session: Session,
    folder: tempfile::TempDir,
    looks: u64,
}

impl Lab {
    fn new(rule: &str, files: &[(&str, &[u8])]) -> Self {
        let (mut session, folder) = session_with(rule, files);
        session.experiment().into_iter().for_each(Experiment::toggle_running);
        Self { session, folder, looks: 0 }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        support::write(&self.path(name), contents);
    }

    fn experiment(&mut self) -> &mut Experiment {
        self.session.experiment().unwrap()
    }

    fn param(&mut self, key: &str) -> Option<Value> {
        self.experiment().settings().params.get(key).cloned()
    }

    /// Everything that the window would be complaining of.
    fn complaints(&mut self) -> String {
        let notice: Vec<_> =
            self.session.notices().into_iter().filter_map(|notice| notice.clone()).collect();
        self.session
            .problems()
            .iter()
            .chain(&notice)
            .map(|problem| format!("{problem}\n"))
            .collect()
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        wait_until(what, || (self.session.poll(), condition(self)).1);
    }

    /// The generation and the cells, once everything that was asked for so far has been done.
    fn world(&mut self) -> (u64, Grid) {
        self.until("the session settles", |lab| !lab.experiment().is_busy());
        let settings = self.experiment().settings();
        // A view that differs from the last can only be answered by a new frame.
        self.looks += 1;
        let mut area = settings.size.rect();
        area.bottom += (self.looks % 50) as i64;
        let view = View::covering(area, 0);
        self.experiment().look(view);
        self.until("a frame arrives", |lab| lab.experiment().frame().view == view);
        let cells = self.experiment().frame().states[..settings.size.cells()].to_vec();
        let (width, height) = (settings.size.width() as i64, settings.size.height() as i64);
        (
            self.experiment().status().world.generation,
            Grid { width, height, wraps: settings.edges == Edges::Wrap, cells },
        )
    }

    /// The world one step later.
    fn step(&mut self) -> (u64, Grid) {
        let from = self.world().0;
        self.experiment().step();
        self.until("it has stepped", |lab| lab.world().0 > from);
        self.world()
    }

    fn paint(&mut self, brush: usize, from: (i64, i64), to: (i64, i64)) {
        let brush = self.experiment().controls().all_brushes().swap_remove(brush);
        self.experiment().paint(&brush, [from, to], 1, true);
    }
}
