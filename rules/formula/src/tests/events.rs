//! Random lists of events against a naive reading of the manual, on the table and on the tape.

use rulelab_sdk::language::{Instance, Language, Place};
use rulelab_sdk::testing::Grid;
use rulelab_sdk::{Events, abi, chance};

use super::compile;
use crate::Formula;

const NEIGHBORS: [(i64, i64); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

/// What an event can read.
struct Seen<'a> {
    /// The state at an offset, unless that is beyond a dead edge.
    at: &'a dyn Fn(i64, i64) -> Option<i64>,
    offset: (i64, i64),
    x: i64,
    dice: u32,
}

impl Seen<'_> {
    fn state(&self, (dx, dy): (i64, i64)) -> i64 {
        (self.at)(dx, dy).unwrap_or(0)
    }

    /// The `let` named `ahead`, of the cell at an offset.
    fn ahead(&self, (dx, dy): (i64, i64)) -> i64 {
        (self.at)(dx, dy).map_or(0, |_| self.state((dx + 1, dy)))
    }
}

type Term = (&'static str, fn(&Seen) -> i64);

/// The first ones read the cell alone, the next its neighbor too, and the last need a tape.
const RESULTS: [Term; 7] = [
    ("2", |_| 2),
    ("(self + 1) % 3", |seen| (seen.state((0, 0)) + 1) % 3),
    ("other", |seen| seen.state(seen.offset)),
    ("dx + 1", |seen| seen.offset.0 + 1),
    ("other.ahead", |seen| seen.ahead(seen.offset)),
    ("at(-1, 1)", |seen| seen.state((-1, 1))),
    ("x % 3", |seen| seen.x.rem_euclid(3)),
];
const CONDITIONS: [Term; 7] = [
    ("true", |_| 1),
    ("self != 1", |seen| (seen.state((0, 0)) != 1).into()),
    ("dy >= 0", |seen| (seen.offset.1 >= 0).into()),
    ("other > self", |seen| (seen.state(seen.offset) > seen.state((0, 0))).into()),
    ("ahead != other", |seen| (seen.ahead((0, 0)) != seen.state(seen.offset)).into()),
    ("count(1) < 2", |seen| {
        (NEIGHBORS.iter().filter(|&&at| seen.state(at) == 1).count() < 2).into()
    }),
    ("is_lucky", |seen| (seen.dice < 1 << 31).into()),
];

struct Line {
    /// For the cell, and for its neighbor if it has one: the state that it needs, and its result.
    changes: Vec<(Option<i64>, Term)>,
    rate: f64,
    condition: Term,
}

impl Line {
    fn random(needs_tape: bool, below: &mut impl FnMut(usize) -> usize) -> Self {
        let is_pair = below(4) > 0;
        let choices: &[usize] = match (is_pair, needs_tape) {
            (true, true) => &[0, 1, 2, 3, 4, 5, 6],
            (true, false) => &[0, 1, 2, 3],
            (false, true) => &[0, 1, 5, 6],
            (false, false) => &[0, 1],
        };
        let mut change = |_| {
            ([None, Some(0), Some(1), Some(2)][below(4)], RESULTS[choices[below(choices.len())]])
        };
        let changes = (0..=u8::from(is_pair)).map(&mut change).collect();
        let condition = CONDITIONS[choices[below(choices.len())]];
        Self { changes, rate: [0.25, 1.0, 2.5][below(3)], condition }
    }

    fn text(&self) -> String {
        let from =
            |(from, _): &(Option<i64>, Term)| from.map_or("any".into(), |state| state.to_string());
        let from: Vec<String> = self.changes.iter().map(from).collect();
        let to: Vec<&str> = self.changes.iter().map(|(_, (text, _))| *text).collect();
        format!(
            "{} -> {} rate {} if {}\n",
            from.join(", "),
            to.join(", "),
            self.rate,
            self.condition.0
        )
    }

    fn matches(&self, states: [Option<i64>; 2]) -> bool {
        let allows = |(&(from, _), state): (&(Option<i64>, Term), Option<i64>)| {
            state.is_some() && (from.is_none() || from == state)
        };
        self.changes.iter().zip(states).all(allows)
    }
}

fn total_rate(lines: &[Line]) -> f64 {
    let pairs = (0..9).map(|pair| [Some(pair / 3), Some(pair % 3)]);
    let rate = |pair| lines.iter().filter(|line| line.matches(pair)).map(|line| line.rate).sum();
    pairs.map(rate).fold(0.0, f64::max)
}

fn apply_naively(
    lines: &[Line],
    grid: &mut Grid,
    width: i64,
    number: u64,
    [own, neighbor, bits]: [u32; 3],
) {
    let height = grid.cells.len() as i64 / width;
    let (column, row) = (i64::from(own) % width, i64::from(own) / width);
    let index_at = |dx: i64, dy: i64| {
        let is_inside = (0..width).contains(&(column + dx)) && (0..height).contains(&(row + dy));
        let index = (row + dy).rem_euclid(height) * width + (column + dx).rem_euclid(width);
        (is_inside || grid.wraps).then_some(index as usize)
    };
    let offset = NEIGHBORS[neighbor as usize];
    let indices =
        [Some(own as usize), index_at(offset.0, offset.1).filter(|&other| other != own as usize)];
    let states = indices.map(|index| Some(i64::from(grid.cells[index?])));
    let mut end = 0;
    let Some(line) = lines.iter().filter(|line| line.matches(states)).find(|line| {
        end += (line.rate / total_rate(lines) * 2f64.powi(32)) as u64;
        u64::from(bits) < end
    }) else {
        return;
    };
    let (x, y) = (column - width / 2, row - height / 2);
    let dice = Place::new(grid.seed, grid.generation, x, y).in_event(number).chance(0);
    let seen = Seen { at: &|dx, dy| Some(grid.cells[index_at(dx, dy)?].into()), offset, x, dice };
    if line.condition.1(&seen) != 0 {
        let results: Vec<i64> = line.changes.iter().map(|(_, (_, result))| result(&seen)).collect();
        for (index, result) in indices.into_iter().flatten().zip(results) {
            grid.cells[index] = result as u8;
        }
    }
}

#[test]
fn they_do_what_the_manual_says_one_after_another() {
    for seed in 0..300 {
        let mut draws = 0..;
        let mut below =
            |bound: usize| chance(seed, 0, draws.next().unwrap(), 0, 0) as usize % bound;
        let lines: Vec<Line> =
            (0..=below(5)).map(|_| Line::random(seed % 3 > 0, &mut below)).collect();
        let head =
            "states 3\nneighbors von_neumann\nlet is_lucky = chance(0.5)\nlet ahead = at(1, 0)\n";
        let text = head.to_owned() + &String::from_iter(lines.iter().map(Line::text));
        let instance = compile(&text);
        let neighbors = NEIGHBORS.map(|(dx, dy)| (dx as i32, dy as i32));
        assert_eq!(instance.events(), Some(Events::new(total_rate(&lines), neighbors)), "{text}");

        let (width, height) = [(1, 1), (1, 4), (2, 3), (9, 7), (60, 41)][below(5)];
        let mut start = Grid::new(width, height);
        start.wraps = below(2) == 0;
        start.seed = seed;
        start.cells.fill_with(|| below(3) as u8);
        let event =
            |_| [below(width * height), below(4), below(1 << 32)].map(|number| number as u32);
        let events: Vec<[u32; 3]> = (0..(2 * width * height).min(1200)).map(event).collect();
        let mut expected = start.clone();
        for (number, &event) in (0..).zip(&events) {
            apply_naively(&lines, &mut expected, width as i64, number, event);
        }
        for isa in [abi::ISA_BASELINE, abi::best_isa()] {
            let mut grid = start.clone();
            grid.isa = isa;
            grid.apply(&instance, &events).unwrap();
            assert!(grid.cells == expected.cells, "seed {seed}, {width}x{height}:\n{text}");
        }
    }
}

#[test]
fn a_result_that_is_no_state_names_its_line_and_its_cell() {
    let instance = compile("neighbors von_neumann\nany, any -> self, other + 1 rate 1");
    let fault = super::grid(&["001"]).apply(&instance, &[[1, 2, 0]]).unwrap_err();
    assert!(fault.contains(":2:") && fault.contains("(0, 0)"), "{fault}");
}

#[test]
fn mistakes_in_events_needs_and_measures_are_explained() {
    for (text, advice) in [
        ("1, 0 -> 0, 1", "rate"),
        ("1, 0 -> 0", "a transition starts from one state"),
        ("1, 0 -> 0 rate 1", "a result for each"),
        ("1, 0 -> 0, 1 if dx > 0 rate 1", "a rate before its `if`"),
        ("states e, a, b, c\na + b -> c + e rate 1", "`a, b -> c, empty rate 1`"),
        ("states e, a, b, c\na -> b\nconserves e + a + b", "write commas"),
        ("1 -> 0\nmeasure all = total(1)\nmeasure half = all / 2", "can read a measure"),
        ("1 -> 0\nmeasure m = sum(self == 1)", "write `total`"),
        ("1, 0 -> 0, 1 rate self", "only on numbers and parameters"),
        ("1, 0 -> 0, 1 rate -1", "must be from 0"),
        ("1 -> 0 if x > 0 rate 1", "rate comes before `if`"),
        ("1 -> other rate 1", "`other`"),
        ("1 -> 0 rate 1\n0 -> 1", "not both"),
        ("1 -> 0 rate 1\nupdate sync", "disagree on the order"),
        ("1 -> 0 rate 1\nneeds edges infinite", "finite"),
        ("1 -> 0\nneeds size multiple of 0", "the multiple"),
        ("1 -> 0\nneeds edges klein", "`wrap`, `dead` or `infinite`"),
        ("1 -> 0\nconserves 2", "the conserved state"),
        ("1 -> 0\nmeasure m = self", "inside `total(…)`"),
        ("1 -> 0\nmeasure population = 1", "all tables have"),
        ("states a, b\na -> b\nmeasure m = total(b)", "self == b"),
        ("1 -> total(self)", "measure"),
    ] {
        let refusal = Formula::compile("a.ca", text).err().unwrap_or_default();
        assert!(refusal.starts_with("a.ca:") && refusal.contains(advice), "{text}\n{refusal}");
    }
}
