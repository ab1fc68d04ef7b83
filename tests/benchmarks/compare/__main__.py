"""Times today's program beside the first release, or against itself at ten times the size."""

import argparse
import os
import pstats
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.compare import cache, rows, tables


@dataclass(frozen=True)
class Options:
    today: bool
    cpu: bool
    samples: int | None
    quick: bool
    profile_path: str | None

    def count(self, usual):
        """Return how many samples to take of a row that usually has so many."""
        return self.samples or (min(usual, max(2, usual // 4)) if self.quick else usual)


def parser():
    growing = "\n".join(f"  {what}: {' '.join(each)}" for what, each in rows.GROWING.items())
    made = argparse.ArgumentParser(
        prog="python -m tests.benchmarks.compare",
        description=__doc__,
        epilog=f"rows:\n  {' '.join(row.key for row in rows.COMPARED)}\n\n"
        f"rows of --growth, as in `scenes` or `scenes:switch`; any action may follow the colon:\n"
        f"{growing}\n\nWhat is slow to make is kept in {cache.FOLDER}.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    made.add_argument("rows", nargs="*", metavar="ROW", help="only these rows")
    table = made.add_mutually_exclusive_group()
    table.add_argument("--growth", action="store_true", help="the usual size against ten times it")
    table.add_argument("--night", action="store_true", help="memory over four hours of play")
    made.add_argument("--today", action="store_true", help="leave out the release")
    made.add_argument("--cpu", action="store_true", help="processor time, for a loaded machine")
    made.add_argument("--quick", action="store_true", help="a quarter of the samples")
    made.add_argument("--samples", type=int, metavar="N", help="so many samples of each row")
    made.add_argument("--profile", metavar="ROW", help="print today's profile of the timed part")
    return made


def compared_rows(names):
    by_key = {row.key: row for row in rows.COMPARED}
    return [by_key[name] for name in names or by_key]


def growth_rows(names):
    chosen = []
    for name in names or rows.GROWING:
        what, _, action = name.partition(":")
        usual = rows.GROWING[what]
        chosen += [(what, each) for each in ([action] if action else usual)]
    return chosen


def print_profile(path):
    stats = pstats.Stats(path).strip_dirs()
    stats.sort_stats("cumulative").print_stats(60)
    stats.sort_stats("tottime").print_stats(20)
    print(f"The whole profile, summed over the samples, is in {path}")


def main():
    given = parser().parse_intermixed_args()
    names = [given.profile] if given.profile else given.rows
    profile_path = str(cache.FOLDER / f"{os.getpid()}.prof") if given.profile else None
    today = given.today or bool(given.profile)
    options = Options(today, given.cpu, given.samples, given.quick, profile_path)
    is_growth = given.growth or any(":" in name for name in names)
    try:
        chosen = growth_rows(names) if is_growth else compared_rows(names)
    except KeyError as unknown:
        parser().error(f"there is no row {unknown}; --help lists them")
    begun = time.monotonic()
    if given.night:
        is_met = tables.night(options)
    else:
        is_met = (tables.growth if is_growth else tables.comparison)(chosen, options)
    print(f"That took {time.monotonic() - begun:.0f} s.")
    if profile_path and Path(profile_path).exists():
        print_profile(profile_path)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
