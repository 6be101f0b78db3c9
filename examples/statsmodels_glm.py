"""statsmodels' ridge GLM. Its loss is a mean, so alpha = λ / N.

logreg-ref check -- python examples/statsmodels_glm.py
"""

import numpy as np
import statsmodels.api as sm

from logreg_ref.conformance import serve


def glm(X, y):
    return sm.GLM(np.array(y), sm.add_constant(X, False, "add"), family=sm.families.Binomial())


class Recipe:
    def fit(self, X, y, lam):
        *w, b = glm(X, y).fit_regularized(alpha=lam / len(y), L1_wt=0).params
        return w, b

    def probability(self, w, b, X):
        return glm(X, [0] * len(X)).predict([*w, b])


serve(Recipe())
