//! The lines on which sparse positions lie, and the algebraic numbers that their slopes seem to be.

use std::ops::RangeInclusive;

use crate::table::Sample;

/// So many points in the far part of the box make a line.
const FEWEST_POINTS: usize = 12;
/// Lines whose directions are closer than this, in radians, are taken for one.
const GAP: f64 = 0.03;
/// A slope is named only if so simple a name would fit a chance number less often than this.
const COINCIDENCE: f64 = 0.15;

/// Points with `y` near `slope * x` plus a constant, where `x` and `y` are the first two coordinates without a cap.
#[derive(Clone, Debug)]
pub struct Ray {
    pub slope: f64,
    /// The largest difference between `y` and the line.
    pub deviation: f64,
    /// Bounds on the slope's error: if the deviations drift from one scale to the next, and if they are like noise.
    errors: [f64; 2],
}

/// The axes that rays are measured on.
pub fn plane(sample: &Sample) -> Option<[usize; 2]> {
    let mut free = (0..sample.capped.len()).filter(|&axis| !sample.capped[axis]);
    Some([free.next()?, free.next()?])
}

/// The lines that hold the sample's far points, by rising slope. Those along an axis, and wide bands, are left out.
pub fn rays(sample: &Sample) -> Vec<Ray> {
    let (Some([x, y]), Some(reach)) = (plane(sample), sample.reach()) else { return Vec::new() };
    let far = sample.points().filter(|point| point[x].max(point[y]) > reach / 8).map(|own| [own[x], own[y]]);
    let mut far: Vec<[u64; 2]> = far.take(64 * reach as usize + 1).collect();
    far.dedup();
    let angle = |[x, y]: [u64; 2]| (y as f64).atan2(x as f64);
    let thinned = far.iter().step_by(far.len() / 20_000 * 6 + 1).filter(|_| far.len() as u64 <= 64 * reach);
    let mut points: Vec<(f64, [f64; 2])> = thinned.map(|&own| (angle(own), own.map(|at| at as f64))).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_thin = |ray: &Ray| ray.slope > 0.01 && ray.deviation / ray.slope.max(1.0) < (reach as f64).sqrt();
    points.chunk_by(|a, b| b.0 - a.0 < GAP).filter_map(Ray::fit).filter(is_thin).collect()
}

impl Ray {
    /// By least squares.
    fn fit(points: &[(f64, [f64; 2])]) -> Option<Ray> {
        let count = Some(points.len()).filter(|&count| count >= FEWEST_POINTS)? as f64;
        let mean = |of: &dyn Fn(f64, f64) -> f64| points.iter().map(|&(_, [x, y])| of(x, y)).sum::<f64>() / count;
        let (middle_x, middle_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let spread = Some(mean(&|x, _| (x - middle_x).powi(2))).filter(|&spread| spread > 9.0)?;
        let slope = mean(&|x, y| (x - middle_x) * (y - middle_y)) / spread;
        let offset = middle_y - slope * middle_x;
        let miss = |x: f64, y: f64| (y - slope * x - offset).abs();
        let drift = (mean(&|x, y| miss(x, y).powi(2)) / spread).sqrt() + 1e-9;
        Some(Ray {
            slope,
            deviation: points.iter().map(|&(_, [x, y])| miss(x, y)).fold(0.0, f64::max),
            errors: [drift / 2.0, drift * 3.0 / count.sqrt()],
        })
    }

    /// The coefficients, from the highest, of the simplest polynomial that has the slope as a root within its error.
    pub fn polynomial(&self) -> Option<Vec<i64>> {
        self.errors.iter().find_map(|&error| self.polynomial_within(error))
    }

    fn polynomial_within(&self, error: f64) -> Option<Vec<i64>> {
        // Whichever of the slope and its reciprocal is above 1 is likelier to be an algebraic integer.
        let is_steep = self.slope >= 1.0;
        let (root, error) =
            if is_steep { (self.slope, error) } else { (self.slope.recip(), error / self.slope.powi(2)) };
        let mut chance = 0.0;
        for mut coefficients in leading_coefficients(root) {
            let (value, rate) = coefficients
                .iter()
                .chain([&0])
                .fold((0.0, 0.0), |(value, rate), &c| (value * root + c as f64, rate * root + value));
            chance += 2.0 * error * f64::abs(rate);
            if chance > COINCIDENCE {
                break;
            } else if (value - value.round()).abs() <= error * rate.abs() && value.round() != 0.0 {
                coefficients.push(-value.round() as i64);
                let sign = coefficients[coefficients.len() - 1].signum();
                return Some(if is_steep {
                    coefficients
                } else {
                    coefficients.iter().rev().map(|c| c * sign).collect()
                });
            }
        }
        None
    }
}

/// Polynomials without their constant term that may vanish at `root`: first those with a small leading coefficient and
/// small other roots.
fn leading_coefficients(root: f64) -> Vec<Vec<i64>> {
    let near = |centre: f64, radius: f64| -> RangeInclusive<i64> {
        (centre - radius).ceil() as i64..=(centre + radius).floor() as i64
    };
    let mut all: Vec<(f64, Vec<i64>)> = (1..=24).map(|lead| (lead as f64 / 3.0, vec![lead])).collect();
    for lead in 1..=8 {
        let centre = -(lead as f64) * root;
        all.extend(near(centre, 8.0).map(|b| (lead as f64 + (b as f64 - centre).abs(), vec![lead, b])));
    }
    for b in near(-root, 2.0) {
        all.extend(near(-root * (root + b as f64), 1.0).map(|c| (2.5 + (root + b as f64).abs(), vec![1, b, c])));
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, coefficients)| coefficients).collect()
}
