//! What the tables suggest where nothing is proved. Each is fitted to one table, and kept if it holds on a larger one.

use grundy_rules::{Budget, Game};
use grundy_tables::{Kind, Table};

use crate::Goal;
use crate::guess::rays::{Ray, plane, rays};
use crate::table::Sample;

/// The rows whose periods are sought.
const ROWS: u64 = 10;

/// Something that the tables suggest. It is not proved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conjecture {
    /// `slope`, `row`, `density` or `growth`.
    pub kind: &'static str,
    /// In words.
    pub statement: String,
    /// The numbers in it, by name.
    pub figures: Vec<(&'static str, f64)>,
    /// It was fitted to the coordinates up to this.
    pub fitted_to: u64,
    /// It then held up to this.
    pub tested_to: u64,
}

pub fn conjectures(game: &Game, goal: Goal, budget: &Budget) -> Vec<Conjecture> {
    if game.list.is_some() || game.family.is_some() || game.is_retrograde() {
        return Vec::new();
    }
    let mut all = if goal == Goal::Grundy { rows(game, &budget.share(0.3)) } else { Vec::new() };
    all.extend((goal == Goal::Grundy).then(|| growth(game, &budget.share(0.3))).flatten());
    if let Some([small, large]) = samples(game, Some(goal.level().unwrap_or(0)), budget) {
        let subject = goal
            .level()
            .filter(|&level| level > 0)
            .map_or("P-positions".to_owned(), |own| format!("positions of value {own}"));
        all.extend(slopes(game, &subject, &small, &large));
        all.extend(density(&subject, &small, &large));
    }
    all
}

/// The last two of some tables whose sides grow fourfold.
fn samples(game: &Game, level: Option<u64>, budget: &Budget) -> Option<[Sample; 2]> {
    let sides = (2..=if level.is_some() { 9 } else { 10 / game.dimension() as u32 }).map(|power| 4u64.pow(power));
    let mut all: Vec<Sample> = sides.map_while(|side| Sample::take(game, level, side, budget).ok()).collect();
    let (large, small) = (all.pop()?, all.pop()?);
    small.reach().map(|_| [small, large])
}

fn conjecture(
    kind: &'static str,
    statement: String,
    figures: Vec<(&'static str, f64)>,
    [small, large]: [&Sample; 2],
) -> Conjecture {
    Conjecture {
        kind,
        statement,
        figures,
        fitted_to: small.reach().unwrap_or(0),
        tested_to: large.reach().unwrap_or(0),
    }
}

/// The slope in words and exactly, if it seems to be the root of a simple polynomial.
fn named(ray: &Ray) -> Option<(String, f64)> {
    let coefficients = ray.polynomial()?;
    let newton = |root: f64, _| {
        let (value, rate) =
            coefficients.iter().fold((0.0, 0.0), |(value, rate), &c| (value * root + c as f64, rate * root + value));
        root - value / rate
    };
    let root = (0..8).fold(ray.slope, newton);
    let name = match coefficients[..] {
        [1, b] => (-b).to_string(),
        [a, b] => format!("{}/{a}", -b),
        [1, -1, -1] => "phi".to_owned(),
        [1, 1, -1] => "1/phi".to_owned(),
        [1, 0, c] => format!("sqrt({})", -c),
        [a, b, c] => {
            let (half, sign) =
                (if b % 2 == 0 { 2 } else { 1 }, if 2.0 * a as f64 * root > -b as f64 { '+' } else { '-' });
            let top = format!("{} {sign} sqrt({})", -b / half, (b * b - 4 * a * c) / (half * half));
            if 2 * a == half { top } else { format!("({top})/{}", 2 * a / half) }
        }
        _ => {
            let powers = ["x**3", "x**2", "x"].map(grundy_rules::ast::Expr::name);
            format!(
                "the root of {}",
                crate::formula::affine(coefficients.iter().copied().zip(&powers), coefficients[3])
            )
        }
    };
    Some((format!("{name} = {root:.6}"), root))
}

fn slopes(game: &Game, subject: &str, small: &Sample, large: &Sample) -> Vec<Conjecture> {
    let (Some([x, y]), Some(reach)) = (plane(small), large.reach()) else { return Vec::new() };
    let found: Vec<(String, f64)> =
        rays(small).iter().map(|ray| named(ray).unwrap_or((format!("{:.5}", ray.slope), ray.slope))).collect();
    let mut deviations = vec![0.0f64; found.len()];
    for point in large.points() {
        let misses = found.iter().map(|(_, slope)| (point[y] as f64 - slope * point[x] as f64).abs());
        let nearest = misses
            .enumerate()
            .min_by(|a, b| (a.1 / found[a.0].1.hypot(1.0)).total_cmp(&(b.1 / found[b.0].1.hypot(1.0))));
        nearest.into_iter().for_each(|(ray, miss)| deviations[ray] = deviations[ray].max(miss));
    }
    let is_near = found.iter().zip(&deviations).all(|((_, slope), miss)| miss / slope.max(1.0) < (reach as f64).sqrt());
    let each = |((name, slope), deviation): (&(String, f64), f64)| {
        let (x, y) = (&game.coordinates[x], &game.coordinates[y]);
        let statement = format!(
            "{subject} lie along the slope {y}/{x} = {name}, with a deviation in {y} of at most {deviation:.2}"
        );
        conjecture("slope", statement, vec![("slope", *slope), ("deviation", deviation)], [small, large])
    };
    found.iter().zip(deviations).filter(|_| is_near).map(each).collect()
}

/// A measure as `factor * n ** exponent`, fitted at a quarter of the small table and at its end, if that is right to within
/// a tenth at the end of the large one.
fn power_law(
    measure: impl Fn(&Sample, u64) -> f64,
    small: &Sample,
    large: &Sample,
) -> Option<(String, Vec<(&'static str, f64)>)> {
    let (near, far) = (small.reach()?, large.reach()?);
    let exponent = (measure(small, near) / measure(small, near / 4)).log(4.0);
    let exponent = if (exponent - exponent.round()).abs() < 0.03 { exponent.round() } else { exponent };
    let factor = measure(small, near) / (near as f64).powf(exponent);
    let words = if exponent == 1.0 { format!("{factor:.3} n") } else { format!("{factor:.3} n^{exponent:.2}") };
    let is_right = (factor * (far as f64).powf(exponent) / measure(large, far) - 1.0).abs() < 0.1;
    (is_right && exponent > 0.25).then(|| (words, vec![("factor", factor), ("exponent", exponent)]))
}

fn density(subject: &str, small: &Sample, large: &Sample) -> Option<Conjecture> {
    let count = |sample: &Sample, to| sample.points().filter(|point| point.iter().all(|&own| own <= to)).count() as f64;
    let (words, figures) = power_law(count, small, large)?;
    Some(conjecture("density", format!("about {words} {subject} have no coordinate above n"), figures, [small, large]))
}

fn growth(game: &Game, budget: &Budget) -> Option<Conjecture> {
    let ([small, large], width) = (samples(game, None, budget)?, game.dimension());
    let highest = |sample: &Sample, to| {
        let inside = sample.points().filter(|point| point[..width].iter().all(|&own| own <= to));
        inside.map(|point| point[width]).max().unwrap_or(0) as f64
    };
    let (words, figures) = power_law(highest, &small, &large)?;
    Some(conjecture(
        "growth",
        format!("the largest value where no coordinate is above n is about {words}"),
        figures,
        [&small, &large],
    ))
}

/// The additive period of each of the first rows of two heaps.
fn rows(game: &Game, budget: &Budget) -> Vec<Conjecture> {
    let [down, across] = &game.coordinates[..] else { return Vec::new() };
    let tables =
        [1023, 8191].into_iter().map_while(|last| Table::build(game, &[ROWS - 1, last], Kind::Grundy, budget).ok());
    let Some(table) = tables.last() else { return Vec::new() };
    let (tested_to, fitted_to) = (table.to()[1], table.to()[1] / 4);
    let of_row = |row: u64| {
        let first = (0..fitted_to / 2).find(|&column| table.get(&[row, column]).is_some())?;
        let values: Vec<u64> = (first..=tested_to).map(|column| table.get(&[row, column])).collect::<Option<_>>()?;
        let found = grundy_heaps::observe(&values[..=(fitted_to - first) as usize])?;
        let (later, from, period, saltus) =
            (&values[found.preperiod as usize..], first + found.preperiod, found.period, found.saltus);
        later.iter().zip(&later[period as usize..]).all(|(a, b)| a + saltus == *b).then_some(())?;
        let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
        let later = if from > 0 { format!(" and {across} >= {from}") } else { String::new() };
        let statement = format!("{down} == {row}{later} implies G({down}, {across} + {period}) == G{rise}");
        let figures = [("row", row), ("preperiod", from), ("period", period), ("saltus", saltus)]
            .map(|(name, own)| (name, own as f64));
        Some(Conjecture { kind: "row", statement, figures: figures.to_vec(), fitted_to, tested_to })
    };
    (0..ROWS).filter_map(of_row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(name: &str, goal: Goal, kind: &str, figure: &str) -> Vec<f64> {
        let game = crate::Game::open(name, &Default::default()).unwrap();
        let all = conjectures(game.rules(), goal, &Budget::default().with_work(crate::tuning::CONJECTURES));
        assert!(all.iter().all(|own| own.tested_to >= 4 * own.fitted_to));
        let wanted = all.iter().filter(|own| own.kind == kind).flat_map(|own| &own.figures);
        wanted.filter(|own| own.0 == figure).map(|own| own.1).collect()
    }

    /// Larsson and Wästlund prove these slopes.
    #[test]
    fn maharaja_nim_has_the_slopes_of_wythoffs_game() {
        let (slopes, phi) = (figures("maharaja", Goal::Outcomes, "slope", "slope"), (1.0 + 5f64.sqrt()) / 2.0);
        assert!(slopes.len() == 2 && (slopes[0] - 1.0 / phi).abs() < 1e-12 && (slopes[1] - phi).abs() < 1e-12);
        assert!(figures("maharaja", Goal::Outcomes, "slope", "deviation").iter().all(|own| (1.0..6.0).contains(own)));
    }

    #[test]
    fn the_rows_of_wythoffs_game_have_additive_periods() {
        let periods = [1.0, 3.0, 3.0, 6.0, 12.0, 24.0, 12.0, 24.0, 24.0, 24.0];
        assert_eq!(figures("wythoff", Goal::Grundy, "row", "period"), periods);
        assert_eq!(figures("wythoff", Goal::Grundy, "row", "saltus"), periods);
    }
}
