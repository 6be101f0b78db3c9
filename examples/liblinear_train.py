"""LIBLINEAR's command, by the recipe. With the argument `shipped`, it keeps its defaults.

logreg-ref check -- python examples/liblinear_train.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from logreg_ref.conformance import serve

RECIPE = ["-B", "1", "-e", "1e-12"]


class Liblinear:
    def fit(self, X, y, lam):
        shipped = "shipped" in sys.argv
        options = [
            "-q",
            "-s",
            "0",
            "-c",
            repr(1 / lam if lam else 1e15),
            *([] if shipped else RECIPE),
        ]
        with tempfile.TemporaryDirectory() as folder:
            data, model = Path(folder, "data"), Path(folder, "model")
            # With labels of -1 and +1, the weights are for +1 whichever comes first.
            labels = y if shipped else [2 * label - 1 for label in y]
            pairs = (" ".join(f"{j + 1}:{v!r}" for j, v in enumerate(x)) for x in X)
            data.write_text("".join(f"{label} {row}\n" for label, row in zip(labels, pairs)))
            subprocess.run(["liblinear-train", *options, data, model], check=True)
            w = [float(word) for word in model.read_text().partition("\nw\n")[2].split()]
        return (w, 0.0) if shipped else (w[:-1], w[-1])


serve(Liblinear())
