"""Takes a row's samples from each side in turn, so that a change in load falls on all of them."""

import resource
import subprocess
import time
from contextlib import ExitStack

from tests.benchmarks.compare import cache
from tests.benchmarks.compare.sides import Failed, Side

COMMANDS = {"roll": ("roll", "d20"), "help": ("--help",)}
WARM_UPS = 2  # the first is checked against the disk, which empties caches; the second fills them


def sample(key, count, trees_and_sizes, options):
    """Return a list of samples for each tree and size. A sample is a dictionary of figures."""
    with ExitStack() as stack:
        sides = []
        for tree, size in trees_and_sizes:
            folder = cache.FOLDER / stack.enter_context(cache.scratch())
            sides.append(Side(tree, size, folder, options))
            sides[-1].start_afresh()
        if key in COMMANDS:
            return _in_turn(sides, count, 1, lambda side, _: _command(side, COMMANDS[key]))
        if key in ("start", "close"):  # the warm-up migrates the campaign
            return _in_turn(sides, count, 1, lambda side, _: _whole_run(side, key))
        if key == "jpeg":
            return _in_turn(sides, count, 0, lambda side, _: _import_jpeg(side))
        programs = [stack.enter_context(side.running("gestures", row=key)) for side in sides]
        for program in programs:
            program.answer()  # it is ready, and at rest
        last = WARM_UPS + count - 1

        def gesture(program, number):
            return program.ask(number=number, checked=number in (0, last), warm=number >= WARM_UPS)

        return _in_turn(programs, count, WARM_UPS, gesture)


def _in_turn(sides, count, warm_ups, take):
    samples = {side: [] for side in sides}
    for number in range(warm_ups + count):
        for side in reversed(sides) if number % 2 else sides:
            samples[side].append(take(side, number))
    return [each[warm_ups:] for each in samples.values()]


def _whole_run(side, job, **more):
    with side.running(job, **more) as program:
        return program.answer()


def _import_jpeg(side):
    side.start_afresh(with_tiles=False)
    return _whole_run(side, "jpeg", picture=str(cache.picture(16_000)))


def _command(side, words):
    """Time a command, and a Python that does nothing."""
    profile = side.options.profile_path
    profiler = ("-m", "cProfile", "-o", profile) if profile else ()
    took, printed = _python(side, *profiler, "-m", "ui", *words)
    if words[-1].strip("-") not in printed:
        raise Failed(f"vtt {' '.join(words)} printed {printed!r}")
    return {"ms": took, "bare": _python(side, "-c", "pass")[0]}


def _python(side, *words):
    clock = _children_time if side.options.cpu else time.perf_counter
    begun = clock()
    process = side.python(*words, stdout=subprocess.PIPE)
    printed = process.communicate()[0]
    took = 1000 * (clock() - begun)
    if process.returncode:
        raise Failed(f"{' '.join(words)} ended with status {process.returncode}")
    return took, printed


def _children_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
