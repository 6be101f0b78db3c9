"""logreg-ref evaluate"""

import json
from argparse import Namespace

from ..data.files.training import Known, read_dataset
from ..model import Model, load
from ..statistics.quality import check_threshold, judge
from .common import progress_line, reading, say_dropped, say_unseen


def run(args: Namespace) -> int:
    model = load(args.model)
    check_threshold(args.threshold)
    with progress_line() as progress:
        known = Known(model.schema, len(model.w), model.expected_labels, by_order=True)
        data = read_dataset(args.data, reading(args, progress), known)
        quality = judge(Model(model.w, model.b).logit(data.X), data, args.threshold)
    say_dropped(data.dropped)
    say_unseen(data.unseen)
    counts = {"dropped": data.dropped, "unseen": data.unseen}
    print(json.dumps(quality.fields() | counts, indent=1) if args.json else quality)
    return 0
