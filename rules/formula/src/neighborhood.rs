//! Which cells are neighbors.

/// From one cell to another. x grows to the right and y downward.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset {
    pub dx: i32,
    pub dy: i32,
}

impl std::ops::Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { dx: self.dx + other.dx, dy: self.dy + other.dy }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Moore,
    VonNeumann,
    Hex,
    Circle,
}

impl Shape {
    pub const NAMES: [&str; 4] = ["moore", "von_neumann", "hex", "circle"];

    pub fn named(name: &str) -> Option<Self> {
        let index = Self::NAMES.iter().position(|known| *known == name)?;
        Some([Self::Moore, Self::VonNeumann, Self::Hex, Self::Circle][index])
    }

    /// The neighbors row by row. Sums and `pick` go by this order, so it is fixed.
    pub fn offsets(self, range: i32) -> Vec<Offset> {
        let mut offsets = Vec::new();
        for dy in -range..=range {
            for dx in -range..=range {
                let is_within = match self {
                    Self::Moore => true,
                    Self::VonNeumann => dx.abs() + dy.abs() <= range,
                    Self::Hex => (dx - dy).abs() <= range,
                    Self::Circle => dx * dx + dy * dy <= range * range + range,
                };
                if is_within && (dx, dy) != (0, 0) {
                    offsets.push(Offset { dx, dy });
                }
            }
        }
        offsets
    }
}
