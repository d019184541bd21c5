//! Draws, goals, roles and misère sums, in each command.

use super::*;

const RACE: &str = "players ann, ben; position n; play loopy; win if n == 1 and turn == ben; draw if n == 7; \
    move (n - k) for k in 1..2; move pass: (n) if turn == ben and n == 9";

#[test]
fn the_olympiad_has_its_published_answers() {
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games/endings/imo-1990.game");
    let answers =
        Desk::with("").pipe(&format!("solve {game} - --json"), "2\n3\n4\n5,alice\n6\n7\n(8, Alice)\n9\n10 0\n").stdout;
    let outcome = |line| serde_json::from_str::<Value>(line).unwrap()["outcome"].as_str().unwrap().to_owned();
    assert_eq!(answers.lines().map(outcome).collect::<String>(), "PPPPDDNNN");
}

#[test]
fn each_command_knows_draws_and_players() {
    let desk = Desk::with(RACE);
    desk.run("solve own.game 4 ben").says(0, "(4, ben) is N: ben, who is to move, wins").says(0, "reaching (3, ann)");
    desk.run("solve own.game 7").says(0, "is D").says(0, "A goal has stopped play");
    desk.run("solve own.game 4 carl").says(2, "`ann` or `ben`");
    desk.run("solve own.game 4,0 5,0").says(2, "cannot be played in a sum");
    desk.run("table own.game --to 7 --format csv").says(0, "7,0,D");
    desk.run("table own.game --to 7 --show grundy").says(2, "draws");
    desk.run("count own.game --where D~and~n<=7").says(0, "count: 2");
    desk.run("prove own.game --certificate own.cert").says(0, "D iff");
    desk.run("verify own.cert --game own.game").says(0, "accepted");
    desk.run("plot own.game --to 20 -o own.svg").says(0, "Wrote");
    assert!(desk.read("own.svg").contains("draw"));
    desk.run("paper own.game -o own.md").says(0, "own.md");
    assert!(desk.read("own.md").contains("never ends is a draw"));
    desk.pipe("play own.game 9", "hint\nto 7\n").says(0, "To keep the draw").says(0, "It is a draw.");
    desk.pipe("play own.game 3", "2\n").says(0, "A goal has stopped play. The computer wins.");
}

#[test]
fn a_goal_is_no_move() {
    let desk = Desk::with("position n; win if n == 5; move (n - k) for k in 1..2");
    assert_eq!(desk.run("solve own.game 5 --json").json()["winning_moves"], serde_json::json!([]));
    desk.run("check own.game --claim can_move()~iff~n>0~and~n!=5").says(0, "proved");
    desk.run("solve own.game 10^30").says(0, "theorem");
    Desk::with("position n; players a, b; move (n - 1, 1 - turn)").run("prove own.game").says(2, "without `turn`");
    Desk::with("position n; play loopy; move (1) + (n - 2)").run("prove own.game").says(2, "cannot split");
}

#[test]
fn quotients_say_how_far_they_reach() {
    let answer = run("quotient 0.77 --json").json();
    assert_eq!([&answer["order"], &answer["p_portion"], &answer["period"]], [40, 9, 12]);
    assert!(run("quotient 0.07 --to 14 --json").says(0, "\"order\":24").json()["period"].is_null());
    run("quotient 0.6").says(3, "for the heaps up to 16, has order 304");
    run("quotient wythoff").says(2, "one-heap game");
    run("table 0.77 --to 5 --show genus --format csv").says(0, "5,4^146");
}
