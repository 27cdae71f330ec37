//! Messages about things that went wrong once. The user may dismiss them, and they also go when
//! their cause does.

use crate::world::Problem;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub kind: NoticeKind,
    pub problem: Problem,
}

/// A notice replaces the last one of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    /// A command changed nothing, or a run met a limit.
    Refusal,
    /// The rule crashed or hung.
    Fault,
    /// A file or a text did not open.
    Open,
    /// A file opened, but some of it or of the command line has no effect.
    Warning,
    Save,
    Autosave,
    /// What the window remembers cannot be read or written.
    Preferences,
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn all(&self) -> &[Notice] {
        &self.0
    }

    pub fn get(&self, kind: NoticeKind) -> Option<&Problem> {
        self.0.iter().find(|notice| notice.kind == kind).map(|notice| &notice.problem)
    }

    pub fn show(&mut self, kind: NoticeKind, problem: Problem) {
        self.clear(&[kind]);
        self.0.push(Notice { kind, problem });
    }

    /// Shows these in the place of any earlier warnings, as one notice.
    pub fn show_warnings(&mut self, warnings: &[Problem]) {
        self.clear(&[NoticeKind::Warning]);
        if !warnings.is_empty() {
            let lines: Vec<String> = warnings.iter().map(Problem::to_string).collect();
            self.show(NoticeKind::Warning, lines.join("\n").into());
        }
    }

    pub fn clear(&mut self, kinds: &[NoticeKind]) {
        self.0.retain(|notice| !kinds.contains(&notice.kind));
    }
}
