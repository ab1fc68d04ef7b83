"""A dropped picture shows before it is stored, and never stays over the map."""

import numpy as np

from rules.errors import Refusal
from tests.helpers import at, encode
from tests.ui.hands import pixels
from ui.features.imports.arriving_map import ArrivingMap


def test_a_picture_shows_while_it_is_stored_and_no_longer(gm, tmp_path, monkeypatch):
    (path := tmp_path / "red.png").write_bytes(encode(np.full((90, 120, 3), (200, 40, 40), "B")))
    files = gm.campaign.files
    adding = files.adding
    seen = []

    def look_and_add(key, data):
        shown = pixels(gm.canvas)
        seen.append(shown[shown.shape[0] // 2, shown.shape[1] // 2].tolist())
        if len(seen) == 1:
            raise Refusal("the disk is full")
        return adding(key, data)

    monkeypatch.setattr(files, "adding", look_and_add)
    for cell, name in ((3, 3), "Blank scene"), ((9, 6), "red"):
        gm.drop_files(path, spot=gm.point(at(*cell)))
        assert not gm.canvas.findChild(ArrivingMap).isVisible()
        assert gm.window.focus.scene.name == name
    assert seen == [[200, 40, 40]] * 2
