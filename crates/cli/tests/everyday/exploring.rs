//! Guesses, conjectures, derived plots, and play that teaches.

use super::*;

const DIVISOR: &str = "position n where n >= 1; move (n - d) for d in divisors(n) if d < n";

#[test]
fn a_guess_answers_when_it_is_assumed_and_says_so() {
    let (desk, count) = (Desk::with(DIVISOR), "count own.game --heaps 3 --to 123456787654321 --won --mod 1234567890");
    desk.run(count).says(3, "--assume-guess");
    desk.run(&format!("{count} --assume-guess")).says(0, "count: 151725678").says(0, "NOT proved");
    assert_eq!(desk.run(&format!("{count} --assume-guess --json")).json()["basis"], "guess");
    let solved = desk.run("solve own.game 2^60 3^30 --assume-guess --json").json();
    assert_eq!([&solved["basis"], &solved["guess"]], ["guess", "G == valuation(n, 2)"]);
}

#[test]
fn a_function_of_the_prime_factors_is_guessed_and_counted() {
    let desk = Desk::with("position n; move (n - k) for k in 1..n if gcd(n, k) == 1");
    let proof = desk.run("prove own.game --grundy --json").json();
    assert!(proof["formula"].is_null() && proof["guess"].as_str().unwrap().contains("isprime"), "{proof}");
    let conjecture = &proof["conjectures"][0];
    assert!(conjecture["tested_to"].as_u64() > conjecture["fitted_to"].as_u64(), "{proof}");
    desk.run("count own.game --heaps 10^7 --to 10^7-1 --where n>=1 --mod 10^9+7 --assume-guess").says(0, "994345168");
}

#[test]
fn plots_show_a_window_a_derived_quantity_and_lengths() {
    let desk = Desk::with("position n; move (n - k) for k in {1, 3}");
    desk.run("plot wythoff --from 1000,1600 --to 1040,1640 -o window.svg").says(0, "");
    assert!(desk.read("window.svg").contains(">1620<") && !desk.read("window.svg").contains(">20<"));
    desk.run("plot wythoff --from 50 --to 40 -o window.svg").says(2, "");
    desk.run("plot wythoff --to 500 --of abs(b-a)%7 -o of.svg").says(0, "");
    assert!(desk.read("of.svg").contains("abs(b-a)%7"));
    desk.run("table own.game --to 6 --show longest --format csv").says(0, "5,5\n6,6");
    desk.run("table own.game --to 6 --show remoteness --format csv").says(0, "3,1\n4,2");
}

#[test]
fn play_takes_moves_as_they_are_said_and_explains() {
    let desk = Desk::with("");
    let sitting = desk.pipe("play nim 3 4 5", "why\n1 from 3\nwhy\n");
    sitting.says(0, "3 xor 4 xor 5 = 2").says(0, "reaching (2) + (4) + (5)");
    sitting.says(0, "is lost, because every move leaves a won position").says(0, "You had a win at (3) + (4) + (5)");
}
