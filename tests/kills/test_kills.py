from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.kills.killer import WORK, kill_and_check, prepare


@pytest.mark.parametrize("work", WORK)
def test_a_killed_program_leaves_a_sound_file_with_all_that_it_confirmed(work):
    # Not in tmp_path, which may be in memory, where a commit is over too soon to be cut short.
    with TemporaryDirectory() as folder:
        prepared = prepare(Path(folder, "prepared"), work)
        for seed in range(2):
            kill_and_check(prepared, Path(folder, str(seed)), work, seed)
