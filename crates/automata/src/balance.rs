//! When the leading digits of some numbers decide a linear equation or inequality.

use crate::numeration::Worth;
use crate::{Numeration, Result, Stop};

/// A sum of multiples of variables, plus a constant, that is to be 0 or at least 0.
#[derive(Clone, Copy)]
pub(crate) struct Balance {
    /// The sum of the positive coefficients, and that of the others negated.
    pub gain: i64,
    pub loss: i64,
    constant: i64,
    pub equality: bool,
}

impl Balance {
    pub fn new(coefficients: &[i64], constant: i64, equality: bool) -> Balance {
        let gain = coefficients.iter().filter(|&&c| c > 0).sum();
        Balance { gain, loss: gain - coefficients.iter().sum::<i64>(), constant, equality }
    }

    /// Whether it holds, once no digits can bring the sum back: `r` more greedy digits are worth less than `U(r)` on
    /// each track.
    pub fn verdict(&self, numeration: &Numeration, worth: &Worth) -> Result<Option<bool>> {
        if worth.iter().any(|value| value.abs() > 1 << 50) {
            return Err(Stop::TooLarge);
        }
        let least = numeration.plus(worth, -self.loss);
        if numeration.never_falls(&least) && least[0] + self.loss + self.constant >= i64::from(self.equality) {
            return Ok(Some(!self.equality));
        }
        let most = numeration.plus(worth, self.gain).map(|value| -value);
        Ok((numeration.never_falls(&most) && most[0] + self.gain - self.constant > 0).then_some(false))
    }

    /// Whether it holds if no more digits follow.
    pub fn holds(&self, worth: &Worth) -> bool {
        let sum = worth[0] + self.constant;
        sum == 0 || !self.equality && sum > 0
    }
}
