//! The mean and the spread of many numbers, in constant memory.

/// Uses Welford's method, which stays accurate where the spread is small beside the mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Average {
    count: u64,
    mean: f64,
    squared_deviations: f64,
}

impl Average {
    pub fn add(&mut self, value: f64) {
        self.count += 1;
        let deviation = value - self.mean;
        self.mean += deviation / self.count as f64;
        self.squared_deviations += deviation * (value - self.mean);
    }

    pub fn mean(self) -> Option<f64> {
        if self.count == 0 { None } else { Some(self.mean) }
    }

    /// The standard deviation of the numbers themselves, which divides by their count.
    pub fn deviation(self) -> Option<f64> {
        if self.count == 0 {
            None
        } else {
            Some((self.squared_deviations / self.count as f64).sqrt())
        }
    }
}
