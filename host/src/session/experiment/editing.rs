//! What the user can do to an experiment's world. All of it can be undone.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Experiment, Framing};
use crate::catalog::Brush;
use crate::format::RuleString;
use crate::session::config::preset_store::LoadedPreset;
use crate::session::history::undo::Scenery;
use crate::worker::Request;
use crate::world::{
    Clip, Edges, Edit, Fill, Params, Rect, States, Stroke, Transform, Value, WorldSettings,
    fresh_seed,
};

/// Changes to one parameter that come closer together than this are undone as one.
const ONE_DRAG: Duration = Duration::from_millis(700);

impl Experiment {
    pub(super) fn scenery(&self) -> Scenery {
        Scenery {
            config: self.config.clone(),
            preset: self.preset.clone(),
            sketch: self.sketch.clone(),
        }
    }

    fn edit(&mut self, edit: Edit) {
        self.edit_after(edit, Some(self.scenery()));
    }

    /// With no `before`, Undo takes the edit back together with the last one.
    fn edit_after(&mut self, edit: Edit, before: Option<Scenery>) {
        if edit.settings().is_some() {
            (self.notice, self.notation_problem, self.dropping) = (None, None, None);
        }
        self.last_param = None;
        self.sketch.note(&edit, self.position(), self.running);
        self.runner.edit(edit, before);
    }

    pub fn choose(&mut self, preset: Arc<LoadedPreset>) {
        let before = self.scenery();
        self.config = preset.config.clone();
        (self.framing, self.preset) = (Some(Framing::of(&self.config)), Some(preset));
        self.start_with(self.config.settings.clone(), before);
    }

    /// Back to the start of this run, with the same seed and the present settings.
    pub fn restart(&mut self) {
        self.start_again(self.scenery());
    }

    pub fn restart_with_seed(&mut self, seed: u64) {
        let before = self.scenery();
        self.config.start.seed = Some(seed);
        self.start_again(before);
    }

    fn start_again(&mut self, before: Scenery) {
        let sketch = before.sketch.clone();
        // No step may come between the edits. The next poll lets it run again.
        self.runner.tempo = None;
        self.runner.request(Request::Run(None));
        self.start_with(self.settings(), before);
        if sketch.is_drawn() {
            sketch.edits().for_each(|edit| self.runner.edit(edit.clone(), None));
            self.sketch = sketch.redrawn(self.config.start.generation);
        }
    }

    pub(super) fn start_with(&mut self, settings: WorldSettings, before: Scenery) {
        let (world, fill) = self.config.start.world(settings, &self.shelf.controls.fill);
        self.edit_after(Edit::Start { world, fill }, Some(before));
    }

    /// Begins a new run, which Restart then repeats.
    pub fn randomize(&mut self) {
        let (before, seed, settings) = (self.scenery(), fresh_seed(), self.settings());
        let start = &mut self.config.start;
        if settings.edges == Edges::Infinite {
            self.framing = Some(Framing::fitting(settings.size.rect()));
        }
        (start.seed, start.generation, start.cells) = (Some(seed), 0, None);
        self.edit_after(Edit::Randomize { fill: self.fill(), seed }, Some(before));
    }

    pub fn clear(&mut self) {
        self.edit(Edit::Clear { fill: self.fill() });
    }

    /// One piece of a stroke, of which `begins` marks the first.
    pub fn paint(&mut self, brush: &Brush, [from, to]: [(i64, i64); 2], seed: u64, begins: bool) {
        let &Brush { radius, density, paints, spares, .. } = brush;
        if paints.below(self.traits().states.len()).is_empty() {
            let cause = format!("the rule has none of the states that `{}` paints", brush.label);
            return self.notice = Some(cause.into());
        }
        let stroke = Stroke { from, to, radius, density, paints, spares, seed };
        self.edit_after(Edit::Paint(stroke), begins.then(|| self.scenery()));
    }

    pub fn paste(&mut self, clip: Clip) {
        self.edit(Edit::Paste(Arc::new(clip)));
    }

    pub fn clear_area(&mut self, area: Rect) {
        self.edit(Edit::FillArea { area, fill: self.fill().blank(), seed: fresh_seed() });
    }

    /// Fills `area` at random, or else solidly with what `brush` paints.
    pub fn fill_area(&mut self, area: Rect, brush: Option<&Brush>) {
        let solid = |brush: &Brush| Fill {
            states: brush.paints,
            density: 1.0,
            spares: brush.spares,
            background: States::default(),
        };
        self.edit(Edit::FillArea {
            area,
            fill: brush.map_or_else(|| self.fill(), solid),
            seed: fresh_seed(),
        });
    }

    pub fn move_area(&mut self, area: Rect, turn: Option<Transform>, by: (i64, i64)) {
        self.edit(Edit::Move { area, turn, by, fill: self.fill() });
    }

    pub fn set_param(&mut self, key: &str, value: Value) {
        let drags = value.number().is_some()
            && self
                .last_param
                .as_ref()
                .is_some_and(|(last, at)| last == key && at.elapsed() < ONE_DRAG);
        let mut params = self.settings().params;
        params.insert(key.to_owned(), value);
        self.set_params(params, !drags);
        self.last_param = Some((key.to_owned(), Instant::now()));
    }

    pub(super) fn set_params(&mut self, params: Params, begins: bool) {
        self.attach_and_change(WorldSettings { params, ..self.settings() }, begins);
    }

    pub(super) fn take_notation(&mut self, params: Params) {
        let old = self.settings();
        let (size, edges) = self.entered.grid.unwrap_or((old.size, old.edges));
        self.attach_and_change(WorldSettings { params, size, edges, ..old }, true);
    }

    fn attach_and_change(&mut self, mut settings: WorldSettings, begins: bool) {
        match self.finder().attach(&mut settings.params, &self.config.files) {
            Ok(()) => self.change(settings, begins),
            Err(cause) => self.notice = Some(cause.into()),
        }
    }

    /// The answer comes later: as new settings, as another rule with these cells, or as
    /// `notation_problem`.
    pub fn set_notation(&mut self, text: &str) {
        match text.parse::<RuleString>() {
            Ok(entered) if entered.rule.is_empty() => {}
            Ok(entered) => {
                self.runner.request(Request::Parse(entered.rule.clone()));
                (self.entered, self.notation_problem) = (entered, None);
            }
            Err(cause) => self.notation_problem = Some(cause),
        }
    }

    /// If cells would be lost, nothing changes until [`Self::answer_dropping`].
    pub fn configure(&mut self, settings: WorldSettings) {
        self.change(settings, true);
    }

    fn change(&mut self, settings: WorldSettings, begins: bool) {
        let old = self.settings();
        if settings == old {
            return;
        }
        if settings.extent() != old.extent() && settings.edges != Edges::Infinite {
            self.framing.get_or_insert(Framing::fitting(settings.extent()));
        }
        let refill = (settings.params.iter()).any(|(key, value)| {
            self.shelf.controls.refills(key) && old.params.get(key) != Some(value)
        });
        let edit = Edit::Configure {
            settings,
            fill: self.fill(),
            refill,
            random_ground: self.config.start.cells.is_none(),
            may_drop: false,
        };
        self.edit_after(edit, begins.then(|| self.scenery()));
    }

    /// Makes the change that is waiting, or else all of it but the size and the edges.
    pub fn answer_dropping(&mut self, agreed: bool) {
        let Some((Edit::Configure { settings, fill, refill, random_ground, .. }, _)) =
            self.dropping.take()
        else {
            return;
        };
        let old = self.settings();
        if agreed {
            self.framing.get_or_insert(Framing::fitting(settings.extent()));
            self.edit(Edit::Configure { settings, fill, refill, random_ground, may_drop: true });
        } else {
            self.configure(WorldSettings { size: old.size, edges: old.edges, ..settings });
        }
    }
}
