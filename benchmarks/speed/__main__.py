"""Time each feature beside its peer, and print the table in docs/performance.md."""

from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from random import Random

from annotations.rows import read_rows
from benchmarks.speed import rows
from benchmarks.speed.bench import Bench
from benchmarks.speed.lines import HEADING


def main() -> None:
    names = [each.name for each in iter_modules(rows.__path__)]
    parser = ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="files of real posts")
    parser.add_argument("--work", type=Path, required=True, help="a folder for peers and sites")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--scale", type=float, default=1, help="0.1 is a tenth of every size")
    options = parser.parse_args()

    posts = list({row.text: row for path in options.files for row in read_rows(path)}.values())
    Random(0).shuffle(posts)
    options.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(posts, options.work.resolve(), options.scale)
    print(HEADING)
    for name in options.only:
        for line in import_module(f"{rows.__name__}.{name}").measure(bench):
            print(line, flush=True)


if __name__ == "__main__":
    main()
