//! Number types for counting layouts. A count never underflows to zero, so rounding never makes a cell
//! "safe".

use std::ops::{Add, Mul};

/// A non-negative count of layouts: an `f64`, or a [`Wide`] where that would overflow.
pub(super) trait Weight: Copy + Add<Output = Self> + Mul<Output = Self> {
    const ZERO: Self;
    /// The budget units that one multiply-add costs.
    const COST: usize;

    fn of(value: f64) -> Self;
    fn is_zero(self) -> bool;
    fn ln(self) -> f64;
    fn divided_by(self, other: Self) -> f64;

    /// `mined / (mined + clear)`. It is exactly 0 or 1 only if one of the two is zero.
    fn risk(mined: Self, clear: Self) -> f64 {
        match (mined.is_zero(), clear.is_zero()) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => mined.divided_by(mined + clear).clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON),
        }
    }
}

impl Weight for f64 {
    const ZERO: Self = 0.0;
    const COST: usize = 1;

    fn of(value: f64) -> Self {
        value
    }

    fn is_zero(self) -> bool {
        self == 0.0
    }

    fn ln(self) -> f64 {
        self.ln()
    }

    fn divided_by(self, other: Self) -> f64 {
        self / other
    }
}

/// `digits` times [`BASE`] to the `power`, for large boards whose counts overflow an `f64`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wide {
    /// The mantissa: from 1 up to [`BASE`], or 0.
    digits: f64,
    power: i32,
}

const BASE: f64 = 1e100;

impl Wide {
    /// Normalises `digits`, which must be within a factor of [`BASE`] of its range.
    fn new(digits: f64, power: i32) -> Self {
        match digits {
            0.0 => Self::ZERO,
            BASE.. => Self { digits: digits / BASE, power: power + 1 },
            1.0.. => Self { digits, power },
            _ => Self { digits: digits * BASE, power: power - 1 },
        }
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (large, small) = if self.power >= other.power { (self, other) } else { (other, self) };
        match large.power - small.power {
            0 => Self::new(large.digits + small.digits, large.power),
            1 => Self::new(large.digits + small.digits / BASE, large.power),
            _ => large,
        }
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.digits * other.digits, self.power + other.power)
    }
}

impl Weight for Wide {
    const ZERO: Self = Self { digits: 0.0, power: i32::MIN / 4 };
    const COST: usize = 2;

    fn of(value: f64) -> Self {
        Self::new(value, 0)
    }

    fn is_zero(self) -> bool {
        self.digits == 0.0
    }

    fn ln(self) -> f64 {
        self.digits.ln() + f64::from(self.power) * BASE.ln()
    }

    fn divided_by(self, other: Self) -> f64 {
        self.digits / other.digits * BASE.powi(self.power - other.power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_numbers_neither_overflow_nor_vanish() {
        let power = |base, times| (0..times).fold(Wide::of(1.0), |product, _| product * Wide::of(base));
        let huge = power(1e4, 5000);
        let tiny = power(1e-4, 5000);
        assert!(((huge * tiny).divided_by(Wide::of(1.0)) - 1.0).abs() < 1e-9);
        assert!((Wide::risk(huge, huge + huge + huge) - 0.25).abs() < 1e-12);
        assert!(Wide::risk(tiny, huge) > 0.0 && Wide::risk(huge, tiny) < 1.0);
        assert_eq!(Wide::risk(tiny * Wide::ZERO + Wide::ZERO, tiny), 0.0);
    }
}
