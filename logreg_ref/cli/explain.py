"""logreg-ref explain"""

import os
from argparse import Namespace

from ..backends import is_array
from ..columns import weight_names
from ..explain import explain
from ..tables.dataset import read_dataset
from .common import check_output, progress_line, reading, say_dropped


def run(args: Namespace) -> int:
    check_output(args.output, args.data)
    with progress_line() as progress:
        data = read_dataset(args.data, reading(args, progress), args.lam == 0)
        progress("running the solvers")
        width = data.X.shape[1] if is_array(data.X) else len(data.X[0])
        page = explain(
            data.X,
            [data.labels[int(positive)] for positive in data.y],
            args.lam,
            positive=data.labels[1],
            sample_weight=data.weights,
            penalize_intercept=args.penalize_intercept,
            names=weight_names(data.columns, width, data.source.index_base or 0),
            title=os.path.basename(args.data),
        )
    page.save(args.output)
    say_dropped(data.dropped)
    print(f"Wrote {args.output}")
    return 0
