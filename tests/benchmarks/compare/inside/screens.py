"""What is really on the screens, and whether it is right."""

import shutil

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage

LINGER = 0.4  # seconds
VISIBLY = 6  # levels of 255; drawing in parts may round a pixel the other way
STRAY = 0.0005  # the share of pixels that may differ all the same


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)


def on_screen(widget):
    """Return a widget's pixels as they were last painted. `grab` would paint them anew."""
    window = widget.window()
    corner = widget.mapTo(window, QPoint())
    whole = pixels(window.backingStore().paintDevice().copy())
    return whole[corner.y() :, corner.x() :][: widget.height(), : widget.width()]


def both(parts):
    return {"GM's": on_screen(parts.canvas.viewport()), "players'": on_screen(parts.players)}


def share_changed(before, after):
    if before.shape != after.shape:
        return 1
    differs = np.maximum(before, after) - np.minimum(before, after) > VISIBLY
    return float((differs[..., 0] | differs[..., 1] | differs[..., 2]).mean())


def check_finished(parts, stopwatch):
    """Check that neither screen changes any more, even when it is drawn from nothing."""
    finished = both(parts)
    stopwatch.time(linger=LINGER)
    _check_same(finished, both(parts), "went on changing")
    stopwatch.time(parts.draw_afresh)
    _check_same(finished, both(parts), "differs from one drawn afresh")


def _check_same(before, after, fault):
    for name, picture in before.items():
        share = share_changed(picture, after[name])
        assert share <= STRAY, f"the {name} picture {fault}, in {share:.2%} of its pixels"


def check_against_disk(parts, is_shown):
    """Check the tokens and fog of both windows against a copy of the file, opened anew."""
    copy = parts.campaign.path.with_stem("Copy")
    shutil.copy(parts.campaign.path, copy)
    with parts.open_campaign(copy) as saved:
        scene = parts.focus.scene
        tokens = saved.tokens(scene.id)
        assert tokens == parts.focus.tokens, "the tokens on the disk are not those in play"
        for token in tokens:
            assert parts.place_shown(token.id) == token.at, "the GM has a token in the wrong place"
        fog, view = parts.shown()
        true_fog, true_view = parts.views_of(saved, scene)
        assert _is_same_fog(fog, true_fog), "the GM's fog is out of date"
        if is_shown:  # to the players
            assert view.ground == true_view.ground, "the players have another map"
            assert _is_same_fog(view.cover, true_view.cover), "the players' fog is out of date"
            assert _places(view) == _places(true_view), "the players' tokens are out of date"


def _places(view):
    return {piece.id: piece.at for piece in view.pieces}


def _is_same_fog(one, other):
    def level(fog, tile):
        return fog.patches[tile].level if tile in fog.patches else 0

    tiles = {*one.patches, *other.patches}
    return all(np.all(level(one, tile) == level(other, tile)) for tile in tiles)
