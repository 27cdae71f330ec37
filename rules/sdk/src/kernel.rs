//! Weighted means over a disk, as Lenia takes them.
//!
//! Saved worlds depend on every bit of the weights and on the order of the sums, so neither may ever
//! change. `rulelab_kernel_weigh` and `rulelab_kernel_mean` in the C header give the same bits.

mod rows;

use std::fmt;

use crate::abi;

/// Weights that depend on the distance from a cell alone, and add up to 1.
///
/// ```
/// use rulelab_sdk::Kernel;
///
/// let ring = Kernel::new(13.0, |r| 4.0 * r * (1.0 - r))?;
/// assert_eq!(ring.reach(), 12);
/// assert!((ring.mean(|_, _| 0.5) - 0.5).abs() < 1e-6);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    /// For each dx from 0 up, the weights at each dy from 0 up, as far as `r` is below 1.
    columns: Vec<Vec<f32>>,
}

/// Why there is no such kernel. In [`Rule::new`](crate::Rule::new), `?` turns it into a message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum KernelError {
    /// The radius is not from 1 to 500.
    Radius(f32),
    /// The weight at this `r` is not finite.
    NotFinite(f32),
    /// The weights add up to 0.
    ZeroSum,
}

impl fmt::Display for KernelError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Radius(radius) => {
                write!(f, "the radius is {radius}, but it must be from 1 to {}", abi::MAX_RANGE)
            }
            Self::NotFinite(r) => write!(f, "the weight at r = {r} is not finite"),
            Self::ZeroSum => write!(f, "the weights add up to 0, so they cannot be scaled to 1"),
        }
    }
}

impl std::error::Error for KernelError {}

impl From<KernelError> for String {
    fn from(error: KernelError) -> Self {
        format!("in a kernel, {error}")
    }
}

/// Weights whose sum is less than this share of their magnitudes cancel but for rounding.
const LEAST_SUM: f64 = 1e-6;

impl Kernel {
    /// `weight` gets `r`, a cell's distance over `radius`, wherever that is below 1. The center is
    /// included. To give the same bits everywhere, it must not use `exp`, `powi` or their like.
    ///
    /// Fails unless the radius is from 1 to 500, and the weights are finite and do not add up to 0.
    pub fn new(radius: f32, mut weight: impl FnMut(f32) -> f32) -> Result<Self, KernelError> {
        if !(1.0..=abi::MAX_RANGE as f32).contains(&radius) {
            return Err(KernelError::Radius(radius));
        }
        let side = radius.ceil() as u32;
        let mut columns = vec![Vec::new(); side as usize];
        let mut sum = 0.0;
        let mut magnitudes = 0.0;
        for (dx, column) in (0..side).zip(&mut columns) {
            for dy in 0..side {
                let r = ((dx * dx + dy * dy) as f32).sqrt() / radius;
                if r >= 1.0 {
                    break;
                }
                let weight = weight(r);
                if !weight.is_finite() {
                    return Err(KernelError::NotFinite(r));
                }
                let mirror_images = f64::from(dx.min(1) + 1) * f64::from(dy.min(1) + 1);
                sum += mirror_images * f64::from(weight);
                magnitudes += mirror_images * f64::from(weight.abs());
                column.push(weight);
            }
        }
        if sum.abs() <= LEAST_SUM * magnitudes {
            return Err(KernelError::ZeroSum);
        }
        for weight in columns.iter_mut().flatten() {
            *weight = (f64::from(*weight) / sum) as f32;
        }
        Ok(Self { columns })
    }

    /// How far it looks in each direction: the greatest whole number below its radius.
    pub fn reach(&self) -> u16 {
        self.columns.len() as u16 - 1
    }

    /// About how many simple operations it takes for a cell, for [`Shape::work`](crate::Shape::work).
    pub fn work(&self) -> u64 {
        self.columns.iter().map(|column| column.len() as u64 + 2).sum()
    }

    /// The weighted mean around one cell, given the value at each (dx, dy) from it. It asks only for
    /// those within the radius. For many cells, [`Cell::weighted_mean`](crate::Cell::weighted_mean) is far faster.
    ///
    /// Each column is added up from its middle outward, and then the columns are. Two values or two
    /// columns that mirror each other are added together first.
    pub fn mean(&self, mut value: impl FnMut(i32, i32) -> f32) -> f32 {
        let mut column_sum = |dx: i32| {
            let mut sum = 0.0;
            for (dy, weight) in (0..).zip(&self.columns[dx.unsigned_abs() as usize]) {
                let pair = if dy == 0 { value(dx, 0) } else { value(dx, -dy) + value(dx, dy) };
                sum += weight * pair;
            }
            sum
        };
        let mut mean = column_sum(0);
        for dx in 1..=i32::from(self.reach()) {
            mean += column_sum(-dx) + column_sum(dx);
        }
        mean
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance;

    fn ring(radius: f32) -> Kernel {
        Kernel::new(radius, |r| 0.01 + r * (1.0 - r)).unwrap()
    }

    fn noise(x: i32, y: i32) -> f32 {
        chance(1, 0, x.into(), y.into(), 0) as f32 / u32::MAX as f32
    }

    #[test]
    fn it_is_the_weighted_mean_of_the_cells_nearer_than_the_radius() {
        for radius in [1.0, 1.5, 5.0, 13.0] {
            let (mut sum, mut weights) = (0.0, 0.0);
            for (x, y) in (-20..=20).flat_map(|y| (-20..=20).map(move |x| (x, y))) {
                let r = f64::from(x * x + y * y).sqrt() / f64::from(radius);
                let weight = if r < 1.0 { 0.01 + r * (1.0 - r) } else { 0.0 };
                sum += weight * f64::from(noise(x, y));
                weights += weight;
            }
            assert!((f64::from(ring(radius).mean(noise)) - sum / weights).abs() < 3e-7, "{radius}");
        }
    }

    #[test]
    fn rows_give_the_same_bits_as_single_cells() {
        const STRIDE: usize = 1300;
        // Some columns are empty, and one of those has a lone value at the edge of the reach.
        let is_empty = |index: usize| (300..700).contains(&(index % STRIDE)) && index != 500;
        let value = |index: usize| if is_empty(index) { 0.0 } else { noise(index as i32, 0) };
        let values = Vec::from_iter((0..STRIDE * 81).map(value));
        for radius in [1.0, 2.0, 13.0, 40.5] {
            let kernel = ring(radius);
            let reach = usize::from(kernel.reach());
            let first = reach * (STRIDE + 1);
            let around = |cell: usize| {
                kernel.mean(|dx, dy| values[(cell as i32 + dy * STRIDE as i32 + dx) as usize])
            };
            let expected = Vec::from_iter((first..first + 1200).map(around));
            for length in [0, 1, 63, 64, 65, 100, 512, 1030, 1200] {
                // Nothing lies beyond the last value that it may read.
                let values = &values[..2 * first + length];
                for isa in 0..=abi::best_isa() {
                    let mut means = vec![0.0; length];
                    kernel.mean_along_row(values, first, STRIDE, &mut means, isa);
                    assert_eq!(means, expected[..length], "{radius}, {length}, {isa}");
                }
            }
        }
    }

    #[test]
    fn a_mirrored_world_has_the_same_bits() {
        let kernel = ring(13.0);
        assert_eq!(kernel.mean(|dx, dy| noise(-dx, dy)), kernel.mean(noise));
        assert_eq!(kernel.mean(|dx, dy| noise(dx, -dy)), kernel.mean(noise));
    }

    /// Saved worlds depend on these bits: they must never change.
    #[test]
    fn pinned_bits() {
        assert_eq!(
            [2.5, 13.0, 50.0].map(|radius| ring(radius).mean(noise).to_bits()),
            [1_053_560_044, 1_057_025_266, 1_056_692_117]
        );
    }

    #[test]
    fn weights_that_cannot_be_scaled_are_refused() {
        assert_eq!(Kernel::new(0.5, |_| 1.0), Err(KernelError::Radius(0.5)));
        assert!(matches!(Kernel::new(f32::NAN, |_| 1.0), Err(KernelError::Radius(_))));
        assert_eq!(Kernel::new(3.0, |r| 1.0 / r), Err(KernelError::NotFinite(0.0)));
        assert_eq!(Kernel::new(1.0, |r| r), Err(KernelError::ZeroSum));
        let cancels = |r| if r == 0.0 { -0.8 } else { 0.1 };
        assert_eq!(Kernel::new(2.0, cancels), Err(KernelError::ZeroSum));
    }
}
