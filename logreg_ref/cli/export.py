"""logreg-ref export"""

from argparse import Namespace

from ..export import export
from ..model import load
from .common import check_output, output


def run(args: Namespace) -> int:
    check_output(args.output, args.model)
    source = export(load(args.model), args.to, single=args.float, table=args.table, keep=args.keep)
    with output(args.output) as out:
        out.write(source)
    return 0
