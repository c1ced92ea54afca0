//! Numbers for several loci at once. Loci are independent given a sample's strains, so the same
//! arithmetic runs on a few of them side by side, in vector registers.
//!
//! These are plain arrays, and not a SIMD crate's types, so that the compiler can use whichever
//! instructions the caller was dispatched to at run time. The results are the same on all of them.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, Sub};

/// The number of loci side by side.
pub const WIDTH: usize = 4;

#[derive(Debug, Clone, Copy, Default, PartialEq)]

pub struct Lanes(pub [f64; WIDTH]);

impl Lanes {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);

    #[inline(always)]
    pub const fn splat(value: f64) -> Self {
        Self([value; WIDTH])
    }

    #[inline(always)]
    pub fn map(self, f: impl Fn(f64) -> f64) -> Self {
        Self(from_fn(|lane| f(self.0[lane])))
    }

    #[inline(always)]
    pub fn zip(self, other: Self, f: impl Fn(f64, f64) -> f64) -> Self {
        Self(from_fn(|lane| f(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub fn at_least(self, least: f64) -> Self {
        self.map(|a| if a > least { a } else { least })
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.map(f64::sqrt)
    }

    #[inline(always)]
    pub fn sum(self) -> f64 {
        self.0.iter().sum()
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $op:tt) => {
        impl $name for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, |a, b| a $op b)
            }
        }

        impl $name<f64> for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.map(|a| a $op other)
            }
        }

        impl $name<Lanes> for f64 {
            type Output = Lanes;
            #[inline(always)]
            fn $method(self, other: Lanes) -> Lanes {
                other.map(|b| self $op b)
            }
        }
    };
}

operator!(Add, add, +);
operator!(Sub, sub, -);
operator!(Mul, mul, *);
operator!(Div, div, /);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Index<usize> for Lanes {
    type Output = f64;
    #[inline(always)]
    fn index(&self, lane: usize) -> &f64 {
        &self.0[lane]
    }
}

impl IndexMut<usize> for Lanes {
    #[inline(always)]
    fn index_mut(&mut self, lane: usize) -> &mut f64 {
        &mut self.0[lane]
    }
}

/// A long product that takes logarithms only when it nears the edge of the floating-point range.
pub struct Product {
    pending: Lanes,
    ln: f64,
}

impl Product {
    pub const ONE: Self = Self { pending: Lanes::ONE, ln: 0.0 };

    /// Multiplies by `factor` in the lanes where `used` is 1.
    #[inline(always)]
    pub fn times(&mut self, factor: Lanes, used: Lanes) {
        self.pending = self.pending * (factor.at_least(1e-200) * used + (1.0 - used));
        if self.pending.0.iter().any(|value| !(1e-70..1e70).contains(value)) {
            self.ln += self.pending.map(f64::ln).sum();
            self.pending = Lanes::ONE;
        }
    }

    #[inline(always)]
    pub fn ln(&self) -> f64 {
        self.ln + self.pending.0.iter().product::<f64>().ln()
    }
}
