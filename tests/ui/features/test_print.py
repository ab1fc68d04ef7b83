"""Pages are measured as another program renders them."""

from contextlib import closing

import numpy as np
import pypdfium2
import pytest
from msgspec.structs import replace

from tests.helpers import at, encode, picture, put, reveal, wall_up
from ui.cli.main import main
from vtt.geometry.grid import Grid
from vtt.importers.draft import Draft
from vtt.media.pictures import read_picture
from vtt.operations import characters, scenes
from vtt.session.opening import create_campaign

AWKWARD = '<b>&"; DROP'


def printed(campaign, *flags):
    path = campaign.path.with_name("out.pdf")
    assert main(["export", str(campaign.path), str(path), *flags]) == 0
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return [
            (
                np.array(page.render(100 / 72, rev_byteorder=True).to_numpy()),
                page.get_textpage().get_text_range(),
            )
            for page in pdf
        ]


@pytest.mark.parametrize(("paper", "size"), [("a4", (827, 1169)), ("letter", (850, 1100))])
def test_a_cell_is_an_inch_and_pages_overlap_by_a_quarter(themed, campaign, paper, size):
    across = np.arange(14 * 70)
    art = np.dstack(
        [np.tile(part, (9 * 70, 1)) for part in (across // 70 % 2 * 200, across // 5, 0 * across)]
    )
    picture = read_picture(encode(art.astype(np.uint8)))
    scenes.add_scene(campaign, Draft(AWKWARD, 980, 630, Grid(70, drawn=False), picture))
    (first, words), (second, _) = printed(campaign, "--paper", paper)
    assert first.shape[1::-1] == pytest.approx(size, abs=1.5) and AWKWARD in words
    lines = []
    for page in (first, second):
        line = page[400][page[400, :, 2] < 100].astype(int)
        assert np.diff(np.flatnonzero(np.diff(line[2:-2, 0] > 100))) == pytest.approx(100, abs=1)
        lines.append(line)
    assert len(lines[0]) + len(lines[1]) == pytest.approx(1425, abs=3)
    # The marks of both pages point at one place of the map, which green tells.
    marks = [np.flatnonzero(page[44, :, 0] < 200).mean() for page in (first, second)]
    greens = [int(page[400, round(x), 1]) for page, x in zip((first, second), marks, strict=True)]
    assert greens[0] == pytest.approx(greens[1], abs=1)


@pytest.mark.parametrize("version", ["--players", "--bare"])
def test_the_players_print_is_the_same_with_and_without_secrets(themed, campaign, version):
    scene = scenes.add_scene(campaign, Draft("Ambush", 600, 600, Grid(100)))
    reveal(campaign, scene, (0, 0), (300, 600))
    wall_up(campaign, scene, (2, 0), (2, 6))
    ((before, words),), ((gms, _),) = printed(campaign, version), printed(campaign)
    wall_up(campaign, scene, (2, 2), (2, 3), kind="secret_door")
    put(campaign, scene, "Ghoul", at(5, 5), "monster")
    assert (printed(campaign, version)[0][0] == before).all() and "Ambush" not in words
    assert (printed(campaign)[0][0] != gms).any()


@pytest.mark.parametrize("game", ["ava", "biohazard", "outbreak", "audnd", "abde"])
def test_each_hero_s_sheet_starts_a_page(themed, tmp_path, game):
    with create_campaign(tmp_path / "c", game) as campaign:
        ready = [each for each in campaign.game.system.ready_made if each.role == "hero"][:1]
        heroes = [
            *characters.add_ready_made(campaign, ready),
            characters.add_character(campaign, "hero", AWKWARD),
        ]
        pages = [words for _, words in printed(campaign, "--sheets")]
        for hero in heroes:
            (words,) = [each for each in pages if each.startswith(hero.name)]
            assert str(campaign.sheet(hero.id).value("max_hp")) in words


def test_a_sheet_s_name_and_subtitle_stand_clear_of_its_portrait(themed, campaign):
    for name in ("Aria", "Bram"):
        hero = characters.add_character(campaign, "hero", name)
        face = campaign.files.add(picture(64, 64, (255, 0, 0)))
        with campaign.step("Portrait") as edit:
            edit.put(replace(hero, picture=face))
    pages = printed(campaign, "--sheets")
    assert [words.split()[0] for _, words in pages] == ["Aria", "Bram"]
    for page, _ in pages:
        rows, columns = np.nonzero((page[..., 0] > 200) & (page[..., 1] < 60))
        is_ink = page[..., 0] < 200
        below, right = rows.max() + 2, columns.max() + 2
        assert not is_ink[: below + 6, : right + 8].any()
        line_tops = np.diff(is_ink[:below, right:].any(axis=1).astype(int)) == 1
        assert line_tops.sum() == 2
