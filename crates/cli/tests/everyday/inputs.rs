//! Files as editors and spreadsheets save them.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::{Desk, run};

fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_file_of_positions_is_read_however_it_was_saved() {
    let desk = Desk::with("");
    let expected = desk.pipe("solve wythoff -", "3 5\n10 12\n").stdout;
    assert!(expected.starts_with("(3, 5) is P") && expected.lines().count() == 2);
    let texts = [
        "3,5\r10,12\r",
        "3,5\r\n10,12",
        "3,5\u{2028}10,12",
        "\u{feff}3,5\n\u{feff}10,12 # joined",
        "3;5\n10;12;\n;;\n",
        "\"3\",\"5\"\n,\n\"10\", \"12\"\n",
        "3\t5\n10\t\t12\n",
        "a,b\n3,5\n10,12\n",
        "a b\n3  5\n10 12\n",
        "sep=;\n\"B\";Remarks;A \n5;\"odd; small\";3\n12;;10\n",
        "```csv\na,b,grundy\n3.0,5,0\n1.0E+01,12,7\n```\n",
    ];
    let encoded = [utf_16("3,5\r\n10,12\r\n", u16::to_le_bytes), utf_16("a,b\n3,5\n10,12", u16::to_be_bytes)];
    for input in texts.map(Vec::from).into_iter().chain(encoded) {
        let answer = desk.pipe("solve wythoff -", &input);
        assert_eq!((answer.code, &answer.stdout, &*answer.stderr), (0, &expected, ""), "{input:?}");
    }
    let table = run("table wythoff --to 2 --format csv").stdout;
    assert_eq!(desk.pipe("solve wythoff -", table).says(0, "(2, 1) is P").stdout.lines().count(), 9);
}

#[test]
fn a_doubtful_row_is_refused_by_its_line() {
    let desk = Desk::with("");
    for (input, cause) in [
        ("\"1,200\",\"1,618\"", "`1,200` has two readings (line 1)"),
        ("\r\n1\u{a0}200;1\u{a0}618", "two readings (line 2)"),
        ("1.200;1.618", "whole number"),
        ("a,b\n1,200,1,618", "4 cells, and the header 2 (line 2)"),
        ("a,b\n3,", "empty in column `b`"),
        (";3;5", "empty"),
        ("#DIV/0!,5", "expected a number"),
        ("\"3,5", "not closed"),
        ("x,y\n3,5", "a header names a, b"),
        ("3\x00,\x005\x00", "UTF-8"),
    ] {
        desk.pipe("solve wythoff -", input).says(2, cause);
    }
    desk.pipe("solve wythoff -", "a,b\n").says(0, "holds no position");
}

#[test]
fn separators_of_thousands_get_a_warning() {
    let desk = Desk::with("");
    desk.pipe("solve kayles -", "1\u{a0}200").says(0, "(1) + (200) is").says(0, "for (1200), write `1200` (line 1)");
    desk.pipe("solve wythoff -", "1,200\t1,618").says(0, "for (1200, 1618), write `1200 1618`");
    desk.run("solve kayles 1\u{a0}200").says(0, "warning");
    assert_eq!(desk.pipe("solve kayles -", "1 200").says(0, "(1) + (200) is").stderr, "");
}

#[test]
fn each_line_is_answered_before_the_next_has_come() {
    let desk = Desk::with("");
    let mut child = desk.command("solve nim -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (line, answer) in [("1\r", "(1) is N"), ("\n0\n", "(0) is P")] {
        input.write_all(line.as_bytes()).unwrap();
        assert!(output.next().unwrap().unwrap().starts_with(answer));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn moves_are_read_as_positions_are() {
    Desk::with("").pipe("play nim 5", utf_16("hint\rtake 5\r", u16::to_le_bytes)).says(0, "You win.");
}

#[test]
fn a_certificate_survives_an_editor() {
    let desk = Desk::with("");
    desk.run("prove wythoff --certificate c").says(0, "proved");
    let text = desk.read("c");
    let texts = [
        format!("{text}\n \n"),
        format!("\u{feff}{text}"),
        format!("\n{}", text.replace('\n', " \r\n")),
        text.replace('\n', "\r"),
    ];
    for saved in texts.map(Vec::from).into_iter().chain([utf_16(&text, u16::to_le_bytes)]) {
        desk.write("c", saved);
        desk.run("verify c --game wythoff").says(0, "accepted");
    }
}

#[test]
fn equal_heaps_can_be_counted() {
    assert_eq!(run("solve nim 5~of~7 1 --json").json()["position"], serde_json::json!([[7], [7], [7], [7], [7], [1]]));
    run("solve nim 10^12~of~7").says(3, "memory");
}
