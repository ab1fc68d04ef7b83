from tests.ui.games.fifth_table import fight_of

SMALLEST_SCREEN = 540  # pixels high
ABOVE_MENUS = 45  # the title bar and the menu bar


def test_every_menu_fits_a_small_screen(start, tmp_path):
    gm = fight_of(start, tmp_path, ("Fighter", (6, 5)))  # whose game adds the most commands
    heights = {title: menu.sizeHint().height() for title, menu in gm.window.menus.items()}
    room = SMALLEST_SCREEN - ABOVE_MENUS
    assert {title: height for title, height in heights.items() if height > room} == {}


def test_share_is_near_the_top_of_the_players_menu(gm):
    assert gm.window.commands["share"] in gm.window.menus["Players"].actions()[:5]
