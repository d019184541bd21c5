"""Finds Rust modules that import each other: `python3 tests/python/cycles.py [CRATE_FOLDER...]`.

A name counts as an import of the module that defines it, through any re-exports. A module's own code and each of its
children, with all beneath that child, must depend one way. Declaring and re-exporting a child is no import of it, and
test modules are left out.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

Name = tuple[str, ...]

NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|\bb?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'""", re.DOTALL)
MODULE = re.compile(r"((?:#\[[^\]]*\]\s*)*)(?:pub(?:\([^)]*\))?\s+)?\bmod\s+(\w+)\s*([;{])")
USE = re.compile(r"(pub(?:\([^)]*\))?\s+)?\buse\s+([^;<]+);")
PATH = re.compile(r"(?<![\w:])(?<!pub\(in )\w+(?:::\w+)+")


@dataclass
class Module:
    """The code of a module without its children, and the path behind each name that it imports."""

    code: str = ""
    uses: list[tuple[str, Name, bool]] = field(default_factory=list)
    """The name, its path, and whether it is re-exported."""


def leaves(tree: str) -> Iterator[tuple[str, Name]]:
    """The names that a `use` brings in, each with its path."""
    while inner := re.search(r"((?:\w+::)*)\{([^{}]*)\}", tree):
        flat = ",".join(inner[1] + part.strip() for part in inner[2].split(",") if part.strip())
        tree = tree[: inner.start()] + flat + tree[inner.end() :]
    for leaf in tree.split(","):
        path, _, alias = leaf.strip().partition(" as ")
        parts = tuple(path.removesuffix("::self").split("::"))
        yield alias or parts[-1], parts


def read(name: Name, text: str, folder: Path) -> dict[Name, Module]:
    """The module with this text, and all beneath it."""
    code = NOT_CODE.sub(" ", text)
    modules: dict[Name, Module] = {}
    while found := MODULE.search(code):
        attributes, child, opening = found.groups()
        end, depth = found.end(), int(opening == "{")
        while depth:
            end, depth = end + 1, depth + {"{": 1, "}": -1}.get(code[end], 0)
        if "cfg(test)" not in attributes:
            file = folder / f"{child}.rs" if (folder / f"{child}.rs").exists() else folder / child / "mod.rs"
            body = code[found.end() : end - 1] if opening == "{" else file.read_text(encoding="utf-8")
            modules |= read((*name, child), body, folder / child)
        code = code[: found.start()] + code[end:]
    uses = [(alias, path, bool(public)) for public, tree in USE.findall(code) for alias, path in leaves(tree)]
    return modules | {name: Module(USE.sub(" ", code), uses)}


def home(modules: dict[Name, Module], at: Name, path: Name) -> Name | None:
    """The module that defines what `path` means in the module `at`; None if that is in another crate."""
    if not path:
        return at
    first, rest = path[0], path[1:]
    step = {"crate": at[:1], "super": at[:-1], "self": at}.get(first, (*at, first))
    if step in modules:
        return home(modules, step, rest)
    for alias, target, _ in modules[at].uses:
        if alias == first != "*":
            return home(modules, at, target + rest) if is_local(modules, at, target) else None
    for alias, target, _ in modules[at].uses:
        source = home(modules, at, target[:-1]) if alias == "*" and is_local(modules, at, target) else None
        if source and re.search(
            rf"\b(fn|struct|enum|trait|type|const|static) {re.escape(first)}\b", modules[source].code
        ):
            return source
    return at


def is_local(modules: dict[Name, Module], at: Name, path: Name) -> bool:
    return path[0] in ("crate", "super", "self") or (*at, path[0]) in modules


def imports(modules: dict[Name, Module]) -> Iterator[tuple[Name, Name, Name]]:
    """Each importer, with the module that it imports and the path that it does so by."""
    for name, module in modules.items():
        words = set(re.findall(r"\w+", module.code))
        paths = [(tuple(path.split("::")), False) for path in PATH.findall(module.code)]
        for path, passes_on in paths + [(path, public and alias not in words) for alias, path, public in module.uses]:
            target = home(modules, name, path) if is_local(modules, name, path) else None
            if target and not (passes_on and target[: len(name)] == name):
                yield name, target, path


def cycles(crate: Path) -> list[str]:
    """Cycles of the crate, each with the imports that close it. There is one at least if the crate has any."""
    modules = read((crate.name,), (crate / "src/lib.rs").read_text(encoding="utf-8"), crate / "src")
    edges, found = list(imports(modules)), []
    for parent in modules:
        depth, graph = len(parent), dict[Name, dict[Name, str]]()
        for source, target, path in edges:
            if source[:depth] == target[:depth] == parent and source[: depth + 1] != target[: depth + 1]:
                words = f"{'::'.join(source)} imports {'::'.join(target)}, by {'::'.join(path)}"
                graph.setdefault(source[: depth + 1], {}).setdefault(target[: depth + 1], words)
        while True:
            try:
                TopologicalSorter(graph).prepare()
                break
            except CycleError as error:
                found.append("\n".join(graph[source].pop(target) for source, target in pairwise(error.args[1][::-1])))
    return found


if __name__ == "__main__":
    crates = [Path(folder).resolve() for folder in sys.argv[1:]] or Path(__file__).parents[2].glob("crates/*")
    sys.exit("\n\n".join(cycle for crate in sorted(crates) for cycle in cycles(crate)) or None)
