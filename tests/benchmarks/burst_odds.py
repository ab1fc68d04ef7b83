"""Times the odds of a burst of 30 bullets, in whichever work tree it is run."""

import gc
import json
import statistics
import time

from rules.actions.attempt import Attempt
from rules.actions.odds import action_odds
from tests.benchmarks.test_odds import forget
from tests.helpers import sheet_of

if __name__ == "__main__":
    gc.freeze()  # as the program does when it has started
    times = []
    for _ in range(15):
        shooter, target = (
            sheet_of("biohazard", dexterity=13),
            sheet_of("biohazard", "B", max_hp=1000),
        )
        forget()
        begun = time.process_time()
        odds = action_odds(Attempt("shoot", shooter, target, {"level": 3, "bullets": 30}))
        times.append(1000 * (time.process_time() - begun))
    print(
        json.dumps(
            {"ms": statistics.median(times), "exact": odds.exact, "damage": odds.damage.mean}
        )
    )
