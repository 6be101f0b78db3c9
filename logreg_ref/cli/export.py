"""logreg-ref export"""

import sys
from argparse import Namespace

from ..export import export
from ..export.c import notes_on
from ..model import load
from .common import check_output, output


def run(args: Namespace) -> int:
    check_output(args.output, args.model)
    model = load(args.model)
    options = {"single": args.float, "table": args.table, "keep": args.keep, "name": args.name}
    source = export(model, args.to, **options)
    for note in notes_on(model) if args.float else []:
        print(f"logreg-ref: {note}", file=sys.stderr)
    with output(args.output) as out:
        out.write(source)
    return 0
