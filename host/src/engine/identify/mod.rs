//! Tells what a pattern is: a still life, an oscillator, a spaceship or a gun, or what it leaves.

mod census;
mod cycle;
mod figure;
mod lab;
mod limits;
mod objects;
mod separate;

use std::rc::Rc;
use std::sync::Arc;

use self::cycle::Cycle;
use self::figure::Figure;
use self::lab::Lab;
use self::limits::{LONGEST_PERIOD, MOST_POPULATION};
use super::{Machine, Simulation};
use crate::plugin::Plugin;
use crate::world::{Edges, Identification, Object, ObjectKind, World};

/// A gun must be seen to fire this many times, after its ships have had the time to leave it.
const SHOTS: u64 = 4;
/// That time allows this many generations for each cell of the way.
const SLOWEST_SHIP: u64 = 8;
/// A pattern that keeps its cells while it grows is back in every generation, and is no gun.
const MOST_TRIES: u32 = 8;

/// The census gives up after about `limit` generations.
pub fn identify(
    plugin: &Arc<Plugin>,
    machine: &Rc<Machine>,
    world: &World,
    limit: u64,
) -> Result<Identification, String> {
    let lab = Lab::new(plugin, machine, world)?;
    let mut simulation = lab.start(world)?;
    let population = simulation.population();
    if population == 0 {
        return Err("there are no live cells to identify".into());
    }
    let figure = if population <= MOST_POPULATION {
        Figure::of(&simulation.cells())
    } else {
        Figure::default()
    };
    drop(simulation);
    let pattern = classify(&lab, &figure)?;
    let mut census = None;
    if lab.rule.states() > 2
        || pattern.as_ref().is_some_and(|object| object.kind == ObjectKind::Gun)
    {
        return Ok(Identification { pattern, census });
    }
    if let (Some(object), Edges::Infinite) = (&pattern, world.settings.edges) {
        census = census::of_periodic(&lab, &figure, object.period)?;
    }
    if census.is_none() {
        census = Some(census::take(&lab, world, limit)?);
    }
    Ok(Identification { pattern, census })
}

/// What `figure` is when it is alone on the plane.
fn classify(lab: &Lab, figure: &Figure) -> Result<Option<Object>, String> {
    let mut world = lab.start_alone(figure)?;
    let population = figure.population() as u128;
    let mut tries = 0;
    for period in 1..=LONGEST_PERIOD {
        lab.advance(&mut world, 1)?;
        let now = world.population();
        if now == 0 || now > 4 * population + MOST_POPULATION / 4 {
            break;
        }
        if now == population
            && let Some(by) = figure.moved_to(&Figure::of(&world.cells()))
        {
            // A pattern that is too wide to step as one figure gets no code.
            return match Cycle::of(lab, figure, period)? {
                Some(cycle) => cycle.object(lab).map(Some),
                None => Ok(Some(unnamed(ObjectKind::of(period, by), period))),
            };
        }
        if now > population && tries < MOST_TRIES && holds(&mut world, figure) {
            if is_gun(lab, figure, period)? {
                return Ok(Some(unnamed(ObjectKind::Gun, period)));
            }
            tries += 1;
        }
    }
    Ok(None)
}

fn unnamed(kind: ObjectKind, period: u64) -> Object {
    Object { kind, period, apgcode: None, name: None }
}

fn holds(world: &mut Simulation, figure: &Figure) -> bool {
    figure
        .cells()
        .all(|(position, state)| world.peek(position).is_some_and(|cell| cell.state == state))
}

/// Whether `figure` is back in its place after each `period`, and has added nothing but ships.
fn is_gun(lab: &Lab, figure: &Figure, period: u64) -> Result<bool, String> {
    let mut world = lab.start_alone(figure)?;
    // The figure may hold an eater far down the ships' way.
    let way = figure.bounds().map_or(0, |bounds| bounds.width().max(bounds.height()));
    let shots = SHOTS + (SLOWEST_SHIP.saturating_mul(way) / period).min(LONGEST_PERIOD);
    for shot in 1..=shots {
        let before = world.population();
        lab.advance(&mut world, period)?;
        let is_growing = (before + 1..=2 * MOST_POPULATION).contains(&world.population());
        if !is_growing || (shot + SHOTS > shots && !holds(&mut world, figure)) {
            return Ok(false);
        }
    }
    let all = Figure::of(&world.cells());
    let fired = Figure::new(all.cells().filter(|&cell| !figure.contains(cell)));
    if lab.rule.states() > 2 {
        // Without a census, it must do that they have all left.
        let mut alone = lab.start_alone(&fired)?;
        lab.advance(&mut alone, 2 * shots * period)?;
        let later = Figure::of(&alone.cells());
        let has_left = fired.cells().all(|cell| !later.contains(cell));
        return Ok(has_left && later.population() == fired.population());
    }
    let census = census::take(lab, &lab.alone(&fired), 4 * period)?;
    let is_ship = |(object, _): &(Object, u64)| matches!(object.kind, ObjectKind::Spaceship(..));
    Ok(census.is_settled && !census.objects.is_empty() && census.objects.iter().all(is_ship))
}
