"""A figure without controls."""

import base64
from pathlib import Path
from typing import Any

from . import saving
from .canvas import Canvas, still
from .frame import Frame


def bundle(png: bytes, frame: Frame) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a notebook stores: the picture with its status as caption, and the status again as text."""
    png, size = still(png, frame.caption)
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": frame.text}
    return data, {"image/png": {**size, "alt": frame.description}}


class Picture:
    """Shows one frame when it is the last line of a cell."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.png, _ = Canvas().picture(frame.plots)  # drawn now, so that errors reach the cell

    @property
    def status(self) -> str:
        return self.frame.text

    @property
    def numbers(self) -> dict[str, Any]:
        """The plotted numbers, by column."""
        return dict(self.frame.table)

    def save(self, path: str | Path, overwrite: bool = False) -> Path:
        """Save the figure as .png, .svg or .pdf, or its numbers as .csv."""
        return saving.save(self.frame, path, large_type=False, overwrite=overwrite)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return bundle(self.png, self.frame)

    def __repr__(self) -> str:
        return self.status
