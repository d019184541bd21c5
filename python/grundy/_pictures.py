"""Answers to look at: they show in a notebook, and can be saved."""

import os
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from . import _native
from ._answers import Verdict
from ._errors import InputError


@dataclass(frozen=True)
class Plot:
    """A picture of a table, in each format. `tikz` is None if TeX could not hold it."""

    title: str
    png: bytes = field(repr=False)
    svg: str = field(repr=False)
    pdf: bytes | None = field(default=None, repr=False)
    tikz: str | None = field(default=None, repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture in the format that the name ends in."""
        formats = {".png": self.png, ".svg": self.svg, ".pdf": self.pdf, ".tikz": self.tikz, ".tex": self.tikz}
        if (ending := Path(path).suffix.lower()) not in formats:
            raise InputError(f"{os.fspath(path)} must end in .png, .svg, .pdf, .tikz or .tex")
        if (contents := formats[ending]) is None:
            raise InputError(f"the picture has too many shapes for a {ending} file; plot less")
        _native.replace(path, contents.encode() if isinstance(contents, str) else contents)

    def _repr_png_(self) -> bytes:
        return self.png


@dataclass(frozen=True)
class Report:
    """One HTML page about a game, which works offline."""

    title: str
    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page."""
        _native.replace(path, self.html.encode())

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        frame = 'sandbox="allow-scripts allow-forms allow-downloads" style="width:100%;height:40rem;border:0"'
        return f'<iframe title="{escape(self.title)}" {frame} srcdoc="{escape(self.html)}"></iframe>'


@dataclass(frozen=True, kw_only=True)
class Paper:
    """A short article in LaTeX or Markdown, with the certificate and the figure that it refers to by `name`."""

    name: str
    markdown: bool
    verdict: Verdict
    text: str = field(repr=False)
    certificate: str | None = field(repr=False)
    figure: str | None = field(repr=False)

    def save(self, folder: str | os.PathLike[str] = ".") -> Path:
        """Writes these files into the folder, and returns the path of the article."""
        article = Path(folder, self.name + (".md" if self.markdown else ".tex"))
        for ending, contents in {article.suffix: self.text, ".cert": self.certificate, ".svg": self.figure}.items():
            if contents is not None:
                _native.replace(article.with_suffix(ending), contents.encode())
        return article

    def _repr_markdown_(self) -> str | None:
        return self.text if self.markdown else None
