"""Prints the three tables, a line as soon as it is measured. Each returns whether all was met."""

import timeit

import numpy as np
from PySide6.QtGui import QImage, QPainter

from tests.benchmarks.compare import cache, rows
from tests.benchmarks.compare.sampling import sample
from tests.benchmarks.compare.sides import Failed, Side, compiled
from tests.benchmarks.compare.sizes import USUAL

COMPARISON = "{:10}{:38}{:>9}{:>9}{:>7}{:>7}  {:7}{:>7}{:>8}{:>17}"
GROWTH = "{:28}{:>9}{:>11}{:>7}{:>7}  {}"
NIGHT = "{:>4}{:>13}{:>16}{:>12}"
MOST_NIGHTLY_GROWTH = 1.05  # from the end of the first hour, by when the caches are full


def blit():
    """Return the milliseconds that it takes to copy a screenful of pixels.

    The two images lie half a page apart. Left to the allocator they may lie 16 bytes apart, and
    some processors then copy ten times as slowly, which would flatter all that is counted in blits.
    """
    size = 1920 * 1080 * 4
    memory = np.ones(2 * size + 2048, np.uint8)
    source = QImage(memory[:size].data, 1920, 1080, QImage.Format.Format_RGB32)
    target = QImage(memory[-size:].data, 1920, 1080, QImage.Format.Format_RGB32)

    def copy():
        with QPainter(target) as painter:
            painter.drawImage(0, 0, source)

    return 1000 * float(np.median(timeit.repeat(copy, number=1, repeat=200)))


def percentile(samples, figure="ms", rank=95):
    return float(np.percentile([each[figure] for each in samples], rank))


def short(number):
    return f"{number:.1f}" if number < 100 else f"{number:.0f}"


def say(layout, *cells):
    print(layout.format(*cells, *[""] * 10).rstrip(), flush=True)


def verdict(is_met):
    return "met" if is_met else "MISSED"


def comparison(chosen, options):
    trees = [cache.PROJECT] if options.today else [cache.release_tree(), cache.PROJECT]
    trees = [compiled(each) for each in trees]
    one_blit = blit()
    print(f"Milliseconds at the 95th percentile. One blit takes {one_blit:.2f}.")
    headings = "row", "work", "release", "today", "ratio", "target", "", "blits", "median"
    say(COMPARISON, *headings, "busy: rel/today")
    met = []
    for row in chosen:
        count = options.count(row.samples)
        try:
            sides = sample(row.key, count, [(tree, row.size) for tree in trees], options)
        except Failed as failure:
            print(f"{row.key:10}WRONG  {failure}", flush=True)
            met.append(False)
            continue
        if row.key == "jpeg":
            met.append(_compare(row, "first picture of a 16,000 px JPEG", sides, "first", one_blit))
            met.append(_compare(row, "all of its tiles", sides, "ms", one_blit))
            met.append(_compare(row, "peak memory, in MB", sides, "peak", target=1))
        else:
            met.append(_compare(row, row.title, sides, "ms", one_blit))
        if "bare" in sides[-1][0]:
            met.append(_against_bare_python(row, sides))
    return all(met)


def _compare(row, title, sides, figure, one_blit=None, target=None):
    """Print one line. With today's side alone, it has no verdict."""
    target = target or row.target
    *release, today = (percentile(each, figure) for each in sides)
    blits = short(today / one_blit) if one_blit else ""
    median = short(percentile(sides[-1], figure, 50))
    busy = ""
    if figure == "ms" and "busy" in sides[-1][0]:
        pairs = [(percentile(each, "busy"), percentile(each)) for each in sides]
        if any(abs(thread - whole) > 0.1 * whole for thread, whole in pairs):
            busy = " / ".join(short(thread) for thread, _ in pairs)
    if not release:
        say(COMPARISON, row.key, title, "", short(today), "", target, "", blits, median, busy)
        return True
    ratio = release[0] / today
    judged = f"{ratio:.2f}", target, verdict(ratio >= target)
    say(COMPARISON, row.key, title, short(release[0]), short(today), *judged, blits, median, busy)
    return ratio >= target


def _against_bare_python(row, sides):
    *release, today = (percentile(each) / percentile(each, "bare") for each in sides)
    is_met = today <= rows.MOST_BARE_PYTHONS
    figures = "".join(map(short, release)), short(today), "", f"<= {rows.MOST_BARE_PYTHONS}"
    say(COMPARISON, row.key, "  in times a bare Python", *figures, verdict(is_met))
    return is_met


def growth(chosen, options):
    """`chosen` has pairs of what grows and an action."""
    tree = compiled(cache.PROJECT)
    print("Milliseconds, as medians.")
    say(GROWTH, "row", "usual", "ten times", "ratio", "limit")
    met = []
    for what, action in chosen:
        name = f"{what}:{action}"
        sizes = rows.usual_and_tenfold(what)
        if options.profile_path:
            sizes = sizes[1:]
        count = options.count(3 if action in ("start", "close") else rows.GROWTH_SAMPLES)
        try:
            sides = sample(action, count, [(tree, size) for size in sizes], options)
        except Failed as failure:
            print(f"{name:28}WRONG  {failure}", flush=True)
            met.append(False)
            continue
        *usual, large = (percentile(each, rank=50) for each in sides)
        if not usual:
            say(GROWTH, name, "", short(large))
            continue
        ratio = large / usual[0]
        met.append(ratio <= rows.MOST_GROWTH)
        judged = f"{ratio:.2f}", rows.MOST_GROWTH, verdict(met[-1])
        say(GROWTH, name, short(usual[0]), short(large), *judged)
    return all(met)


def night(options):
    say(NIGHT, "hour", "resident MB", "Python objects", "Qt objects")
    hours = []
    with cache.scratch() as folder:
        side = Side(compiled(cache.PROJECT), USUAL, cache.FOLDER / folder, options)
        side.start_afresh()
        with side.running("night", minutes=options.count(60)) as program:
            for hour in range(5):
                hours.append(program.answer())
                say(NIGHT, hour, *(f"{each:,.0f}" for each in hours[-1].values()))
    ratios = [hours[4][figure] / hours[1][figure] for figure in hours[0]]
    say(NIGHT, "4/1", *(f"{each:.3f}" for each in ratios))
    say(NIGHT, "", *(verdict(each <= MOST_NIGHTLY_GROWTH) for each in ratios))
    return max(ratios) <= MOST_NIGHTLY_GROWTH
