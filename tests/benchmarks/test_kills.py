from tests.kills.killer import WORK, kill_and_check, prepare

KILLS = {"edits": 80, "imports": 60, "upgrades": 60}


def test_200_kills(tmp_path, capsys):
    for work in WORK:
        prepared = prepare(tmp_path / work, work)
        runs = [
            kill_and_check(prepared, tmp_path / f"{work}{seed}", work, seed)
            for seed in range(KILLS[work])
        ]
        confirmed, cut_short = map(sum, zip(*runs, strict=True))
        with capsys.disabled():
            print(
                f"\n{work}: {len(runs)} kills, {cut_short} inside a transaction, {confirmed} steps"
            )
