"""A control as a page shows it: its kind, its words, and a coarse set of its stops."""

import math
from collections.abc import Iterable
from typing import Any

import ipywidgets as w
import numpy as np

from lecture_lib.display.controls import Control, tidy

_KINDS = {w.Dropdown: "list", w.Checkbox: "switch", w.Button: "button"}


def kind(control: Control) -> str | None:
    """None for a setting that only the pointer changes."""
    if control.is_slider:
        return "slider"
    return next((name for widget, name in _KINDS.items() if isinstance(control.widget, widget)), None)


def text(control: Control) -> str:
    if hasattr(control.widget, "options"):
        return control.widget.label
    return f"{control.value:,g}" if control.is_slider else str(control.value)


def coarse(control: Control, wanted: Iterable[Any]) -> list[Any]:
    """Where to move a control, from its present value and within its present limits, in order."""
    widget, now = control.widget, control.value
    if control.name == "trials" and kind(control) == "list":
        return [value for _, value in widget.options[:2]]  # the later ones take minutes
    if hasattr(widget, "options"):
        return [value for _, value in widget.options]
    if kind(control) == "switch":
        return [False, True]
    if kind(control) == "button":
        return [now, -now] if control.parse else [now, now + 1, now + 2]  # a sign, or a seed
    low, high = widget.min, widget.max
    if isinstance(widget, w.FloatLogSlider):
        step = 1 if high - low > 3 else 0.5
        stops = [tidy(10**power) for power in step * np.arange(math.floor(low / step), high / step + 1)]
        low, high = tidy(10**low), tidy(10**high)
    elif low > 0:
        stops = [digit * 10**power for power in range(6) for digit in (1, 2, 5)]
    else:
        stops = [
            round(control.step * round(x / control.step), 10) for x in np.linspace(low, high, 5).tolist()
        ]
    return sorted(stop for stop in {low, high, now, *stops, *wanted} if low <= stop <= high)
