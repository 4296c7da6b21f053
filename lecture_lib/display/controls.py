"""The controls of an explorer. Each one holds a setting, named like the explorer's argument for it."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import ipywidgets as w
import numpy as np
from traitlets import Any as AnyTrait
from traitlets import Int

from .. import checks, limits
from ..data import Blobs, Circles, CoinFlips, Dataset, Distribution, Moons
from ..kernels import Gaussian, Kernel, Linear, Polynomial, WithIntercept
from .notebook import variable

LOG_STEP = 0.1  # in decades
_FITTED = {"width": "auto", "margin": "2px 8px 2px 2px"}
SHAPES: dict[str, Distribution] = {
    "moons": Moons(),
    "circles": Circles(),
    "blobs": Blobs(),
    "coin flips": CoinFlips(),
}
YOURS = "yours"
KERNELS = ("Gaussian", "linear", "linear + intercept", "polynomial")


def make_kernel(name: str, sigma: float) -> Kernel:
    kernels = (Gaussian(sigma), Linear(), WithIntercept(Linear()), Polynomial(3, 1.0))
    return kernels[KERNELS.index(name)]


def tidy(value: float) -> float:
    """A log slider's stops, to two digits: 0.5 and 0.32, not 0.501187 and 0.316228. Other values stay."""
    stops = math.log10(value) / LOG_STEP
    return float(f"{value:.2g}") if abs(stops - round(stops)) < 1e-6 else float(value)


class _Counter(w.Button):
    value = Int(0)


class _Unseen(w.Box):
    """Holds a setting that only the pointer and the picture's keys change."""

    value = AnyTrait(None)
    disabled = False


class _Player(w.HBox):
    """A slider and its Play button. They are linked here, so that a step sent before a Reset is ignored."""

    def __init__(self, slider: w.IntSlider) -> None:
        self.play = w.Play(min=slider.min, max=slider.max, step=slider.step, interval=400, show_repeat=False)
        super().__init__([slider, self.play], layout={"flex": "2 1 340px"})

        def on_step(change: Any) -> None:
            if self.play.playing or change.new == slider.min:  # the Stop button rewinds
                slider.value = change.new
            self.play.value = slider.value

        self.play.observe(on_step, "value")
        slider.observe(lambda change: setattr(self.play, "value", change.new), "value")


@dataclass(eq=False)
class Control:
    name: str
    widget: w.Widget
    start: Any
    box: w.Widget | None = None  # what is shown, if that is more than the widget
    meanings: Mapping[Any, Any] = field(default_factory=dict)  # the objects that a list's values stand for
    own: Any = None  # the user's object, which the value YOURS stands for
    tucked: bool = False  # shown only under "More…"
    resets: Mapping[str, Any] = field(default_factory=dict)  # settings that a user's move of it brings along
    parse: Callable[[Any], Any] | None = None  # checks a value that the widget cannot, and returns it

    def __post_init__(self) -> None:
        self.step: float = getattr(self.widget, "step", 0)
        self.request: Callable[[Any], None] = self.set  # an explorer then draws only where the control ends

    @property
    def is_slider(self) -> bool:
        return hasattr(self.widget, "readout")

    @property
    def in_use(self) -> bool:
        return not self.widget.disabled and self.value is not None

    def offer(self, applies: bool) -> None:
        """One that does not apply is hidden, lest its value be taken for one in use. It keeps its room."""
        self.widget.disabled = not applies
        (self.box or self.widget).layout.visibility = None if applies else "hidden"

    def checked_start(self) -> Any:
        self.set(self.start)
        return self.value

    def stop(self) -> None:
        if isinstance(self.box, _Player):
            self.box.play.playing = False

    @property
    def value(self) -> Any:
        value = self.widget.value
        if isinstance(self.widget, w.FloatLogSlider):
            return tidy(value)
        return round(value, 10) if isinstance(value, float) else value

    @property
    def source(self) -> str:
        """The value as it is written in a call."""
        return variable(self.own, f"your_{self.name}") if self.value == YOURS else repr(self.value)

    @property
    def described(self) -> Any:
        """The value as a caption gives it."""
        if self.value != YOURS:
            return self.value
        return getattr(self.own, "name", type(self.own).__name__) + ", standardised" * isinstance(
            self.own, Dataset
        )

    def set(self, value: Any) -> None:
        """A widget would clip a value that is out of range, in silence: refuse it instead."""
        name, widget = self.name, self.widget
        if self.parse:
            value = self.parse(value)
        elif isinstance(widget, _Counter):
            value = checks.whole(name, value, least=0)
        elif isinstance(widget, w.Checkbox):
            if not isinstance(value, bool | np.bool_):
                raise ValueError(f"{name} is {value!r}. Use {name}=True or {name}=False.")
            value = bool(value)
        elif hasattr(widget, "options"):
            offered = [option for _, option in widget.options]
            same = [option for option in offered if str(option).casefold() == str(value).casefold()]
            if not same and not (np.isscalar(value) and value in offered):
                raise ValueError(f"{name} is {value!r}. Choose one of {', '.join(map(repr, offered))}.")
            value = same[0] if same else value
        else:
            low, high = widget.min, widget.max
            if isinstance(widget, w.FloatLogSlider):
                value, low, high = checks.positive(name, value), tidy(10**low), tidy(10**high)
            elif isinstance(widget, w.IntSlider):
                value = checks.whole(name, value, least=min(low, 1))
            if not (isinstance(value, int | float | np.number) and low <= value <= high):
                raise ValueError(
                    f"{name} is {value!r}, off its slider. Use a value from {low:g} to {high:g}."
                )
        if isinstance(widget, w.FloatLogSlider | w.IntSlider | w.FloatSlider):
            self._make_a_stop_at(value)
        widget.value = value

    def _make_a_stop_at(self, value: float) -> None:
        """A browser moves a slider to its nearest stop, so go without stops until the slider next moves."""
        widget, step = self.widget, self.step
        if isinstance(widget, w.FloatLogSlider):
            nearest = tidy(10 ** (widget.min + step * round((math.log10(value) - widget.min) / step)))
        else:
            nearest = widget.min + step * round((value - widget.min) / step)
        if math.isclose(nearest, value, rel_tol=1e-6):
            return

        self._between_stops = value
        widget.observe(self._restore_stops, "value")
        widget.step = 1 if isinstance(widget, w.IntSlider) else None

    def _restore_stops(self, change: Any) -> None:
        if not math.isclose(change.new, self._between_stops, rel_tol=1e-5):
            self.widget.step = self.step


class _LimitsFirst(w.Widget):
    """A browser takes changes in the order sent, and would clip a new value to the old limits."""

    def get_state(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        state = super().get_state(*arguments, **options)
        return {name: state[name] for name in sorted(state, key=lambda name: name in ("value", "index"))}


@cache
def _with_limits_first(kind: type) -> type:
    return type(kind.__name__, (kind, _LimitsFirst), {})


def _slider(kind: type, label: str, **traits: Any) -> w.Widget:
    layout = w.Layout(flex="1 1 220px", width="auto", min_width="200px", margin="2px 8px 2px 2px")
    return _with_limits_first(kind)(
        description=label, style={"description_width": "initial"}, layout=layout, **traits
    )


def _labelled(pairs: Iterable[Any] | Mapping[str, Any]) -> list[tuple[str, Any]]:
    if isinstance(pairs, Mapping):
        return list(pairs.items())
    return [(f"{option:,}" if isinstance(option, int) else str(option), option) for option in pairs]


def log_slider(name: str, label: str, start: float, low: float, high: float) -> Control:
    limits = {"min": math.log10(low), "max": math.log10(high), "step": LOG_STEP}
    return Control(name, _slider(w.FloatLogSlider, label, readout_format=".2r", **limits), start)


def slider(name: str, label: str, start: float, low: float, high: float, step: float) -> Control:
    return Control(name, _slider(w.FloatSlider, label, min=low, max=high, step=step), start)


def whole_slider(
    name: str, label: str, start: int, low: int, high: int, step: int = 1, play: bool = False
) -> Control:
    widget = _slider(w.IntSlider, label, min=low, max=high, step=step)
    return Control(name, widget, start, _Player(widget) if play else None)


def stepped_slider(
    name: str, label: str, start: Any, options: Iterable[Any], any_whole: bool = False
) -> Control:
    """A slider over a list of numbers, such as 10, 30, 100, 300.

    A typed number goes to the nearest of them. With any_whole, one between the ends is taken as it is.
    """
    stops = list(options)
    widget = _slider(w.SelectionSlider, label, options=_labelled(stops), readout=False)
    typed = w.Text(widget.label, continuous_update=False, layout={"width": "4.8em"}).add_class("ll-typed")
    widget.observe(lambda change: setattr(typed, "value", change.new), "label")

    def with_stop(value: Any) -> int:
        if not stops[0] <= checks.whole(name, value, least=0) <= stops[-1]:
            raise ValueError(
                f"{name} is {value!r}, off its slider. Use a value from {stops[0]:,} to {stops[-1]:,}."
            )
        if (offered := tuple(_labelled(sorted({*stops, int(value)})))) != tuple(widget.options):
            widget.options = offered
        return int(value)

    def on_typed(change: Any) -> None:
        try:
            wanted = min(max(float(change.new.replace(",", "")), stops[0]), stops[-1])
            value = round(wanted) if any_whole else min(stops, key=lambda stop: abs(stop - wanted))
        except ValueError:  # what is no number gives way to the slider's value
            value = widget.value
        if value != widget.value:
            control.request(value)
        typed.value = widget.label

    typed.observe(on_typed, "value")
    box = w.HBox([widget, typed], layout={"flex": "1 1 220px"})
    widget.layout.min_width = "140px"
    control = Control(name, widget, start, box, parse=with_stop if any_whole else None)
    return control


def place(name: str, start: Any, optional: bool = True) -> Control:
    """A point in the plane, or if optional None."""

    def parse(value: Any) -> tuple[float, ...] | None:
        if value is None and optional:
            return None
        if value is None or checks.numbers(name, value).shape != (2,):
            raise ValueError(f"{name} is {value!r}. Give a point in the plane, as in {name}=(0.5, -0.2).")
        return tuple(map(float, value))

    return Control(name, _Unseen(layout={"display": "none"}), start, parse=parse)


def tucked(*controls: Control) -> Sequence[Control]:
    for control in controls:
        control.tucked = True
    return controls


def choice(name: str, label: str, start: Any, options: Iterable[Any] | Mapping[str, Any]) -> Control:
    """A drop-down list of values, or of {text: value}."""
    looks = {"style": {"description_width": "initial"}, "layout": _FITTED}
    return Control(name, w.Dropdown(description=label, options=_labelled(options), **looks), start)


def switch(name: str, label: str, start: bool) -> Control:
    return Control(name, w.Checkbox(description=label, indent=False, layout=_FITTED), start)


def counter(name: str, label: str, start: int) -> Control:
    """A button that adds 1 to a setting, such as a seed."""
    button = _Counter(description=label, layout={"width": "auto"})
    button.on_click(lambda _: setattr(button, "value", button.value + 1))
    return Control(name, button, start)


def sign(name: str, label: str, start: int) -> Control:
    """A button that flips a setting between +1 and −1."""

    def parse(value: Any) -> int:
        if not (np.isscalar(value) and value in (-1, 1)):
            raise ValueError(f"{name} is {value!r}. Use {name}=1 or {name}=-1.")
        return 1 if value == 1 else -1

    button = _Counter(description=label, layout={"width": "auto"})
    button.on_click(lambda _: setattr(button, "value", -button.value))
    return Control(name, button, start, parse=parse)


def lam(start: float) -> Control:
    return log_slider("lam", "λ", start, 1e-4, 10)


def m(start: int, high: int = 500) -> Control:
    return whole_slider("m", "m", start, 10, high, 10)


def sigma(start: float) -> Control:
    return log_slider("sigma", "σ", start, 0.01, 100)


def kernel(start: str) -> Control:
    return choice("kernel", "Kernel", start, KERNELS)


def shape(start: str | Distribution, shapes: Mapping[str, Distribution] = SHAPES) -> Control:
    """A distribution in the plane: one of `shapes`, or the user's. A table is standardised."""
    if isinstance(start, str):
        return replace(choice("data", "Data", start, list(shapes)), meanings=shapes)
    if not isinstance(start, Distribution):
        raise ValueError(
            f"data is a {type(start).__name__}. Give ll.Dataset(X, y), or one of {list(shapes)}."
        )
    if (features := start.sample(1)[0].shape[1]) != 2:
        raise ValueError(
            f"data has {features} features, but this explorer draws the plane. Keep two, as in "
            "ll.Dataset(D.X[:, :2], D.y), or use ll.stability_lab(data=D), which takes any number."
        )
    meanings = {YOURS: start.standardized() if isinstance(start, Dataset) else start, **shapes}
    return replace(choice("data", "Data", YOURS, list(meanings)), meanings=meanings, own=start)


def trials(start: int) -> Control:
    """The samples behind each point. Each step up halves the intervals."""
    least = limits.count("trials", start, least=2)
    counts = (least * 4**power for power in range(4))
    return choice("trials", "Trials", least, [n for n in counts if n <= limits.MOST["trials"]])


def seed(start: int) -> Control:
    return counter("seed", "New sample", start)
