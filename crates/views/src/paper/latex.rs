//! An article in LaTeX. It needs `amsmath`, `amsthm`, `graphicx` and `tikz`, and one run of any engine.

use super::markup::Markup;
use crate::plot::Figure;
use crate::typeset::{latex_text, portable};

pub struct Latex;

const PREAMBLE: &str = r"\documentclass[a4paper]{article}
\usepackage{amsmath,amsthm,graphicx,tikz}
\newtheorem{theorem}{Theorem}
\addtolength{\textwidth}{3cm}\addtolength{\oddsidemargin}{-1.5cm}
\addtolength{\textheight}{3cm}\addtolength{\topmargin}{-1.5cm}
\sloppy
% A list with labels of any length.
\newenvironment{items}
  {\list{}{\labelwidth=1.8em\leftmargin=2.8em\topsep=0.3em\partopsep=0pt\itemsep=0.15em\parsep=0pt}\rightskip=0pt plus 1fil}
  {\endlist}
% Scales its argument down if it is wider than the line.
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
";

/// A longer word may break anywhere.
const WORD: usize = 24;

impl Markup for Latex {
    fn text(&self, plain: &str) -> String {
        let word = |word: &str| match word.chars().count() > WORD {
            true => Vec::from_iter(word.chars().map(|c| latex_text(&c.to_string()))).join("\\allowbreak{}"),
            false => latex_text(word),
        };
        Vec::from_iter(plain.split(' ').map(word)).join(" ")
    }

    fn code(&self, plain: &str) -> String {
        format!("\\texttt{{{}}}", self.text(plain))
    }

    fn emphasis(&self, words: &str) -> String {
        format!("\\emph{{{words}}}")
    }

    fn strong(&self, words: &str) -> String {
        format!("\\textbf{{{words}}}")
    }

    fn math(&self, latex: &str) -> String {
        format!("${latex}$")
    }

    fn display(&self, latex: &str) -> String {
        // TeX breaks a formula only in a paragraph, and never its cases.
        match latex.contains("\\begin{cases}") {
            true => format!("\\begin{{center}}\\fitted{{$\\displaystyle {latex}$}}\\end{{center}}\n\n"),
            false => format!("\\begin{{center}}\\normalfont ${latex}$\\end{{center}}\n\n"),
        }
    }

    fn section(&self, title: &str) -> String {
        format!("\\section{{{title}}}\n\n")
    }

    fn list(&self, items: &[(String, String)]) -> String {
        let items: String =
            items.iter().map(|(label, item)| format!("\\item[{{\\normalfont {label}}}] {item}\n")).collect();
        format!("\\begin{{items}}\n{items}\\end{{items}}\n\n")
    }

    fn theorem(&self, _: usize, blocks: &str) -> String {
        format!("\\begin{{theorem}}\n{}\n\\end{{theorem}}\n\n", blocks.trim_end())
    }

    fn proof(&self, blocks: &str) -> String {
        format!("\\begin{{proof}}\n{}\n\\end{{proof}}\n\n", blocks.trim_end())
    }

    fn table(&self, _: usize, caption: &str, rows: &[Vec<String>], headed: bool) -> String {
        let (bar, rule) = if headed { ("|", "\\hline") } else { ("", "") };
        let columns = "c".repeat(rows.iter().map(Vec::len).max().unwrap_or(1) - 1);
        let line = |(at, row): (usize, &Vec<String>)| {
            format!("{{}}{} \\\\{}\n", row.join(" & "), if at == 0 { rule } else { "" })
        };
        let rows: String = rows.iter().enumerate().map(line).collect();
        let grid = format!("\\fitted{{\\begin{{tabular}}{{c{bar}{columns}}}\n{rows}\\end{{tabular}}}}");
        format!(
            "\\begin{{table}}[!ht]\n\\centering\\small\\setlength{{\\tabcolsep}}{{4pt}}\n{grid}\n\\caption{{{caption}}}\n\\end{{table}}\n\n"
        )
    }

    fn figure(&self, caption: &str, figure: &Figure) -> String {
        let set = |picture| {
            format!("\\begin{{figure}}[!ht]\n\\centering\n{picture}\\caption{{{caption}}}\n\\end{{figure}}\n\n")
        };
        figure.tikz_within(14.0, 9.5).map_or(String::new(), set)
    }

    fn document(&self, title: &str, summary: &str, blocks: &str) -> String {
        let head = format!("\\title{{{title}}}\n\\author{{}}\n\\date{{}}\n\n\\begin{{document}}\n\\maketitle\n");
        portable(&format!(
            "{PREAMBLE}\n{head}\n\\begin{{abstract}}\n{summary}\n\\end{{abstract}}\n\n{blocks}\\end{{document}}\n"
        ))
    }
}
