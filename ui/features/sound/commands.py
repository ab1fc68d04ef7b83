"""The Sound menu: its commands, and the signs on the map that say why all is silent."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QRect, Qt

from ui.features.sound.table_sound import TableSound
from ui.kit import menus, theme
from ui.kit.commands import Command
from ui.kit.widgets import framed, no_mnemonic, row
from ui.workspace.context import FeatureContext
from vtt.queries.soundtrack import pad_at
from vtt.records.sounds import Sound
from vtt.records.soundtrack import PADS, Pad
from vtt.session.soundtrack import Soundtrack
from vtt.store.editing import Notice

_BOARD = menus.Menu("Board", menus.SOUND_BOARD).group(1)
_PAD_KEY = "Ctrl+"  # and its number


def pad_keys(number: int) -> str:
    return f"{_PAD_KEY}{number}"


class SoundCommands(QObject):
    """The commands that steer sound. Their keys work in every window, even in a box of text."""

    def __init__(
        self, context: FeatureContext, sound: TableSound, open_page: Callable[[str], None]
    ) -> None:
        """`open_page` brings the Sound page forward, and takes what to do there."""
        super().__init__(context.window)
        self._context = context
        self._sound = sound
        self._state: object = None  # all that the commands were last refreshed for
        commands = context.commands
        on_page = partial(Command, menu=menus.SOUND_PAGE)
        commands.add(
            on_page(
                "sound_page",
                "Sounds and music",
                partial(open_page, "search"),
                ("Ctrl+J",),
                words="page audio ambience playlist soundboard",
            ),
            on_page("add_sounds", "Add sounds…", partial(open_page, "add"), words="import music"),
            on_page("new_playlist", "New playlist", partial(open_page, "playlist"), words="music"),
            on_page(
                "sound_volumes",
                "Volumes and speakers…",
                partial(open_page, "volumes"),
                words="sound output device loudness",
            ),
        )
        for command in (*self._playing_commands(), *map(self._pad_command, range(1, PADS + 1))):
            commands.add(command)
            commands[command.id].setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
            commands[command.id].setAutoRepeat(False)
        self.muted_sign = commands.button("mute", "Muted", "option")
        self.muted_sign.setIcon(theme.icon("volume-off", theme.ACCENT).pixmap(16))
        self.paused_sign = commands.button("pause_music", "Music paused", "option")
        self._signs = framed(row(self.muted_sign, self.paused_sign))
        # Over the map: in the header, their coming and going would move its buttons and the map.
        context.overlays.add(self._signs, self._bottom_left)
        sound.changed.connect(self._follow_sound)
        context.live.changed.connect(self._follow_campaign)
        self._name_pads()
        self._show_signs()

    def _playing_commands(self) -> list[Command]:
        sound = self._sound
        soundtrack = sound.soundtrack
        focus = self._context.focus
        playing = partial(Command, menu=menus.SOUND_PLAYING)
        return [
            playing(
                "play_scene",
                "Play this scene’s sound",
                lambda: sound.do(Soundtrack.play_scene, None if self._is_here else focus.scene_id),
                ("Ctrl+Shift+J",),
                enabled=lambda: focus.scene_id is not None and not soundtrack.has_screen,
                checked=lambda: self._is_here,
                words="music ambience start stop",
            ),
            playing(
                "pause_music",
                "Pause the music",
                lambda: sound.do(Soundtrack.set_paused, not soundtrack.paused),
                ("Ctrl+Shift+P",),
                enabled=lambda: soundtrack.paused or soundtrack.music,
                checked=lambda: soundtrack.paused,
                words="resume sound",
            ),
            playing(
                "next_track",
                "Next track",
                partial(sound.do, Soundtrack.skip),
                ("Ctrl+.",),
                "skip-next",
                enabled=lambda: soundtrack.music,
                words="music skip sound",
            ),
            playing(
                "scene_music",
                "Back to the scene’s music",
                partial(sound.do, Soundtrack.play_now, None),
                icon="stop",
                enabled=lambda: soundtrack.music and soundtrack.music.reason == "request",
                words="stop sound",
            ),
            Command(
                "stop_one_shots",
                "Stop the one-shots",
                sound.stop_one_shots,
                words="sound effects board",
                menu=menus.SOUND_BOARD,
            ),
            Command(
                "mute",
                "Mute all sound",
                lambda: sound.set_muted(not sound.muted),
                ("Ctrl+0",),
                checked=lambda: sound.muted,
                words="silence unmute music",
                menu=menus.SOUND_MUTE,
            ),
        ]

    def _pad_command(self, number: int) -> Command:
        return Command(
            f"pad_{number}",
            f"Pad {number}",
            partial(self._sound.play_pad, number),
            (pad_keys(number),),
            enabled=partial(pad_at, self._context.live.campaign, number),
            words="sound effect board",
            menu=_BOARD,
        )

    @property
    def _is_here(self) -> bool:
        """Whether the scene in view is the one that is heard."""
        return self._sound.soundtrack.hears(self._context.focus.scene_id)

    def _follow_campaign(self, notice: Notice) -> None:
        if notice.touches(Pad, Sound):
            self._name_pads()

    def _name_pads(self) -> None:
        campaign = self._context.live.campaign
        for number in range(1, PADS + 1):
            pad = pad_at(campaign, number)
            name = f": {campaign.get(Sound, pad.sound_id).name}" if pad else ""
            self._context.commands[f"pad_{number}"].setText(no_mnemonic(f"Pad {number}{name}"))

    def _follow_sound(self) -> None:
        soundtrack = self._sound.soundtrack
        music = soundtrack.music
        state = (
            music and music.reason,
            soundtrack.paused,
            soundtrack.has_screen,
            soundtrack.is_held,
            soundtrack.scene_id,
            self._sound.muted,
        )
        if state != self._state:
            self._state = state
            self._context.commands.refresh()
            self._show_signs()

    def _show_signs(self) -> None:
        self.muted_sign.setVisible(self._sound.muted)
        self.paused_sign.setVisible(self._sound.soundtrack.paused and not self._sound.muted)
        self._signs.setVisible(self._sound.muted or self._sound.soundtrack.paused)

    def _bottom_left(self, box: QRect, room: QRect) -> QRect:
        box.setSize(self._signs.sizeHint())
        box.moveBottomLeft(room.bottomLeft())
        return box
