"""logreg-ref explain"""

import os
from argparse import Namespace

from ..data.files.training import read_dataset
from ..explain import page_for
from ..explain.lesson import make_lesson
from .common import check_output, progress_line, reading, say_dropped


def run(args: Namespace) -> int:
    check_output(args.output, args.data)
    with progress_line() as progress:
        data = read_dataset(args.data, reading(args, progress))
        progress("running the solvers")
        lesson = make_lesson(data, args.lam, None, args.penalize_intercept)
        page = page_for(lesson, os.path.basename(args.data))
    page.save(args.output)
    say_dropped(data.dropped)
    print(f"Wrote {args.output}")
    return 0
