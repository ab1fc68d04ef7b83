"""Commands that write files for other programs, and for the printer."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from rules.errors import Refusal
from rules.numbers import plural
from ui.canvas.gm_canvas import GmCanvas
from ui.kit import menus
from ui.kit.commands import Command, Commands
from ui.kit.files import ask_where_to_save
from ui.kit.forms import combo, form_of
from ui.kit.popup import Popup
from ui.kit.progress import Job
from ui.kit.pump import Pump
from ui.render.png import export_png
from ui.state.focus import Focus
from ui.state.live_campaign import LiveCampaign
from vtt.queries.characters import library
from vtt.records.characters import Character
from vtt.records.scenes import Scene
from vtt.secrecy.visibility import known_heroes
from vtt.views.printed import version_of

_LARGEST_PICTURE = 4096  # no larger than a viewer opens, and than the GM would wait for
_EXPORT = menus.Menu("Export", inside=menus.FILE_EXPORT.at(1))
_EXPORT_SCENE = _EXPORT.group(1)
_EXPORT_ROSTER = _EXPORT.group(2)
_EXPORT_LOG = _EXPORT.group(3)
_PAPERS = {"a4": "A4", "letter": "Letter"}
_VERSIONS = {
    "bare": "Players’: every room",
    "seen": "Players’: what they see now",
    "gm": "Yours, with tokens and pins",
}


class Exporter(QObject):
    """The commands that export a scene, the roster or the log, and that print to PDF."""

    def __init__(
        self, live: LiveCampaign, focus: Focus, canvas: GmCanvas, commands: Commands
    ) -> None:
        super().__init__(canvas)
        self._live = live
        self._focus = focus
        self._canvas = canvas
        self._pump = Pump(self)
        on_scene = partial(Command, enabled=lambda: focus.scene)
        commands.add(
            on_scene(
                "export_gm",
                "Export the scene as a picture…",
                partial(self._export_picture, False),
                menu=_EXPORT_SCENE,
            ),
            on_scene(
                "export_players",
                "Export what the players see…",
                partial(self._export_picture, True),
                menu=_EXPORT_SCENE,
            ),
            on_scene(
                "export_map",
                "Export the scene as Universal VTT…",
                partial(self._export_universal, False),
                menu=_EXPORT_SCENE,
            ),
            on_scene(
                "export_whole_map",
                "Export the scene as Universal VTT with its secrets…",
                partial(self._export_universal, True),
                menu=_EXPORT_SCENE,
            ),
            Command(
                "export_xlsx",
                "Export the roster as XLSX…",
                partial(self._export_roster, "xlsx"),
                menu=_EXPORT_ROSTER,
            ),
            Command(
                "export_csv",
                "Export the roster as CSV…",
                partial(self._export_roster, "csv"),
                menu=_EXPORT_ROSTER,
            ),
            Command(
                "export_log",
                "Export the players’ log…",
                partial(self._export_log, False),
                menu=_EXPORT_LOG,
            ),
            Command(
                "export_whole_log",
                "Export the log with its secrets…",
                partial(self._export_log, True),
                menu=_EXPORT_LOG,
            ),
            on_scene(
                "print_map", "Print the map to PDF…", self._ask_to_print_map, menu=menus.FILE_EXPORT
            ),
            Command(
                "print_sheets",
                "Print sheets to PDF…",
                self._ask_to_print_sheets,
                enabled=lambda: live.campaign.find(Character),
                menu=menus.FILE_EXPORT,
            ),
        )

    @property
    def _scene(self) -> Scene:
        return self._live.campaign.get(Scene, self._focus.scene_id or 0)

    def _save(
        self, name: str, ending: str, write: Callable[[Path], object], remarks: Sequence[str] = ()
    ) -> None:
        """Ask where a file goes, write it, and say how that went, with any remarks."""
        if path := ask_where_to_save(self._canvas, name, ending):
            try:
                write(path)
            except Refusal as refusal:
                self._live.refuse(refusal)
            else:
                self._live.said.emit("\n".join([f"Wrote {path}", *remarks]))

    def _export_picture(self, for_players: bool) -> None:
        scene = self._scene
        live = self._live
        view = live.players_views.view(scene.id) if for_players else live.gm_views.whole(scene)
        cell = scene.grid.cell * min(1, _LARGEST_PICTURE / max(scene.width, scene.height))
        write = partial(export_png, view, self._canvas.backdrop.art, cell=cell)
        self._save(self._file_name(for_players), "png", write)

    def _file_name(self, for_players: bool) -> str:
        """Return the name to offer for a map. A scene's own can give it away."""
        return f"{self._live.campaign.settings.name} map" if for_players else self._scene.name

    def _export_universal(self, secrets: bool) -> None:
        from vtt.exporters.universal import export_universal

        scene = self._scene
        remarks: list[str] = []

        def write(path: Path) -> None:
            remarks.extend(export_universal(self._live.campaign, scene, path, secrets))

        self._save(scene.name, "dd2vtt", write, remarks)

    def _export_roster(self, ending: str) -> None:
        from vtt.exporters import files

        campaign = self._live.campaign
        self._save(campaign.settings.name, ending, partial(files.export_roster, campaign))

    def _export_log(self, secrets: bool) -> None:
        from vtt.exporters import files

        campaign = self._live.campaign
        self._save(
            campaign.settings.name, "md", partial(files.export_log, campaign, secrets=secrets)
        )

    def _ask_what_and_paper(
        self, title: str, label: str, choices: dict[str, str], then: Callable[[str, str], object]
    ) -> None:
        from ui.features.exports.paper import usual_paper

        what = combo(label, choices)
        paper = combo("Paper", _PAPERS, usual_paper())

        def accept() -> None:
            chosen = what.currentData(), paper.currentData()
            QTimer.singleShot(0, self, partial(then, *chosen))  # once the popup has closed

        Popup(self._canvas, title, form_of(what, paper), "Save…", accept).open(what)

    def _ask_to_print_map(self) -> None:
        self._ask_what_and_paper(
            "Print the map at one inch a cell", "Version", _VERSIONS, self._print_map
        )

    def _print_map(self, version: str, paper: str) -> None:
        """Ask for a file, and print the scene to it a page at a time while play goes on."""
        from ui.features.exports.print_map import print_map

        scene = self._scene
        live = self._live
        name = self._file_name(for_players=version != "gm")
        if (path := ask_where_to_save(self._canvas, name, "pdf")) is None:
            return
        view, title, pins = version_of(live.campaign, scene, version)
        job = Job(f"Printing {scene.name}")

        def pages() -> Iterator[None]:
            """Print a page at each step, until all are done or the job is cancelled."""
            count = 0
            try:
                for share in print_map(view, self._canvas.backdrop.art, path, paper, title, pins):
                    job.share = share
                    count += 1
                    yield
                    if job.over:
                        return
            finally:
                job.over = True
            message = f"Wrote {path}, {plural(count, 'page')}. Print it at 100%."
            if scene.grid.kind == "none":
                message += " It has no grid, so its scale is a guess."
            live.said.emit(message)

        self._pump.run(pages(), live.refuse)
        live.started.emit(job)

    def _ask_to_print_sheets(self) -> None:
        from ui.features.exports.print_sheets import print_sheets, printed_name

        campaign = self._live.campaign
        everyone = library(campaign)
        shown = campaign.maybe(Character, self._focus.character_id)
        groups = {
            "The party": known_heroes(campaign),
            "The open sheet": [shown] if shown else [],
            "The whole library": everyone,
        }

        def write(group: str, paper: str) -> None:
            name = campaign.settings.name
            if len(groups[group]) == 1:
                name = printed_name(campaign, groups[group][0])
            self._save(name, "pdf", partial(print_sheets, campaign, groups[group], paper=paper))

        if choices := {label: label for label, group in groups.items() if group}:
            self._ask_what_and_paper("Print character sheets", "Whose", choices, write)
