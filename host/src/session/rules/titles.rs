//! Learns the titles that rules give themselves, without waiting for the user to open them.

use std::collections::HashMap;

use super::Probe;
use crate::catalog::{Source, needs_compiling};
use crate::session::Context;
use crate::session::job::Job;

#[derive(Default)]
pub struct RuleTitles {
    /// By the source's name.
    known: HashMap<String, KnownTitle>,
    reading: Option<Job<Vec<(String, KnownTitle)>>>,
}

struct KnownTitle {
    fingerprint: u64,
    /// `None` if that version does not load, or would have to be compiled first.
    title: Option<String>,
}

impl RuleTitles {
    pub fn of(&self, source: &Source) -> Option<String> {
        self.known.get(&source.name)?.title.clone()
    }

    /// Starts to load those of `sources` that are new or have changed, unless others are loading.
    pub fn read(&mut self, context: &Context, mut sources: Vec<Source>) {
        sources.retain(|source| {
            self.known.get(&source.name).is_none_or(|known| known.fingerprint != source.fingerprint)
        });
        if sources.is_empty() || self.reading.is_some() {
            return;
        }
        let context = context.for_background();
        self.reading = Some(Job::start(move || {
            let mut titles = Vec::new();
            for source in sources {
                let title = read_title(&context, &source);
                titles.push((source.name, KnownTitle { fingerprint: source.fingerprint, title }));
            }
            Ok(titles)
        }));
    }

    /// Returns whether more titles have become known.
    pub fn poll(&mut self) -> bool {
        let Some(Ok(titles)) = Job::take_finished(&mut self.reading) else { return false };
        self.known.extend(titles);
        true
    }
}

fn read_title(context: &Context, source: &Source) -> Option<String> {
    if needs_compiling(source, &context.workbench) {
        return None;
    }
    Some(Probe::load(context, source).ok()?.rule.description.title.clone())
}
