"""Where each command sits in the menu bar. A dash is a separator."""

from PySide6.QtWidgets import QMenu, QMenuBar

from ui.kit.commands import Commands

# A word that starts with a capital opens that submenu.
_MENUS = {
    "&File": "new open - save save_copy restore - import import_folder copy_from - "
    "Export print_map print_sheets - house_rules own_game - quit",
    "&Edit": "undo redo correct_last offers story - cut copy paste select_all - "
    "new_hero new_monster party - new_note new_pin find_note new_table - search_log new_night",
    "&Token": "target harm condition - hide lock trim turn_left turn_right door - "
    "heroes marker - duplicate send save_encounter delete",
    "&Scene": "scenes import blank_scene - pin_scene rename_scene duplicate_scene sharpen "
    "delete_scene - grid align - select measure draw pointer",
    "S&ight": "sight day dusk dark - walls edit_walls lights - senses preview watcher - "
    "fog_room fog_rectangle fog_brush fog_polygon fog_swap - reveal_all cover_all unset_all forget",
    "&Combat": "start next back exchange join leave end - spring advance reach - clock lab",
    "&Dice": "dice type_dice secret favourite pin chart - real_nobody real_heroes real_everyone",
    "&Players": "players show_scene display - blackout freeze interval - send_view Camera - "
    "handout portrait put_away - alias Health",
    "&View": "zoom_in zoom_out zoom_fit - next_pane reset_panes -",
    "&Help": "palette keys demo about",
}
_SUBMENUS = {
    "Export": "export_gm export_players export_map - export_xlsx export_csv - "
    "export_log export_whole_log",
    "Camera": "camera_shown camera_map camera_follow camera_mirror - "
    "locked true_scale figures - live_preview",
    "Health": "health_rules health_word health_bar health_numbers",
}


def build_menus(bar: QMenuBar, commands: Commands) -> dict[str, QMenu]:
    return {
        title.replace("&", ""): _filled(bar.addMenu(title), names, commands)
        for title, names in _MENUS.items()
    }


def _filled(menu: QMenu, names: str, commands: Commands) -> QMenu:
    for name in names.split():
        if name == "-":
            menu.addSeparator()
        elif name in _SUBMENUS:
            _filled(menu.addMenu(name), _SUBMENUS[name], commands)
        else:
            menu.addAction(commands[name])
    return menu
