SMALLEST_SCREEN = 540  # pixels high
ABOVE_MENUS = 45  # the title bar and the menu bar


def test_the_players_menu_fits_a_small_screen_and_has_share_near_its_top(gm):
    menu = gm.window.menus["Players"]
    assert menu.sizeHint().height() <= SMALLEST_SCREEN - ABOVE_MENUS
    assert gm.window.commands["share"] in menu.actions()[:5]
