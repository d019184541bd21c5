"""No Rust module imports one that imports it, and the check of that can fail."""

import pytest
from common import ROOT
from cycles import cycles


def test_the_modules_of_every_crate_depend_one_way():
    crates = sorted(ROOT.glob("crates/*"))
    assert len(crates) >= 9
    assert [cycle for crate in crates for cycle in cycles(crate)] == []


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"a": "use crate::b::B;", "b": "use crate::{c, a::{self, A as Other}};"}, 1),
        ({"a": "use crate::b::B;", "b": "fn f() { super::c::g() }", "c": "use crate::a::*;"}, 1),
        ({"a": "use crate::B;", "b": "use crate::A;"}, 1),
        ({"a": "use crate::C;", "c": "pub struct C(crate::A);"}, 1),
        ({"a": "mod x; pub struct A(x::X);", "a/x": "use super::A;"}, 1),
        ({"a": "mod x; pub use x::X; pub struct A(X);", "a/x": "use super::A;"}, 1),
        ({"a": "pub mod x; pub mod y;", "a/x": "use crate::B;", "a/y": "", "b": "use crate::a::y::Y;"}, 1),
        ({"a": "mod x; pub use x::X; pub struct A;", "a/x": "use super::A;"}, 0),
        ({"a": "use crate::B;", "b": '// crate::A\nconst S: &str = "crate::A"; const Q: char = \'"\';'}, 0),
        ({"a": "use crate::B;", "b": "#[cfg(test)] mod tests { fn f() {} use crate::A; }"}, 0),
    ],
)
def test_a_cycle_is_found_however_it_is_written(tmp_path, files, count):
    (tmp_path / "src/a").mkdir(parents=True)
    root = "mod a; mod b; mod c; pub use a::A; pub use b::B; pub use c::*;"
    for name, text in ({"lib": root, "a": "", "b": "", "c": ""} | files).items():
        (tmp_path / f"src/{name}.rs").write_text(text)
    assert len(cycles(tmp_path)) == count
