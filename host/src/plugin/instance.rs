//! A rule with its parameters fixed, behind safe calls.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use rulelab_sdk::abi;

use super::fields::{self, FieldBuffers, Pointers};
use super::moment::{Moment, edges_in_abi};
use super::rule::{Create, missing};
use super::text::{checked, with_buffer, with_large_buffer};
use super::value::with_values;
use super::{
    Call, EventBatch, EventPlan, Isa, Plugin, Quantities, Rows, Totals, background, measures, needs,
};
use crate::world::{
    Background, BaseRule, Color, Edges, Grid, Icon, Lattice, Params, Size, StateStyle, Traits,
};

pub struct Instance {
    handle: Handle,
    pub traits: Traits,
    pub events: Option<EventPlan>,
    pub quantities: Quantities,
    /// Set if state 1 stands for a cell that differs from this background.
    hidden_background: Option<Background>,
}

/// What `create` has made. Dropping it calls `destroy`.
struct Handle {
    plugin: Arc<Plugin>,
    pointer: *mut c_void,
}

// SAFETY: the ABI makes an instance immutable, and lets any thread make the calls on cells.
unsafe impl Sync for Handle {}

impl Instance {
    pub fn new(plugin: &Arc<Plugin>, params: &Params) -> Result<Self, String> {
        let mut pointer = ptr::null_mut();
        let mut shape = abi::Shape::default();
        with_values(&plugin.description, plugin.abi_minor, params, |values| {
            // SAFETY: there is one value for each parameter, and all arguments outlive the call.
            let create = |error| unsafe {
                match plugin.create {
                    Create::OfTable(create) => create(values, &mut pointer, &mut shape, error),
                    Create::OfProgram(create, handle) => {
                        create(handle, values, &mut pointer, &mut shape, error)
                    }
                }
            };
            plugin.beacon.during(Call::Create, || checked(create))
        })?;

        let handle = Handle { plugin: plugin.clone(), pointer };
        if !(2..=256).contains(&shape.states) {
            return Err(format!("`create` gave {} states; a rule has 2 to 256", shape.states));
        }
        if !(1..=abi::MAX_RANGE).contains(&shape.range) {
            return Err(format!(
                "`create` gave the range {}; it must be 1 to {}",
                shape.range,
                abi::MAX_RANGE
            ));
        }
        // SAFETY: the instance is alive, and the tables are its library's.
        let (events, fields, needs, (measures, quantities)) =
            plugin.beacon.during(Call::Create, || unsafe {
                let events = EventPlan::read(&plugin.events, pointer, shape.range)?;
                let fields = fields::read(&plugin.fields, pointer)?;
                let needs = needs::read(
                    &plugin.needs,
                    pointer,
                    shape.flags,
                    events.is_some(),
                    !fields.is_empty(),
                )?;
                let measures =
                    measures::read(&plugin.measures, pointer, &plugin.description, shape.range)?;
                Ok::<_, String>((events, fields, needs, measures))
            })?;
        if events.is_none() && plugin.step.is_none() {
            return Err(missing("step"));
        }
        let states = (0..=u8::MAX).take(shape.states as usize).map(|state| handle.style(state));
        let traits = Traits {
            states: plugin.beacon.during(Call::Create, || states.collect::<Result<_, _>>())?,
            fields_alone: shape.flags & abi::FIELDS_ALONE != 0 && !fields.is_empty(),
            fields,
            range: shape.range as usize,
            lattice: if shape.flags & abi::HEXAGONAL != 0 {
                Lattice::Hexagonal
            } else {
                Lattice::Square
            },
            pure: shape.flags & abi::PURE != 0 && events.is_none(),
            quiescent: shape.flags & abi::QUIESCENT != 0,
            sees_edges: shape.flags & abi::SEES_EDGES != 0,
            may_fail: shape.flags & abi::MAY_FAIL != 0,
            work: shape.work,
            has_start: false,
            has_events: events.is_some(),
            needs,
            measures: measures.into(),
            notation: plugin.beacon.during(Call::Notation, || handle.notation())?,
            has_random_rules: plugin.random_notation(0).is_some(),
            base: plugin.beacon.during(Call::Notation, || handle.base(shape.states))?,
            background: None,
        };
        let mut instance = Self { handle, traits, events, quantities, hidden_background: None };
        instance.traits.background = background::find(&instance.traits, &|src, dst| {
            instance.step(src, dst, (1, 1), Moment::default(), Isa::Scalar)
        });
        // A start that fails is a start all the same, and says why when it is used.
        let needs = &instance.traits.needs;
        let smallest =
            Grid { size: needs.size_near(Size::new(1, 1)?), edges: needs.edges_near(Edges::Wrap) };
        let one_cell = Moment::of_world(smallest, 0, 0);
        let mut values: Vec<f32> = instance.traits.fields.iter().map(|field| field.rest).collect();
        let mut rows: Vec<&mut [f32]> = values.chunks_mut(1).collect();
        instance.traits.has_start =
            instance.call_start(&mut [0], &mut rows, one_cell).0 != abi::NONE;
        Ok(instance)
    }

    /// Makes a rule with birth on 0 fit for the infinite plane. Any other stays as it is.
    pub fn hide_background(&mut self) {
        self.hidden_background = self.traits.background.clone();
        if let Some(background) = &self.hidden_background {
            self.traits.quiescent = true;
            // A flashing background makes the next states depend on the generation.
            self.traits.pure = *background != Background::Flashing;
        }
    }

    pub fn states(&self) -> usize {
        self.traits.states.len()
    }

    /// Computes `width`×`height` cells. `src` needs a halo and both need padding, as the header says.
    pub fn step(
        &self,
        src: Rows<&[u8]>,
        dst: Rows<&mut [u8]>,
        extent: (usize, usize),
        moment: Moment,
        isa: Isa,
    ) -> Result<(), String> {
        assert!(self.traits.fields.is_empty());
        let range = self.traits.range;
        let Some(background) = &self.hidden_background else {
            return self.call_step(source_rect(src, extent, range, moment, isa), dst, moment);
        };
        background::step_hidden(
            background,
            range,
            (src, dst),
            extent,
            moment.generation,
            |src, dst| self.call_step(source_rect(src, extent, range, moment, isa), dst, moment),
        )
    }

    /// The same for any rule. `fields` has two buffers for each of its fields.
    pub fn step_with_fields(
        &self,
        src: Rows<&[u8]>,
        dst: Rows<&mut [u8]>,
        fields: &mut FieldBuffers,
        extent: (usize, usize),
        moment: Moment,
        isa: Isa,
    ) -> Result<(), String> {
        if self.traits.fields.is_empty() {
            return self.step(src, dst, extent, moment, isa);
        }
        let mut rect = source_rect(src, extent, self.traits.range, moment, isa);
        let src_fields = Pointers::for_reading(&fields.src, src.first, src.cells.len());
        let dst_fields = Pointers::for_writing(&mut fields.dst, dst.first, dst.cells.len());
        rect.src_fields = src_fields.in_abi(&self.traits.fields);
        rect.dst_fields = dst_fields.in_abi(&self.traits.fields);
        self.call_step(rect, dst, moment)
    }

    /// `rect` is complete but for `dst` and the world. It is inlined because some engines call a
    /// rule for one cell at a time.
    #[inline(always)]
    fn call_step(
        &self,
        mut rect: abi::Rect,
        dst: Rows<&mut [u8]>,
        moment: Moment,
    ) -> Result<(), String> {
        let step = self.handle.plugin.step.ok_or_else(|| missing("step"))?;
        let padded = (rect.width as usize).next_multiple_of(64);
        assert!(dst.stride >= padded);
        assert!(dst.first + (rect.height as usize - 1) * dst.stride + padded <= dst.cells.len());
        rect.dst = dst.cells.as_mut_ptr().wrapping_add(dst.first);
        rect.dst_stride = dst.stride as isize;
        moment.with_world(|world| {
            rect.world = world;
            // SAFETY: the assertions here and in `source_rect` cover every byte that the rule may use.
            let step = |error| unsafe { step(self.handle.pointer, &rect, error) };
            self.handle.plugin.beacon.during(Call::Step, || checked(step))
        })
    }

    /// Fills a row of a random world, for a rule that has a start of its own.
    pub fn start(
        &self,
        cells: &mut [u8],
        fields: &mut [&mut [f32]],
        moment: Moment,
    ) -> Result<(), String> {
        match self.call_start(cells, fields, moment) {
            (abi::OK, _) => Ok(()),
            (abi::NONE, _) => Err("it has a start for some cells, but not for all".into()),
            (_, message) => Err(message),
        }
    }

    fn call_start(
        &self,
        cells: &mut [u8],
        fields: &mut [&mut [f32]],
        moment: Moment,
    ) -> (i32, String) {
        let Some(fill) = self.handle.plugin.start.fill else { return (abi::NONE, String::new()) };
        let mut row = abi::StartRow::default();
        row.width = cells.len() as u32;
        row.cells = cells.as_mut_ptr();
        let fields = Pointers::for_writing(fields, 0, cells.len());
        row.fields = fields.in_abi(&self.traits.fields);
        row.x = moment.x;
        row.y = moment.y;
        // Generations end at 2^63 - 1, so no step draws what a start has drawn.
        row.generation = !moment.generation;
        row.seed = moment.seed;
        moment.with_world(|world| {
            row.world = world;
            // SAFETY: the row is as wide as it says, and all arguments outlive the call.
            let fill = |error| unsafe { fill(self.handle.pointer, &row, error) };
            self.handle.plugin.beacon.during(Call::Start, || with_buffer(fill))
        })
    }

    /// Updates `sites` of a whole world in place, or returns `None` if the rule has no such path.
    pub fn update_sites(
        &self,
        world: Rows<&mut [u8]>,
        (width, height): (usize, usize),
        edges: Edges,
        sites: &[[u32; 2]],
        moment: Moment,
    ) -> Option<Result<(), String>> {
        let update = self.handle.plugin.sites.update.filter(|_| edges.is_plain())?;
        assert!(
            height > 0 && world.first + (height - 1) * world.stride + width <= world.cells.len()
        );
        // With no early exit, this check compiles to vector code.
        assert!(
            sites.iter().fold(true, |ok, &[x, y]| ok & (x < width as u32) & (y < height as u32))
        );
        let mut list = abi::SiteList::default();
        list.edges = edges_in_abi(edges);
        list.width = width as u32;
        list.height = height as u32;
        list.cells = world.cells.as_mut_ptr().wrapping_add(world.first);
        list.stride = world.stride as isize;
        list.sites = sites.as_ptr().cast();
        list.count = sites.len();
        list.x = moment.x;
        list.y = moment.y;
        list.generation = moment.generation;
        list.seed = moment.seed;
        Some(moment.with_world(|world| {
            list.world = world;
            // SAFETY: the assertions above cover every byte that the rule may use.
            let update = |error| unsafe { update(self.handle.pointer, &list, error) };
            self.handle.plugin.beacon.during(Call::Step, || checked(update))
        }))
    }

    /// Carries out events in place. `cells` starts with the first cell of the finite world that
    /// `moment` names.
    pub fn apply_events(
        &self,
        cells: &mut [u8],
        stride: usize,
        batch: &EventBatch,
        moment: Moment,
        isa: Isa,
    ) -> Result<(), String> {
        let Handle { plugin, pointer } = &self.handle;
        let (Some(apply), Some(world)) = (plugin.events.apply, moment.world) else {
            return Err("events need `apply`, and a finite world".into());
        };
        let length = (world.rect.height() as usize - 1) * stride + world.rect.width() as usize;
        assert!(length <= cells.len());
        assert!(
            [&batch.other, &batch.neighbor, &batch.bits]
                .iter()
                .all(|list| list.len() == batch.count())
        );
        // With no early exit, this check compiles to vector code.
        let is_inside =
            |indices: &[u32]| indices.iter().fold(true, |ok, &index| ok & (index < length as u32));
        assert!(is_inside(&batch.own) && is_inside(&batch.other));
        let mut list = abi::EventList::default();
        list.isa = isa as u32;
        list.cells = cells.as_mut_ptr();
        list.stride = stride as isize;
        list.count = batch.count();
        list.own = batch.own.as_ptr();
        list.other = batch.other.as_ptr();
        list.neighbor = batch.neighbor.as_ptr();
        list.bits = batch.bits.as_ptr();
        list.first_number = batch.first_number;
        list.generation = moment.generation;
        list.seed = moment.seed;
        moment.with_world(|world| {
            list.world = world;
            // SAFETY: the assertions above cover every byte that the rule may use.
            let apply = |error| unsafe { apply(*pointer, &list, error) };
            plugin.beacon.during(Call::Step, || checked(apply))
        })
    }

    /// Writes a quantity for as many cells of one row as there are `values`. `src` needs a halo of
    /// the quantities' range, and padding. The `fields` are laid out like it.
    pub fn quantify(
        &self,
        src: Rows<&[u8]>,
        fields: &[&[f32]],
        quantity: u32,
        values: &mut [f64],
        moment: Moment,
        isa: Isa,
    ) -> Result<(), String> {
        let Handle { plugin, pointer } = &self.handle;
        let quantify = plugin.measures.quantify.ok_or_else(|| missing("quantify"))?;
        assert!(quantity < self.quantities.count);
        let mut rect = source_rect(src, (values.len(), 1), self.quantities.range, moment, isa);
        let fields = Pointers::for_reading(fields, src.first, src.cells.len());
        rect.src_fields = fields.in_abi(&self.traits.fields);
        moment.with_world(|world| {
            rect.world = world;
            // SAFETY: the rectangle has been checked, and there is a value for each of its cells.
            let call =
                |error| unsafe { quantify(*pointer, &rect, quantity, values.as_mut_ptr(), error) };
            plugin.beacon.during(Call::Measure, || checked(call))
        })
    }

    /// Writes a value for each of the rule's measures.
    pub fn finish_measures(&self, totals: &Totals, values: &mut [f64]) -> Result<(), String> {
        let Handle { plugin, pointer } = &self.handle;
        let finish = plugin.measures.finish.ok_or_else(|| missing("finish"))?;
        assert_eq!(totals.counts.len(), self.states());
        assert_eq!(totals.sums.len(), self.quantities.count as usize);
        assert_eq!(values.len(), self.traits.measures.len());
        let mut raw = abi::Totals::default();
        raw.cells = totals.cells;
        raw.counts = totals.counts.as_ptr();
        raw.sums = totals.sums.as_ptr();
        // SAFETY: the assertions above cover all three arrays.
        let call = |error| unsafe { finish(*pointer, &raw, values.as_mut_ptr(), error) };
        plugin.beacon.during(Call::Measure, || checked(call))
    }
}

/// A rectangle with no destination and no world yet. It checks that `src` has its halo and padding.
#[inline]
fn source_rect(
    src: Rows<&[u8]>,
    (width, height): (usize, usize),
    range: usize,
    moment: Moment,
    isa: Isa,
) -> abi::Rect {
    let padded = width.next_multiple_of(64);
    let halo = range * (src.stride + 1);
    assert!(width > 0 && height > 0 && src.stride >= padded + 2 * range);
    assert!(src.first >= halo);
    assert!(src.first + (height - 1) * src.stride + padded + halo <= src.cells.len());
    let mut rect = abi::Rect::default();
    rect.isa = isa as u32;
    rect.width = width as u32;
    rect.height = height as u32;
    rect.src = src.cells.as_ptr().wrapping_add(src.first);
    rect.src_stride = src.stride as isize;
    rect.x = moment.x;
    rect.y = moment.y;
    rect.generation = moment.generation;
    rect.seed = moment.seed;
    rect
}

impl Handle {
    fn style(&self, state: u8) -> Result<StateStyle, String> {
        let mut style = StateStyle::default();
        if let Some(get_name) = self.plugin.states.name {
            // SAFETY: the instance is alive, and the buffer outlives the call.
            let (status, name) = with_buffer(|text| unsafe { get_name(self.pointer, state, text) });
            if status == abi::OK {
                style.name = Some(name);
            }
        }
        if let Some(get_color) = self.plugin.states.color {
            let mut rgb = 0;
            // SAFETY: the instance is alive, and `rgb` outlives the call.
            if unsafe { get_color(self.pointer, state, &mut rgb) } == abi::OK {
                style.color = Some(Color::from_rgb(rgb));
            }
        }
        style.icon = self.icon(state)?.map(Arc::new);
        Ok(style)
    }

    fn icon(&self, state: u8) -> Result<Option<Icon>, String> {
        let Some(get_icon) = self.plugin.states.icon.filter(|_| state != 0) else {
            return Ok(None);
        };
        let mut icon = abi::Icon::default();
        // SAFETY: the instance is alive, and `icon` outlives the call.
        if unsafe { get_icon(self.pointer, state, &mut icon) } != abi::OK {
            return Ok(None);
        }
        let (side, most) = (icon.side as usize, abi::MAX_ICON_SIDE as usize);
        if !(1..=most).contains(&side) {
            return Err(format!(
                "the icon of state {state} has the side {side}; it must be 1 to {most}"
            ));
        }
        let pixels = icon.pixels.0[..side * side].iter();
        let pixels = pixels.flat_map(|argb| argb.rotate_left(8).to_be_bytes()).collect();
        Ok(Some(Icon { side, is_tinted: icon.is_tinted != 0, pixels }))
    }

    fn base(&self, states: u32) -> Result<Option<BaseRule>, String> {
        let abi::Base { rule: Some(rule), state: Some(unmarked), .. } = self.plugin.base else {
            return Ok(None);
        };
        // SAFETY: the instance is alive, and the buffer outlives the call.
        let rule = match with_large_buffer(|text| unsafe { rule(self.pointer, text) }) {
            (abi::OK, rule) => rule,
            (abi::NONE, _) => return Ok(None),
            (_, message) => return Err(format!("naming its base failed: {message}")),
        };
        let of_state = |state| {
            let mut found = 0;
            // SAFETY: the instance is alive, and `found` outlives the call.
            let status = unsafe { unmarked(self.pointer, state, &mut found) };
            if status == abi::OK { Some(found) } else { None }
        };
        let states = Vec::from_iter((0..=u8::MAX).take(states as usize).map(of_state));
        if states[0] != Some(0) {
            return Err("state 0 must stay 0 under its base".into());
        }
        Ok(Some(BaseRule { rule, states }))
    }

    fn notation(&self) -> Result<Option<String>, String> {
        let Some(format) = self.plugin.notation.format else { return Ok(None) };
        // SAFETY: the instance is alive, and the buffer outlives the call.
        match with_large_buffer(|text| unsafe { format(self.pointer, text) }) {
            (abi::OK, text)
                if text.is_empty() || text.contains(|c: char| c.is_control() || c == ':') =>
            {
                Err(format!("its notation {text:?} must be one line, with no colon"))
            }
            (abi::OK, text) => Ok(Some(text)),
            (abi::NONE, _) => Ok(None),
            (_, message) => Err(format!("writing its notation failed: {message}")),
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(destroy) = self.plugin.destroy {
            // SAFETY: `create` made this instance, and nothing uses it any more.
            self.plugin.beacon.during(Call::Destroy, || unsafe { destroy(self.pointer) });
        }
    }
}
