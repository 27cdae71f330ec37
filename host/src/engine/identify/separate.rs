//! Splits a world into groups of cells that evolve as if each were alone.
//!
//! Each group starts as cells that touch. It is then run by itself, beside the whole world. Wherever
//! the groups together differ from the whole, those around that place have acted on one another, and
//! become one. So two blocks side by side stay two, and the quarters of a pulsar become one object.
//!
//! A group lies on the plane even if the world has seams, and so may reach beyond an edge.

use foldhash::{HashMap, HashSet};

use super::figure::Figure;
use super::lab::Lab;
use crate::engine::Simulation;
use crate::world::Grid;

type Position = (i64, i64);

/// Advances a two-state `world` by this many `generations`, and returns its groups then. `None` if
/// they cannot be told apart.
pub fn separate(
    lab: &Lab,
    world: &mut Simulation,
    generations: u64,
) -> Result<Option<Vec<Figure>>, String> {
    let grid = world.settings().grid();
    let mut groups = touching(live_cells(world), grid);
    for _ in 0..generations {
        lab.advance(world, 1)?;
        let Some(next) = step_groups(lab, groups, &live_cells(world), grid)? else {
            return Ok(None);
        };
        groups = next;
    }
    Ok(Some(groups))
}

pub fn is_in_one_piece(figure: &Figure) -> bool {
    touching(figure.cells().map(|(position, _)| position).collect(), Grid::PLANE).len() == 1
}

fn live_cells(world: &mut Simulation) -> HashSet<Position> {
    Figure::of(&world.cells()).cells().map(|(position, _)| position).collect()
}

fn around((x, y): Position, range: i64) -> impl Iterator<Item = Position> {
    (y - range..=y + range).flat_map(move |y| (x - range..=x + range).map(move |x| (x, y)))
}

fn touching(mut rest: HashSet<Position>, grid: Grid) -> Vec<Figure> {
    let mut starts = Vec::from_iter(rest.iter().copied());
    starts.sort_unstable();
    let mut groups = Vec::new();
    for start in starts {
        if !rest.remove(&start) {
            continue;
        }
        let mut group = vec![start];
        let mut done = 0;
        while let Some(&cell) = group.get(done) {
            let is_new =
                |&(x, y): &Position| grid.locate(x, y).is_some_and(|seen| rest.remove(&seen));
            group.extend(around(cell, 1).filter(is_new));
            done += 1;
        }
        groups.push(Figure::new(group.into_iter().map(|position| (position, 1))));
    }
    groups
}

/// The next generation of `groups`, of which so many have merged that together they are `whole`.
fn step_groups(
    lab: &Lab,
    mut groups: Vec<Figure>,
    whole: &HashSet<Position>,
    grid: Grid,
) -> Result<Option<Vec<Figure>>, String> {
    loop {
        let mut next = Vec::new();
        for group in &groups {
            let Some(stepped) = lab.next(group)? else { return Ok(None) };
            let within_world = stepped.cells().filter(|&((x, y), _)| grid.locate(x, y).is_some());
            next.push(Figure::new(within_world));
        }
        let wrong = differences(&next, whole, grid);
        if wrong.is_empty() {
            next.retain(|group| group.population() > 0);
            return Ok(Some(next));
        }
        let before = groups.len();
        groups = merge_around(&wrong, groups, lab.rule.traits.range as i64, grid);
        if groups.len() == before {
            return Ok(None);
        }
    }
}

/// The cells that the groups have wrong, or twice.
fn differences(groups: &[Figure], whole: &HashSet<Position>, grid: Grid) -> Vec<Position> {
    let mut missing = whole.clone();
    let cells = groups.iter().flat_map(Figure::cells).filter_map(|((x, y), _)| grid.locate(x, y));
    let mut wrong = Vec::from_iter(cells.filter(|cell| !missing.remove(cell)));
    wrong.extend(missing);
    wrong.sort_unstable();
    wrong
}

/// Merges the groups within `range` of each of the `places`. One that has merged already waits for
/// the next call.
fn merge_around(places: &[Position], groups: Vec<Figure>, range: i64, grid: Grid) -> Vec<Figure> {
    let mut owners: HashMap<Position, (usize, Position)> = HashMap::default();
    for (index, group) in groups.iter().enumerate() {
        for ((x, y), _) in group.cells() {
            owners.extend(grid.locate(x, y).map(|seen| (seen, (index, (x, y)))));
        }
    }
    let mut unmerged = Vec::from_iter(groups.into_iter().map(Some));
    let mut merged = Vec::new();
    for &place in places {
        // Each group, with how far it must move to lie around this place and not beyond a seam.
        let mut near: HashMap<usize, Position> = HashMap::default();
        for (x, y) in around(place, range) {
            if let Some(&(index, own)) = grid.locate(x, y).and_then(|seen| owners.get(&seen)) {
                near.entry(index).or_insert((x - own.0, y - own.1));
            }
        }
        if near.len() > 1 && near.keys().all(|&index| unmerged[index].is_some()) {
            let mut cells = Vec::new();
            for (index, by) in near {
                cells.extend(unmerged[index].take().unwrap_or_default().moved(by).cells());
            }
            merged.push(Figure::new(cells));
        }
    }
    merged.extend(unmerged.into_iter().flatten());
    merged
}
