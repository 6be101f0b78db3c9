"""Constant columns, which can only do the intercept's work. Both backends use this.

Together with b they add one total to every logit. The penalty on them is least when each weight is
in proportion to its column, so we fit the total alone and share it out afterwards. That is exact,
whereas a solver would lose b in the rounding of a huge constant's term.
"""

from ..linalg import norm

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..checks import Options
    from ..linalg import Vector


class Constants:
    """The way to a problem whose constant columns are zero, and back.

    `values` has each one's value. The total costs as much penalty as an intercept would that was
    `intercept_scale` times as large.
    """

    def __init__(self, values: "dict[int, float]", options: "Options") -> None:
        self.values = values
        # With either departure, b does all the work at no extra cost.
        self.share_work = options.penalize_intercept and not options.standardize
        self.intercept_scale = 1 / norm([1.0] + list(values.values())) if self.share_work else 1.0

    def enter(self, theta: "Vector") -> "Vector":
        total = theta[-1] + sum(value * theta[j] for j, value in self.values.items())
        w = [0.0 if j in self.values else weight for j, weight in enumerate(theta[:-1])]
        return w + [total]

    def leave(self, theta: "Vector") -> "Vector":
        w, scale = theta[:-1], self.intercept_scale
        for j, value in self.values.items():
            w[j] = (value * scale) * (theta[-1] * scale) if self.share_work else 0.0
        return w + [theta[-1] * scale * scale]
