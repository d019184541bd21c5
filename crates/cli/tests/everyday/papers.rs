//! Papers and figures for print. They need `pdflatex` with TikZ, and `pdftotext`.

use std::process::Command;

use super::Desk;

const GAMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../games");

impl Desk {
    fn tool(&self, program: &str, arguments: &[&str]) -> String {
        let output = Command::new(program).args(arguments).current_dir(self.path()).output();
        let output = output.unwrap_or_else(|error| panic!("{program}: {error}; `./test.sh setup` installs it"));
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success(), "{said}");
        said
    }

    /// The text of each page of `STEM.tex`. Fails if a line overflows.
    fn typeset(&self, stem: &str) -> Vec<String> {
        let log = self.tool("pdflatex", &["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", stem]);
        assert!(!log.contains("Overfull") && !log.contains("too large"), "{log}");
        let text = self.tool("pdftotext", &["-layout", &format!("{stem}.pdf"), "-"]);
        text.split_terminator('\x0c').map(str::to_owned).collect()
    }

    /// The pages of the paper, whose certificate must be accepted.
    fn paper(&self, arguments: &str) -> Vec<String> {
        self.run(&format!("paper {arguments} --time-limit 600 -o own.tex")).says(0, "Wrote own.tex and own.cert.");
        self.run("verify own.cert").says(0, "accepted");
        let source = self.read("own.tex");
        assert!(source.contains("\\begin{theorem}") && source.contains("\\begin{proof}"));
        self.typeset("own")
    }
}

#[test]
fn the_proof_of_twin_two_fits_a_page_and_needs_no_automaton() {
    let desk = Desk::with("");
    assert!(!desk.paper("twin-two").concat().contains("automat"));
    let source = desk.read("own.tex");
    let (preamble, proof) = (source.split("\\title").next().unwrap(), source.split("\\section{Proof}").nth(1).unwrap());
    desk.write("proof.tex", format!("{preamble}\\begin{{document}}\\section{{Proof}}{proof}"));
    assert_eq!(desk.typeset("proof").len(), 1);
}

#[test]
fn the_other_founding_papers_typeset() {
    let desk = Desk::with("");
    let words = |pages: Vec<String>| Vec::from_iter(pages.concat().split_whitespace()).join(" ");
    let fibonacci = words(desk.paper("fibonacci-nim"));
    assert!(fibonacci.contains("is a Fibonacci number") && fibonacci.contains("by an automaton"), "{fibonacci}");
    for arguments in ["chocolate", "chocolate --grundy", "chocolate-strip"] {
        assert!(words(desk.paper(arguments)).contains("Theorem 2"), "{arguments}");
    }
}

#[test]
fn families_lists_periods_and_misere_play_have_papers() {
    let desk = Desk::with("param k = 3; position n; move (n - j) for j in 1..k");
    for (arguments, words) in [
        ("own.game --all k".to_owned(), "Throughout"),
        ("own.game --misere".to_owned(), "has a move"),
        (format!("{GAMES}/lists/nim.game"), "any number of"),
        ("0.77".to_owned(), "preperiod 71"),
    ] {
        let text = desk.paper(&arguments).concat();
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_paper_without_a_proof_has_no_theorem() {
    let desk = Desk::with("position n; move (n - k) for k in 1..n if issquare(k)");
    desk.run("paper own.game --time-limit 4 -o own.tex").says(3, "No theorem was proved");
    assert!(!desk.read("own.tex").contains("\\begin{theorem}") && !desk.path().join("own.cert").exists());
    assert!(desk.typeset("own").concat().contains("What is known"));
}

#[test]
fn names_and_comments_stay_text() {
    let desk = Desk::with("");
    let comment = r"100% \input{x} $a_b^c$ & {~} <b>é 石</b> [link](x)";
    desk.write("a_b#.game", format!("# {comment}\nposition my_heap\nmove take_two: (my_heap - k_1) for k_1 in 1..2\n"));
    let text = desk.paper("a_b#.game").concat();
    assert!(text.contains("100%") && text.contains("input{x}") && text.contains("<b>"), "{text}");
    desk.run("paper a_b#.game -o own.md").says(0, "own.svg");
    assert!(desk.read("own.md").contains(r"100% \\input{x} \$a\_b^c\$ \& {\~} \<b\>é 石\</b\> \[link\](x)"));
}

#[test]
fn figures_for_print_have_a_title_unless_asked() {
    let desk = Desk::with("");
    desk.write(
        "own.tex",
        "\\documentclass{article}\\usepackage{tikz}\\textwidth=25cm\\begin{document}\\input{a.tikz}\\end{document}",
    );
    for (flags, is_titled) in [("", true), (" --no-title", false)] {
        for file in ["a.pdf", "a.tikz"] {
            desk.run(&format!("plot wythoff --to 12{flags} -o {file}")).says(0, file);
        }
        for text in [desk.tool("pdftotext", &["a.pdf", "-"]), desk.typeset("own").concat()] {
            assert!(text.contains("wytho") == is_titled && text.contains("12") && !text.contains("Error"), "{text}");
        }
    }
}
