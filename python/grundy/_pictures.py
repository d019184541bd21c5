"""Answers to look at: they show in a notebook, and can be saved."""

import os
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from . import _native
from ._errors import InputError


@dataclass(frozen=True)
class Plot:
    """A picture of a table, in both formats."""

    title: str
    png: bytes = field(repr=False)
    svg: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the picture in the format that the name ends in."""
        contents = {".png": self.png, ".svg": self.svg.encode()}.get(Path(path).suffix.lower())
        if contents is None:
            raise InputError(f"{os.fspath(path)} must end in .png or .svg")
        _native.replace(path, contents)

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
