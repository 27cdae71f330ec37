//! Runs a two-state world until it has settled, and counts its objects.

use foldhash::HashMap;

use super::figure::Figure;
use super::lab::Lab;
use super::limits::{LONGEST_PERIOD, MOST_POPULATION};
use super::objects::{Found, may_meet, objects_in, stays_within};
use super::separate::separate;
use crate::engine::Simulation;
use crate::world::{Edges, Object, ObjectCensus, Seams, World, greatest_common_divisor};

/// Objects are watched for at least this many generations, to see whether they act on one another.
const SHORTEST_WATCH: u64 = 16;
/// On a finite world, ships are followed for at most this many generations, until they are back.
const LONGEST_LAP: u64 = 1 << 16;
/// A lifespan takes a second run, a generation at a time.
const LONGEST_LIFESPAN: u64 = 1 << 20;
/// Many oscillators together give the population a period too long to see. So up to this many cells
/// are separated in any case.
const ALWAYS_SURVEYED: u128 = 20_000;

#[derive(Default)]
struct Survey {
    found: Vec<Found>,
    unidentified_cells: u64,
}

/// For a figure that is known to repeat on the plane. `None` if it is too wide.
pub fn of_periodic(
    lab: &Lab,
    figure: &Figure,
    period: u64,
) -> Result<Option<ObjectCensus>, String> {
    let Some(found) = objects_in(lab, figure, period)? else { return Ok(None) };
    let census = Survey { found, unidentified_cells: 0 }.into_census(0, true);
    Ok(Some(ObjectCensus { lifespan: Some(0), ..census }))
}

/// It gives up after about `limit` generations.
pub fn take(lab: &Lab, start: &World, limit: u64) -> Result<ObjectCensus, String> {
    let world = &mut lab.start(start)?;
    loop {
        let elapsed = world.generation() - start.generation;
        let is_last_try = elapsed >= limit;
        // The longer it has run, the longer the periods that are looked for.
        let window = (elapsed / 4).clamp(4 * SHORTEST_WATCH, 2 * LONGEST_PERIOD);
        let period = period_of_population(lab, world, window)?;
        let population = world.population();
        if population > MOST_POPULATION {
            if world.settings().edges.is_endless() || is_last_try {
                let survey = Survey { found: Vec::new(), unidentified_cells: population as u64 };
                return Ok(survey.into_census(world.generation() - start.generation, false));
            }
        } else if period.is_some() || is_last_try || population <= ALWAYS_SURVEYED {
            // The parts of one oscillator may take many of its periods to meet.
            let watch = if period.is_some() { window } else { SHORTEST_WATCH };
            let survey = Survey::of(lab, world, watch, window, is_last_try || period.is_some())?;
            let is_settled = survey.is_settled(lab, world, period)?;
            if is_settled || is_last_try {
                let generations = world.generation() - start.generation;
                let period = least_common_multiple([survey.common_period(), period.unwrap_or(1)]);
                let lifespan =
                    if is_settled { lifespan(lab, start, generations, period)? } else { None };
                return Ok(ObjectCensus {
                    lifespan,
                    ..survey.into_census(generations, is_settled)
                });
            }
        }
        let elapsed = world.generation() - start.generation;
        lab.advance(world, (elapsed / 4).min(limit.saturating_sub(elapsed)))?;
    }
}

/// How long the world takes to get this `period`, apart from the moves of its ships. It has it by
/// the generation `settled`.
fn lifespan(lab: &Lab, start: &World, settled: u64, period: u64) -> Result<Option<u64>, String> {
    if period > LONGEST_PERIOD || settled > LONGEST_LIFESPAN {
        return Ok(None);
    }
    let populations = populations(lab, &mut lab.start(start)?, settled + period)?;
    let by_population = start_of_period(&populations, period);

    // The last few changes may keep the population as it is. They show in how many cells are gone
    // one period later, which from then on are only those that ships leave.
    let mut now = lab.start(start)?;
    let mut later = lab.start(start)?;
    lab.advance(&mut now, by_population)?;
    lab.advance(&mut later, by_population + period)?;
    let mut gone = Vec::new();
    for _ in 0..SHORTEST_WATCH + period {
        let staying = Figure::of(&later.cells());
        gone.push(Figure::of(&now.cells()).cells().filter(|&cell| !staying.contains(cell)).count());
        lab.advance(&mut now, 1)?;
        lab.advance(&mut later, 1)?;
    }
    Ok(Some(by_population + start_of_period(&gone, period)))
}

/// The index from which `values` repeat with this `period`.
fn start_of_period<T: PartialEq>(values: &[T], period: u64) -> u64 {
    let last_change = values.iter().zip(&values[period as usize..]).rposition(|(a, b)| a != b);
    last_change.map_or(0, |index| index as u64 + 1)
}

/// Advances by this many generations, and counts the cells before each.
fn populations(lab: &Lab, world: &mut Simulation, generations: u64) -> Result<Vec<u128>, String> {
    let mut populations = Vec::new();
    for _ in 0..generations {
        populations.push(world.population());
        lab.advance(world, 1)?;
    }
    Ok(populations)
}

/// Advances by `window` generations. Counting is quick, so this spares most tries at separating.
fn period_of_population(
    lab: &Lab,
    world: &mut Simulation,
    window: u64,
) -> Result<Option<u64>, String> {
    let populations = populations(lab, world, window)?;
    let repeats =
        |&period: &usize| populations.iter().zip(&populations[period..]).all(|(a, b)| a == b);
    Ok((1..=populations.len() / 2).find(repeats).map(|period| period as u64))
}

fn least_common_multiple(numbers: impl IntoIterator<Item = u64>) -> u64 {
    let of_two = |a: u64, b: u64| (a / greatest_common_divisor(a, b)).saturating_mul(b);
    numbers.into_iter().fold(1, of_two)
}

impl Survey {
    /// Watches the world until its objects have been in all their phases together. Unless it
    /// `is_thorough`, it gives up at the first cells that are no object.
    fn of(
        lab: &Lab,
        world: &mut Simulation,
        watch: u64,
        longest: u64,
        is_thorough: bool,
    ) -> Result<Self, String> {
        let survey = Self::after(lab, world, watch, longest, is_thorough)?;
        let common = survey.common_period();
        if common > watch && survey.unidentified_cells == 0 {
            return Self::after(lab, world, common.min(LONGEST_PERIOD), longest, is_thorough);
        }
        Ok(survey)
    }

    fn after(
        lab: &Lab,
        world: &mut Simulation,
        watch: u64,
        longest: u64,
        is_thorough: bool,
    ) -> Result<Self, String> {
        let mut survey = Self::default();
        let Some(mut groups) = separate(lab, world, watch)? else {
            survey.unidentified_cells = world.population() as u64;
            return Ok(survey);
        };
        // A small group is the quickest to rule out.
        groups.sort_by_key(Figure::population);
        let mut known: HashMap<Figure, Option<Vec<Found>>> = HashMap::default();
        for group in groups {
            let shape = group.normalized();
            if !known.contains_key(&shape) {
                known.insert(shape.clone(), objects_in(lab, &shape, longest)?);
            }
            let corner = group.bounds().unwrap_or_default();
            let in_place = |found: &Found| Found {
                bounds: found.bounds.moved(corner.left, corner.top),
                ..found.clone()
            };
            match &known[&shape] {
                Some(objects) => survey.found.extend(objects.iter().map(in_place)),
                None => survey.unidentified_cells += group.population() as u64,
            }
            if survey.unidentified_cells > 0 && !is_thorough {
                break;
            }
        }
        Ok(survey)
    }

    fn common_period(&self) -> u64 {
        least_common_multiple(self.found.iter().map(|found| found.object.period))
    }

    /// `period` is that of the population, if it has been seen to have one.
    fn is_settled(
        &self,
        lab: &Lab,
        world: &mut Simulation,
        period: Option<u64>,
    ) -> Result<bool, String> {
        let grid = world.settings().grid();
        let mut ships = self.found.iter().filter(|found| found.by != (0, 0));
        if grid.edges.is_endless() {
            let range = lab.rule.traits.range as i64;
            let is_free = |ship: &Found| {
                stays_within(ship, grid)
                    && !self.found.iter().any(|other| may_meet(ship, other, range, grid))
            };
            return Ok(self.unidentified_cells == 0 && ships.all(is_free));
        }
        // On a torus, ships that fly in formation never meet.
        let is_torus = matches!(grid.edges, Edges::Wrap | Edges::Joined(Seams::Shifted(..)));
        let velocity = self.found.first().filter(|_| is_torus).map_or([0.0; 2], Found::velocity);
        if self.unidentified_cells == 0
            && self.found.iter().all(|found| found.velocity() == velocity)
        {
            return Ok(true);
        }
        let Some(period) = period else { return Ok(false) };
        // Any other finite world has settled if it comes back. Past a mirrored or turned seam, a ship needs
        // up to four laps for that.
        let sides = [grid.size.width() as u64, grid.size.height() as u64];
        let laps = if ships.next().is_some() { 4 * least_common_multiple(sides) } else { 1 };
        let whole_period =
            least_common_multiple([self.common_period(), period]).saturating_mul(laps);
        if whole_period > LONGEST_LAP {
            return Ok(false);
        }
        let before = Figure::of(&world.cells());
        lab.advance(world, whole_period)?;
        Ok(Figure::of(&world.cells()) == before)
    }

    fn into_census(self, generations: u64, is_settled: bool) -> ObjectCensus {
        let mut counts: HashMap<Object, u64> = HashMap::default();
        for found in self.found {
            *counts.entry(found.object).or_default() += 1;
        }
        let mut objects = Vec::from_iter(counts);
        objects
            .sort_by(|(a, of_a), (b, of_b)| of_b.cmp(of_a).then_with(|| a.apgcode.cmp(&b.apgcode)));
        ObjectCensus {
            lifespan: None,
            generations,
            is_settled,
            objects,
            unidentified_cells: self.unidentified_cells,
        }
    }
}
