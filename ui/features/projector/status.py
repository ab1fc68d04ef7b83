"""Words for the GM on what the players see."""

from ui.features.projector.control import Projector
from vtt.text.key_names import native_keys


def status_of(projector: Projector) -> str:
    """Return a few words on what the players see, or none if nobody watches.

    What their devices show is always told, whatever has become of their window.
    """
    displays = projector.displays
    trouble = ""
    if displays.unplugged:
        trouble = "unplugged"
    elif displays.window and displays.pattern:
        trouble = "test pattern"
    if projector.picture is None:
        words = trouble or ("frozen" if projector.presenter.frozen else "")
        return f"Players: {words}" if words else ""
    if not trouble:
        return f"Players: {_noting_a_freeze(projector, _subject(projector))}"
    if projector.outlets.devices_watch:
        shown = _noting_a_freeze(projector, _subject(projector))
        return f"Players: {shown} on devices · {trouble}"
    return f"Players: {_noting_a_freeze(projector, trouble)}"


def still_on_devices(projector: Projector) -> str:
    """Return a sentence on what the players' devices show, or none if they show nothing."""
    if not projector.outlets.devices_watch or projector.presenter.blackout:
        return ""
    subject = "the interval screen" if projector.presenter.interval else _subject(projector)
    return f"The players’ devices still show {subject}."


def how_to_lift_blackout(projector: Projector) -> str:
    behind = f"B lifts the blackout from {projector.scene.name}. " if projector.scene else ""
    return f"{behind}{native_keys('Shift+F5')} shows the scene that you have in view."


def _subject(projector: Projector) -> str:
    if projector.presenter.invitation:
        return "the QR code"
    if projector.presenter.blackout:
        return "blackout"
    if projector.presenter.interval:
        return "interval"
    if projector.picture and projector.picture.view.exhibit:
        return "a handout"
    return projector.scene.name if projector.scene else "nothing"


def _noting_a_freeze(projector: Projector, shown: str) -> str:
    presenter = projector.presenter
    return f"{shown}, frozen" if presenter.frozen and not presenter.blackout else shown
