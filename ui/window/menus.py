"""Where each command sits in the menu bar. A dash is a separator."""

from PySide6.QtWidgets import QMenu, QMenuBar

from ui.kit.commands import Commands

_MENUS = {
    "&File": "new open - import - house_rules - quit",
    "&Edit": "undo redo correct_last offers story - new_hero new_monster - "
    "select_all target hide condition duplicate delete",
    "&Scene": "import blank_scene rename_scene grid sharpen delete_scene - "
    "select measure pointer - export_gm export_players",
    "S&ight": "sight day dusk dark - walls edit_walls lights - "
    "senses turn_left turn_right preview watcher - "
    "fog_room fog_rectangle fog_brush fog_polygon fog_swap - reveal_all cover_all unset_all forget",
    "&Combat": "start next back exchange join leave end - clock",
    "&Dice": "dice type_dice secret favourite pin chart - real_nobody real_heroes real_everyone",
    "&Players": "players show_scene display live_preview - blackout freeze interval - "
    "send_view camera_shown camera_map camera_follow camera_mirror locked true_scale figures - "
    "handout portrait put_away - alias health_rules health_word health_bar health_numbers",
    "&View": "zoom_in zoom_out zoom_fit - next_pane reset_panes -",
    "&Help": "palette keys demo about",
}


def build_menus(bar: QMenuBar, commands: Commands) -> dict[str, QMenu]:
    menus = {}
    for title, names in _MENUS.items():
        menus[title.lstrip("&")] = menu = bar.addMenu(title)
        for name in names.split():
            if name == "-":
                menu.addSeparator()
            else:
                menu.addAction(commands[name])
    return menus
