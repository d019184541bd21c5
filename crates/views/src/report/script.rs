//! The page's script. Its modules share one scope there, because a page without a server cannot import.

/// Each comes after those that it imports.
const MODULES: [&str; 14] = [
    include_str!("../../page/refusal.js"),
    include_str!("../../page/data.js"),
    include_str!("../../page/arithmetic.js"),
    include_str!("../../page/rules.js"),
    include_str!("../../page/objections.js"),
    include_str!("../../page/automata.js"),
    include_str!("../../page/engine.js"),
    include_str!("../../page/dom.js"),
    include_str!("../../page/fit.js"),
    include_str!("../../page/kept.js"),
    include_str!("../../page/board.js"),
    include_str!("../../page/map.js"),
    include_str!("../../page/play.js"),
    include_str!("../../page/main.js"),
];

pub fn joined() -> String {
    let (mut script, mut is_import) = (String::new(), false);
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        if is_import || line.starts_with("import ") {
            is_import = !line.ends_with(';');
        } else {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    script
}
