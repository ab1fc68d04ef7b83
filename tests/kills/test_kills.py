import pytest

from tests.kills.killer import WORK, kill_and_check, prepare


@pytest.mark.parametrize("work", WORK)
def test_a_killed_program_leaves_a_sound_file_with_all_that_it_confirmed(tmp_path, work):
    prepared = prepare(tmp_path / "prepared", work)
    for seed in range(2):
        kill_and_check(prepared, tmp_path / str(seed), work, seed)
