"""What the lab measures for one setting, and in which order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ... import SVM, NotCertified, Pegasos, learners
from ...display import Axis, Frame, Settings, notebook, number
from ...display.controls import tidy
from ...display.frame import SYMBOLS
from ...losses import Loss
from ...study import Study
from .. import controls, data_choices, drawing
from ..measurements import Measurements
from . import one_swap, plots, words


@dataclass
class Experiment:
    data: data_choices.DataChoice
    algorithm: Any  # None for the SVM that the sliders describe
    losses: Mapping[str, Loss]
    replacements: int
    fast: bool
    users_code: bool
    measurements: Measurements = field(default_factory=Measurements)
    behaviour: object = None  # of the user's code, when the measurements were made

    def study(self, s: Settings, **changed: float) -> Study:
        s = Settings(**{**vars(s), **changed})
        A, D = self.algorithm, self.data.distribution(s.data, s.standardize)
        if A is None:
            kernel = controls.make_kernel(s.kernel, s.sigma)
            # A larger L means more rounding error, so allow a larger gap. B grows faster, as L².
            A = SVM(s.lam, kernel, SVM.tolerance * min(max(kernel.lipschitz(D), 1), 1e3))
        return Study(
            A, D, int(s.m), s.seed, self.losses[s.loss], self.replacements, risk=False, fast=self.fast
        )

    def sweep(self, s: Settings) -> tuple[Axis, list[float]]:
        if s.x_axis == "lam":
            return drawing.LAM_AXIS, [tidy(lam) for lam in np.logspace(-4, 1, 11)]
        if s.x_axis == "m":
            return drawing.M_AXIS, [10, 20, 50, 100, 200, 500]
        low, _, high = data_choices.bandwidths(self.data.distribution(s.data, s.standardize))
        axis = replace(drawing.SIGMA_AXIS, low=low / 1.3, high=high * 1.3)
        return axis, [tidy(sigma) for sigma in np.geomspace(low, high, 11)]

    def frames(self, s: Settings) -> Iterator[Frame]:
        """A user's code may depend on a variable. If that may have changed, measure afresh."""
        while True:
            cells = notebook.cells_run()
            if self.users_code and (behaviour := (cells, self._probe(s))) != self.behaviour:
                self.measurements, self.behaviour = Measurements(), behaviour
            for frame in _Curve(self, s).frames():
                yield frame
                if self.users_code and notebook.cells_run() != cells:
                    break

    def _probe(self, s: Settings) -> object:
        """What the user's code does on one fixed sample."""
        study = self.study(s, m=100)
        X, y = study.sample(0)
        try:
            scores = study.algorithm(0)(X, y)(np.vstack([X, study.sample(1)[0]]))
        except Exception as error:  # the curve will meet it again, and say so
            return repr(error)
        return scores.tobytes(), study.loss(np.linspace(-3, 3, 61)).tobytes()


class _Curve:
    """First the present setting, then the curve outward from it, then Pegasos's curve."""

    def __init__(self, experiment: Experiment, s: Settings) -> None:
        self.s, self.measurements, self.now = s, experiment.measurements, getattr(s, s.x_axis)
        self.axis, grid = experiment.sweep(s)
        self.x = sorted({*grid, self.now})
        self.studies = [experiment.study(s, **{s.x_axis: value}) for value in self.x]
        self.overlays = []
        if s.pegasos_steps and experiment.algorithm is None:
            self.overlays = [
                replace(one, A=Pegasos(one.A.lam, one.A.kernel, s.pegasos_steps)) for one in self.studies
            ]
        for study in (*self.studies, *self.overlays):
            study.check_size(s.trials)
        self.study = self.studies[self.x.index(self.now)]
        self.overlay = self.overlays[self.x.index(self.now)] if self.overlays else None
        self.bounds = plots.bound_columns(self.studies, self.overlays)
        self.remarks = words.remarks(self.study)
        if s.x_axis == "sigma" and s.kernel != "Gaussian":
            self.remarks.insert(0, "This kernel has no σ, so the curve is flat.")
        self.algorithm = "SVM" if experiment.algorithm is None else learners.name(experiment.algorithm)
        self.left_out: dict[float, str] = {}
        self.left: one_swap.Shown | None = None

    def frames(self) -> Iterator[Frame]:
        outward = np.argsort(np.abs(np.log(np.divide(self.x, self.now))))
        for curve in filter(None, (self.studies, self.overlays)):
            for i in outward:
                try:
                    # Two samples of the present setting make a first picture.
                    for trials in (2, self.s.trials) if curve[i] is self.study else (self.s.trials,):
                        for _ in self.measurements.fill([curve[i]], trials):
                            yield self.frame(partial=True)
                except Exception as error:
                    reason = str(error) if isinstance(error, NotCertified) else learners.failure(error)
                    self.left_out[self.x[i]] = reason
                    if not reason or len(self.left_out) == len(self.x):
                        raise
        yield self.frame(partial=False)

    def frame(self, partial: bool) -> Frame:
        s, study, measurements = self.s, self.study, self.measurements
        estimate = (
            None if self.now in self.left_out else measurements.estimate(study, s.trials, unfinished=True)
        )
        columns = measurements.curve(self.studies, s.trials) | self.bounds
        if estimate:
            left = self.left = self.left or one_swap.show(study, estimate, self.overlay)
            status, details = words.verdict(study, estimate, growing=len(estimate.values) < s.trials)
        else:
            left, status, details = one_swap.unfitted(), "Nothing could be measured at this setting.", []
        if self.overlay:
            columns |= {
                f"pegasos_{name}": v for name, v in measurements.curve(self.overlays, s.trials).items()
            }
            if runs := measurements.estimate(self.overlay, s.trials):
                details.append(f"Pegasos after T = {s.pegasos_steps:,} steps has ε = {number(runs.mean)}.")
        details += [
            left.words,
            *words.left_out(SYMBOLS.get(s.x_axis, s.x_axis), self.left_out),
            *self.remarks,
        ]
        x = np.array(self.x)
        right = plots.curve_plot(self.axis, x, self.now, estimate, columns, s.sharper, tall=s.x_axis == "lam")

        name = getattr(study.D, "name", s.data)
        last = {key: columns[key] for key in columns if key.endswith(("reliable", "sharp_bound"))}
        first = {key: columns[key] for key in columns if key not in last}  # a saved file's columns stay put
        table = {s.x_axis: x, **first, "data": name, **last}
        of_left_plot = {"training_loss": left.training_loss, "risk": left.risk}
        rows = table | {key: np.where(x == self.now, value, np.nan) for key, value in of_left_plot.items()}
        about = {"data": name, "algorithm": self.algorithm}
        progress = measurements.progress([*self.studies, *self.overlays], s.trials)
        said = " ".join(filter(None, details))
        return Frame([left.plot, right], status, table | of_left_plot, partial, about, said, progress, rows)
