"""Load a real site while breaking it, then check that nothing it acknowledged was lost."""

import sys
from argparse import ArgumentParser
from multiprocessing import get_context

from benchmarks.faults.run import Plan, run
from benchmarks.faults.setups import SETUPS


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SETUPS, default=SETUPS)
    parser.add_argument("--posts", type=int, default=20_000)
    parser.add_argument("--moderators", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=240, help="for sending and for faults")
    parser.add_argument("--patience", type=float, default=240, help="seconds for catching up")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", action="store_true", help="the site's log, even if it passes")
    options = vars(parser.parse_args())

    has_failed = False
    for name in options.pop("only"):
        # Django's settings, and so its database, are set once in a process.
        process = get_context("spawn").Process(target=run, args=(name, Plan(**options)))
        process.start()
        process.join()
        has_failed |= process.exitcode != 0
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
