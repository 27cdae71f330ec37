//! Relatives of Life in which it matters where the live neighbors are, not only how many.
//!
//! An isotropic rule treats all turns and mirror images of a neighborhood alike, and is written in
//! Alan Hensel's notation. A MAP rule lists an outcome for every neighborhood. With more than two
//! states, a cell that does not survive passes through the dying states, as in `life`.
#![forbid(unsafe_code)]

mod definition;
mod notation;

use rulelab_sdk::isotropic::{Block, HEXAGON, PLACES};
use rulelab_sdk::{Cell, Measures, Param, Rect, Rule, Shape, Totals, Values};

use self::definition::Definition;

const DEAD: u8 = 0;
const ALIVE: u8 = 1;

struct Isotropic {
    definition: Definition,
    /// For each [`Block`], whether its center is born or survives.
    lives: [bool; 512],
    last_state: u8,
}

impl Isotropic {
    #[inline(always)]
    fn outcome(&self, state: u8, lives: bool) -> u8 {
        if lives & (state <= ALIVE) {
            ALIVE
        } else if state == DEAD || state == self.last_state {
            DEAD
        } else {
            state + 1
        }
    }
}

#[inline(always)]
fn block(state_at: impl Fn(usize) -> u8) -> Block {
    (0..9).fold(0, |block, place| block << 1 | Block::from(state_at(place) == ALIVE))
}

impl Rule for Isotropic {
    const ID: &str = "isotropic";
    const TITLE: &str = "Isotropic Life";
    const PARAMS: &[Param] = &[
        Param::text("birth", "2-a"),
        Param::text("survival", "12"),
        Param::integer("states", 2..=256, 2),
        Param::text("map", ""),
    ];

    fn new(values: &Values) -> Result<Self, String> {
        let conditions =
            |key| values.text(key)?.parse().map_err(|why| format!("in `{key}`, {why}"));
        let (birth, survival) = (conditions("birth")?, conditions("survival")?);
        let definition = match values.text("map")?.trim() {
            "" => Definition::Hensel { birth, survival },
            map => Definition::Map(map.parse()?),
        };
        Ok(Self {
            lives: std::array::from_fn(|block| definition.lives(block as Block)),
            last_state: (values.integer::<u16>("states")? - 1) as u8,
            definition,
        })
    }

    fn shape(&self) -> Shape {
        let is_hexagonal =
            matches!(&self.definition, Definition::Map(map) if map.seen() == HEXAGON);
        Shape::new(u16::from(self.last_state) + 1)
            .pure(true)
            .quiescent(!self.lives[0])
            .hexagonal(is_hexagonal)
    }

    #[inline(always)]
    fn next(&self, cell: &Cell) -> u8 {
        let block = block(|place| cell.at(PLACES[place].0, PLACES[place].1));
        self.outcome(cell.state(), self.lives[usize::from(block)])
    }

    /// The same in three loops, so that the look-up does not keep the rest from being vector code.
    #[inline(always)]
    fn step(&self, rect: &mut Rect) {
        const LANES: usize = 64;
        for row in 0..rect.height() {
            let around = PLACES.map(|(dx, dy)| rect.source(row, dx, dy).as_chunks::<LANES>().0);
            for (chunk, next) in rect.output(row).as_chunks_mut::<LANES>().0.iter_mut().enumerate()
            {
                let around = around.map(|cells| &cells[chunk]);
                let (mut blocks, mut lives) = ([0; LANES], [false; LANES]);
                for lane in 0..LANES {
                    blocks[lane] = block(|place| around[place][lane]);
                }
                for lane in 0..LANES {
                    lives[lane] = self.lives[usize::from(blocks[lane]) % 512];
                }
                for lane in 0..LANES {
                    next[lane] = self.outcome(around[4][lane], lives[lane]);
                }
            }
        }
    }

    fn measures(&self) -> Measures {
        Measures::new(["live_share"])
    }

    fn measure(&self, _: &str, totals: &Totals) -> f64 {
        totals.mean(|state| f64::from(state == 1))
    }

    fn state_name(&self, state: u8) -> Option<String> {
        Some(match state {
            DEAD => "dead".into(),
            ALIVE => "alive".into(),
            _ => "dying".into(),
        })
    }

    fn parse(text: &str) -> Option<Result<Values, String>> {
        notation::parse(text)
    }

    fn notation(&self) -> Option<String> {
        Some(notation::format(&self.definition, self.last_state))
    }

    fn random_notation(seed: u64) -> Option<String> {
        Some(notation::random(seed))
    }
}

rulelab_sdk::export!(Isotropic);

#[cfg(test)]
mod tests {
    use super::*;
    use rulelab_sdk::testing::{create, step};

    #[test]
    fn just_friends_gives_no_birth_to_adjacent_parents() {
        let rule: Isotropic = create(Values::new()).unwrap();
        assert_eq!(step(&rule, &["..", "11", ".."]), ["..", "11", ".."]);
        assert_eq!(step(&rule, &["...", "1.1", "..."]), [".1.", ".1.", ".1."]);
    }
}
