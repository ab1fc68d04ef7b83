"""Starts the real program, and runs a job in place of its event loop.

Until then nothing is imported that the program would not import itself, and not in another
order either: PySide slows down every import that comes after its own.
"""

import json
import os
import sys
from importlib import import_module
from types import SimpleNamespace

JOBS = {
    "gestures": "serving",
    "start": "whole_runs",
    "close": "whole_runs",
    "jpeg": "whole_runs",
    "night": "night",
}


def answer(**figures):
    print(json.dumps(figures), flush=True)


def tell_warning(_kind, _where, text):
    if not text.startswith("This plugin does not support"):  # the offscreen platform's
        print(text, file=sys.stderr)


class QtWatcher:
    """Finds no module, but puts a job in place of the event loop once the program has Qt."""

    def __init__(self, job):
        self._job = job

    def find_spec(self, name, *_):
        if self._job and name.startswith("ui.") and "PySide6.QtWidgets" in sys.modules:
            sys.modules["PySide6.QtCore"].qInstallMessageHandler(tell_warning)
            sys.modules["PySide6.QtWidgets"].QApplication.exec = self._job
            self._job = None


def main():
    order = SimpleNamespace(**json.loads(sys.argv[1]), start_profile=None)
    if order.profile and order.job == "start":
        from tests.benchmarks.compare.inside.profiler import Profiler

        order.start_profile = Profiler(order)
        order.start_profile.enable()
    from ui.cli import main as program

    def run_job(*_):
        try:
            assert program.__file__.startswith(order.tree), f"{program.__file__} is being run"
            module = import_module(f"{__package__}.{JOBS[order.job]}")
            getattr(module, order.job)(order, answer)
        except Exception as error:
            import traceback

            traceback.print_exc()
            answer(failed=f"{type(error).__name__}: {error}")
        os._exit(0)

    sys.meta_path.insert(0, QtWatcher(run_job))
    program.main([order.campaign, "--players"])


if __name__ == "__main__":
    main()
