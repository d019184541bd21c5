//! Primes and divisors, against trial division.

use grundy_rules::arith::{Predicate, divisors};
use grundy_rules::{Budget, Int, parse_number};

fn is_prime(n: &Int) -> bool {
    Predicate::Prime.apply(n, &Int::ZERO).unwrap()
}

#[test]
fn factoring_agrees_with_trial_division() {
    let mut rng = fastrand::Rng::with_seed(1);
    // The least numbers that fool the first 4, 5, 6 and 7 bases.
    let liars = [3_215_031_751, 2_152_302_898_747, 3_474_749_660_383, 341_550_071_728_321];
    let random: Vec<u64> = (0..300).map(|_| rng.u64(1..1 << 34)).collect();
    for n in (1..30_000u64).chain(liars).chain(random) {
        let mut expected: Vec<u64> = (1..=n.isqrt()).filter(|d| n % d == 0).flat_map(|d| [d, n / d]).collect();
        expected.sort_unstable();
        expected.dedup();
        assert_eq!(is_prime(&n.into()), expected.len() == 2, "{n}");
        assert_eq!(divisors(&n.into(), &Budget::default()), Ok(expected.into_iter().map(Int::from).collect()));
    }
}

#[test]
fn large_numbers_are_factored_quickly() {
    for (text, count) in [
        ("3825123056546413051", 8),
        ("(2^32 - 5) * (2^32 - 17)", 4),
        ("(2^32 - 5)^2", 3),
        ("2^64 - 59", 2),
        ("(10^9 + 7)^2 * (10^9 + 9) * 6^20", 3 * 2 * 21 * 21),
        ("101^700", 701),
    ] {
        let n = parse_number("test", text).unwrap();
        assert_eq!(divisors(&n, &Budget::default().with_work(500_000_000)).map(|all| all.len()), Ok(count), "{text}");
    }
    assert!(divisors(&parse_number("test", "2^89 - 1").unwrap(), &Budget::default()).is_err());
}
