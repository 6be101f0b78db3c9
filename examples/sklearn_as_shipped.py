"""scikit-learn with its defaults, and C = 1 / λ. It does not conform, and the check says why.

logreg-ref check -- python examples/sklearn_as_shipped.py
"""

from sklearn.linear_model import LogisticRegression

from logreg_ref.conformance import serve

serve(LogisticRegression())
