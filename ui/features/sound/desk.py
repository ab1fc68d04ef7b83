"""What the parts of the Sound page share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSlider

from ui.features.sound.drops import Arrivals, Take
from ui.features.sound.table_sound import TableSound
from ui.kit import theme
from ui.kit.commands import Commands
from ui.kit.widgets import no_mnemonic
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.campaign.campaign import Campaign
from vtt.drawables.sounds import VoiceKind
from vtt.operations.soundtrack import SoundUse, set_volume
from vtt.queries.soundtrack import Playable, kind_of, search_sounds
from vtt.records.soundtrack import Playlist
from vtt.session.soundtrack import Soundtrack

KIND_NAMES: dict[VoiceKind, str] = {"music": "Music", "ambience": "Ambience", "effect": "Effects"}
KIND_ICONS: dict[VoiceKind, str] = {"music": "music-note", "ambience": "waves", "effect": "flash"}

_MOST_CHOICES = 20  # in a menu
_STEPS = 100  # of a slider


def icon_name(record: Playable) -> str:
    return "playlist-music" if isinstance(record, Playlist) else KIND_ICONS[record.kind]


@dataclass(frozen=True)
class Desk:
    """The campaign, the scene in view, the speakers and the way in for files."""

    live: LiveCampaign
    focus: Focus
    commands: Commands
    sound: TableSound
    arrivals: Arrivals

    @property
    def campaign(self) -> Campaign:
        return self.live.campaign

    @property
    def soundtrack(self) -> Soundtrack:
        return self.sound.soundtrack

    def list_choices(self, menu: QMenu, kind: VoiceKind, take: Take) -> None:
        """Add the library's sounds of a kind to a menu, and an entry that asks for a file."""
        fitting = [each for each in search_sounds(self.campaign, "") if kind_of(each) == kind]
        for each in fitting[:_MOST_CHOICES]:
            icon = theme.icon(icon_name(each))
            menu.addAction(icon, no_mnemonic(each.name), partial(take, [each.id]))
        if more := len(fitting[_MOST_CHOICES:]):
            menu.addAction(f"{more:,} more, to drag from the list").setEnabled(False)
        menu.addSeparator()
        menu.addAction("From a file…", partial(self.arrivals.ask_for_files, take))


class VolumeSlider(QSlider):
    """A slider from 0 to 1. `moved` is told of each place in a drag, and `chosen` of the last."""

    def __init__(
        self, name: str, moved: Callable[[float], object], chosen: Callable[[float], object]
    ) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setRange(0, _STEPS)
        self.setSingleStep(5)
        self.setTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.sliderMoved.connect(lambda place: moved(place / _STEPS))
        self.valueChanged.connect(lambda place: chosen(place / _STEPS))

    def display(self, volume: float) -> None:
        """Show a stored volume, but never under the GM's hand."""
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(round(volume * _STEPS))
            self.blockSignals(False)


def slider_for(desk: Desk, use: Callable[[], SoundUse | None]) -> VolumeSlider:
    """Return a slider for a use of a sound. A drag is heard at once, and is one undo step."""

    def moved(volume: float) -> None:
        if record := use():
            desk.sound.do(Soundtrack.try_volume, {record.id: volume})

    def chosen(volume: float) -> None:
        if record := use():
            desk.live.do(set_volume, record, volume)
        desk.sound.do(Soundtrack.try_volume, {})

    slider = VolumeSlider("Volume", moved, chosen)
    slider.sliderReleased.connect(lambda: chosen(slider.sliderPosition() / _STEPS))
    return slider
