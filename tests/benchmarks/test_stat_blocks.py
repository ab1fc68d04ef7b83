"""5,000 monsters of the fifth edition: reading them, and the window afterwards."""

import gc
import time
from statistics import median

from PySide6.QtWidgets import QApplication

from tests.helpers import at
from tests.ui.conftest import shell, start, themed  # noqa: F401
from tests.vtt.stat_blocks import MIRE_DRAKE, bestiary
from ui.features.lab.library_sides import LibrarySides
from vtt.importers.stat_blocks.reading import read_pasted
from vtt.media.pictures import unwatched
from vtt.operations import scenes, sheets
from vtt.operations.rosters import store_roster
from vtt.session.opening import create_campaign, open_campaign


def test_the_window_with_a_large_bestiary(start, tmp_path, capsys):  # noqa: F811
    figures = {}

    def timed(work, *arguments):
        begun = time.process_time()
        timed.result = work(*arguments)
        return 1000 * (time.process_time() - begun)

    def shown(work, *arguments):
        return timed(lambda: (work(*arguments), gm.settle()))

    with create_campaign(tmp_path / "game.campaign", "fifth") as campaign:
        scenes.add_blank_scene(campaign)
        figures["reading"] = timed(read_pasted, bestiary(5000), campaign.game.system, unwatched)
        figures["storing"] = timed(store_roster, campaign, timed.result)
    figures["opening the campaign"] = timed(lambda: open_campaign(campaign.path).close())
    gc.collect()
    figures["opening its window"] = timed(start, campaign.path)
    gm = timed.result
    pane = gm.window.library
    assert pane.shelf.count() == 5000
    search = "challenge<=2 undead sort:hp"
    typed = [shown(pane.search.setText, search[:end]) for end in range(1, len(search) + 1)]
    assert pane.shelf.count() == sum(n % 21 <= 2 for n in range(0, 5000, 5))
    figures["a letter in Find"] = median(typed)
    figures["a letter in Find, at worst"] = max(typed)
    pane.search.clear()
    figures["dragging one onto the map"] = timed(gm.drag_from_library, "Drake 4999", at(3, 3))
    hurt = sheets.type_value, gm.campaign, gm.id("Drake 4999 1"), "hp", "-1"
    figures["a wound to it"] = median(shown(*hurt) for _ in range(9))
    QApplication.clipboard().setText(MIRE_DRAKE)
    gm.click((9, 9))
    figures["pasting one more"] = shown(gm.press, "Ctrl+V")
    assert pane.shelf.count() == 5001
    figures["the lab's picker"] = timed(LibrarySides, gm.campaign)
    figures["the palette"] = shown(gm.press, "Ctrl+K")
    figures["a letter in it"] = shown(gm.type, "d")
    gm.press("Esc")
    with capsys.disabled():
        print("".join(f"\n{name}: {taken:.0f} ms" for name, taken in figures.items()))
