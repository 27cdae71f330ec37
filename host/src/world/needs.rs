//! The worlds that suit a rule, and what it conserves in them.

use serde::{Deserialize, Serialize};

use super::{Edges, Size, States, Update, WorldSettings};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    /// Neither list is empty, and the first of each is the one to fall back on.
    pub orders: Vec<Update>,
    pub edges: Vec<Edges>,
    /// What keeps it from worlds whose edges meet mirrored, turned or shifted.
    pub obstacle_to_seams: Option<Obstacle>,
    /// What keeps it from an endless tube, or strip.
    pub obstacle_to_tubes: Option<Obstacle>,
    pub obstacle_to_strips: Option<Obstacle>,
    /// The sides of a finite world must be multiples of these.
    pub width_multiple: usize,
    pub height_multiple: usize,
    /// The states whose numbers never change.
    pub conserved: States,
}

/// Why a rule does not suit some edges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    NeedsOtherEdges,
    NeedsSize,
    NeedsRandomOrder,
    Conserves,
    Impure,
    SeesEdges,
}

impl Obstacle {
    fn in_prose(self) -> &'static str {
        match self {
            Self::NeedsOtherEdges => "it is made for other edges",
            Self::NeedsSize => "it has needs about the world's size",
            Self::NeedsRandomOrder => "it is updated in random order",
            Self::Conserves => "it conserves a state",
            Self::Impure => "it may depend on chance, place or time",
            Self::SeesEdges => "it tells a dead edge from state 0",
        }
    }
}

impl Needs {
    /// Refuses settings that do not suit the rule, and says which would.
    pub fn check(&self, settings: &WorldSettings) -> Result<(), String> {
        if !self.orders.contains(&settings.update) {
            return Err(match settings.update {
                Update::Sync => "this rule changes one cell or pair after another, so it cannot update all cells at once; use random order (`async`)",
                Update::Async => "this rule needs all cells updated at once, so it cannot run in random order; use `sync`",
            }
            .into());
        }
        settings.grid().check()?;
        if let Some(obstacle) = self.obstacle_to(settings.edges) {
            // The plane asks more of a rule than its needs tell, so it is only the last resort.
            let is_advisable = |edges: &&Edges| !edges.is_endless() || self.edges.len() == 1;
            let suitable: Vec<&str> =
                self.edges.iter().filter(is_advisable).map(|edges| edges.in_prose()).collect();
            return Err(format!(
                "this rule cannot run on {}, since {}; use {}",
                settings.edges.in_prose(),
                obstacle.in_prose(),
                suitable.join(" or ")
            ));
        }
        let nearest = self.size_near(settings.size);
        if let Some(demand) = self.size_demand()
            && !settings.edges.is_endless()
            && nearest != settings.size
        {
            let size = settings.size;
            return Err(format!(
                "this rule needs {demand}, so {size} does not suit it; use {nearest}"
            ));
        }
        Ok(())
    }

    pub fn allows(&self, edges: Edges) -> bool {
        self.obstacle_to(edges).is_none()
    }

    fn obstacle_to(&self, edges: Edges) -> Option<Obstacle> {
        if self.edges.contains(&edges) {
            return None;
        }
        if edges.is_endless() && !self.orders.contains(&Update::Sync) {
            return Some(Obstacle::NeedsRandomOrder);
        }
        match edges {
            Edges::Wrap | Edges::Dead | Edges::Infinite => Some(Obstacle::NeedsOtherEdges),
            Edges::Joined(_) => self.obstacle_to_seams,
            Edges::Tube(_) => self.obstacle_to_tubes,
            Edges::Strip(_) => self.obstacle_to_strips,
        }
    }

    /// What it asks of the size, in words, if anything.
    pub fn size_demand(&self) -> Option<String> {
        match (self.width_multiple, self.height_multiple) {
            (1, 1) => None,
            (width, 1) => Some(format!("a width that is a multiple of {width}")),
            (1, height) => Some(format!("a height that is a multiple of {height}")),
            (width, height) if width == height => {
                Some(format!("sides that are multiples of {width}"))
            }
            (width, height) => Some(format!("a size that is a multiple of {width}x{height}")),
        }
    }

    pub fn order_near(&self, wanted: Update) -> Update {
        if self.orders.contains(&wanted) { wanted } else { self.orders[0] }
    }

    pub fn edges_near(&self, wanted: Edges) -> Edges {
        if self.allows(wanted) { wanted } else { self.edges[0] }
    }

    /// The next larger size that suits, or the next smaller one if that would pass the limits.
    pub fn size_near(&self, wanted: Size) -> Size {
        let sides =
            [(wanted.width(), self.width_multiple), (wanted.height(), self.height_multiple)];
        let up = sides.map(|(side, multiple)| side.next_multiple_of(multiple) as i64);
        let down = sides.map(|(side, multiple)| ((side / multiple).max(1) * multiple) as i64);
        Size::new(up[0], up[1]).or(Size::new(down[0], down[1])).unwrap_or(wanted)
    }
}
