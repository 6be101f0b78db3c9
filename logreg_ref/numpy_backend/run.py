"""The state of one fit: its latest iterate, and how many there have been."""

from __future__ import annotations

from typing import Callable

import numpy as np

from ..reference import Fit
from ..reference.checks import Options
from ..reference.stopping import failure
from .arrays import Array


class Run:
    def __init__(self, options: Options, M: int, callback: Callable[[Fit], object] | None) -> None:
        self.options, self.callback = options, callback
        self.solver = "newton"
        self.iterations, self.objective = 0, 0.0
        self.theta: Array = np.zeros(M)
        # Wide data is solved in fewer variables. This leads back to the user's.
        self.leave: Callable[[Array], Array] | None = None

    def record(self, theta: Array, objective: float) -> None:
        if self.iterations == self.options.max_iter:
            raise failure("max-iter", self.options.max_iter)
        self.theta, self.objective, self.iterations = theta, objective, self.iterations + 1
        if self.callback:
            self.callback(self.result())

    def result(self) -> Fit:
        theta = self.leave(self.theta) if self.leave else self.theta
        return Fit(theta.tolist(), self.objective, self.iterations, self.solver)
