"""What other libraries solve with their default settings, and to how many digits."""

import statistics
import sys
from pathlib import Path

from logreg_ref.conformance import check
from logreg_ref.conformance.judging import correct_digits
from logreg_ref.conformance.mistakes import BY_NAME

from .measure import print_header, print_row

EXAMPLES = Path(__file__).parent.parent / "examples"
OTHERS = [sys.executable, EXAMPLES / "other_libraries.py"]
SHIPPED = {
    "scikit-learn": [sys.executable, EXAMPLES / "sklearn_as_shipped.py"],
    "statsmodels": [*OTHERS, "statsmodels_shipped"],
    "glum": [*OTHERS, "glum_shipped"],
    "skglm": [*OTHERS, "skglm_shipped"],
    "mlpack": [*OTHERS, "mlpack_shipped"],
    "Snap ML": [*OTHERS, "snapml_shipped"],
    "LIBLINEAR": [sys.executable, EXAMPLES / "liblinear_train.py", "shipped"],
    "glmnet": ["Rscript", EXAMPLES / "glmnet.R", "shipped"],
    "ml-logistic-regression": ["node", EXAMPLES / "ml_logistic_regression.cjs"],
}
OPTIONS = {"only": ["fit"], "timeout": 60}


def digits(results):
    """The median and the least, and how many fits gave no answer."""
    found = [correct_digits(result.case, result.got) for result in results if result.got]
    refused = len(results) - len(found)
    return f"{statistics.median(found):.1f} / {min(found):.1f}" + f", {refused} failed" * bool(
        refused
    )


def run(libraries):
    print_header("Library", "Its objective", "`core`", "`hard`")
    for name, command in libraries.items():
        declared = [n for n in check(command, **OPTIONS).diagnoses if not BY_NAME[n].instead]
        core = check(command, declare=declared, **OPTIONS).results
        in_core = {result.case.id for result in core}
        both = check(command, "hard", declare=declared, **OPTIONS).results
        hard = [result for result in both if result.case.id not in in_core]
        is_near = all(r.got and correct_digits(r.case, r.got) >= 2 for r in core)
        objective = ", ".join(f"`{n}`" for n in declared) or (
            "as specified" if is_near else "unknown"
        )
        print_row(name, objective, digits(core), digits(hard))
