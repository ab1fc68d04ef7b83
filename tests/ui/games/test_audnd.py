from PySide6.QtWidgets import QLabel

from tests.helpers import at, contents, log_text, wall_up
from vtt.operations import characters, settings, sheets, tokens
from vtt.records.characters import Character
from vtt.records.scenes import Wall


def horde(table_of):
    """Five heroes in a row, each with four zombies around."""
    gm = table_of("audnd")
    campaign, scene_id = gm.campaign, gm.window.focus.scene_id
    with campaign.step("Set up"):
        settings.set_house_rule(campaign, "headshot_chance", "0")  # so that nobody loses a turn
        for place, name in enumerate(("Ann", "Bo", "Cy", "Di", "Ed")):
            hero = characters.duplicate_character(campaign, gm.id("Fireman"))
            characters.rename_character(campaign, hero.id, name)
            tokens.place_character(campaign, scene_id, hero.id, at(1 + 3 * place, 8))
            for across, down in ((-1, 0), (1, 0), (0, 1), (0, -1)):
                tokens.place_character(
                    campaign, scene_id, gm.id("Zombie"), at(1 + 3 * place + across, 8 + down)
                )
    gm.command("players roll real")
    gm.press("I")
    return gm


def test_five_heroes_against_twenty_zombies_take_at_most_forty_inputs_a_round(table_of):
    gm = horde(table_of)
    # Or a zombie's blow from behind, which adds 5%, could kill a hero outright.
    settings.set_house_rule(gm.campaign, "headshot_chance", "-5")
    grid, inputs = gm.window.stage.exchange, []

    def keys(text, *then):
        inputs.extend([*text, *then])
        gm.type(text, *then)

    for number in (1, 2):
        inputs.clear()
        keys("q")
        assert len(grid.lines) == 25
        if number == 1:
            grid.lines[0].target.setCurrentIndex(2)
            chosen = grid.lines[0].target.currentText()
        assert grid.lines[0].target.currentText() == chosen
        # The dearest round: every hero hits, may have a choice, and rolls for a headshot.
        for _ in range(5):
            keys("20", "Return")
        while grid.prompt.waiting:
            keys("" if grid.prompt.options.isVisible() else "99", "Return")
        assert len(inputs) <= 40
        assert (gm.window.initiative.heading.text(), grid.isVisible()) == (
            f"Round {number + 1}",
            False,
        )
        for name in ("Ann", "Bo", "Cy", "Di", "Ed"):  # whatever luck the zombies had
            sheets.type_value(gm.campaign, gm.id(name), "hp", "60")
    assert gm.sheet(chosen).value("hp") == 44


def test_the_dice_are_taken_in_any_order_and_the_exchange_is_one_undo_step(table_of):
    gm = horde(table_of)
    before = contents(gm.campaign)
    gm.type("qd91e92b93", "Up")
    gm.type("94c101", "Return")
    assert "cannot show 101" in gm.window.stage.exchange.problem.text()
    gm.press("Backspace", "Backspace", "Backspace")
    gm.type("95", "Return")
    if gm.window.stage.exchange.prompt.waiting:  # nearly always, some zombies have hit
        gm.press("Return")
    lines = log_text(gm.campaign).splitlines()[1:6]
    assert [line.split(" axe")[0] for line in lines] == [
        f"{n}: d100 [{d}]"
        for n, d in zip(("Ann", "Bo", "Cy", "Di", "Ed"), (94, 93, 95, 91, 92), strict=True)
    ]
    gm.press("Ctrl+Z")
    assert contents(gm.campaign) == before


def test_a_grenade_a_headshot_and_the_dead_rising(table_of):
    gm = table_of("audnd", Marksman=[(1, 1)], Grabber=[(6, 1)], Zombie=[(8, 1), (12, 1)])
    gm.press("I")
    gm.hover((6, 1))
    gm.press("T")
    gm.push("Grenade", gm.card)
    gm.settle()
    assert gm.card.victims.summary.text() == "2 caught · 0.2 kills"
    for face in (99, 10, 50, 99):
        gm.type(str(face), "Return")
    assert (gm.sheet("Grabber 1").out, gm.sheet("Zombie 1").stopped_by) == (True, "Reeling")
    gm.press("N", "N")  # the one that is down is skipped
    gm.hover((8, 1))
    gm.press("T")
    gm.type("65", "Return")
    gm.type("5", "Return")
    marksman = gm.sheet("Marksman")
    assert (
        gm.sheet("Zombie 1").out,
        marksman.value("xp"),
        marksman.items("items")[0].value("loaded"),
    ) == (True, 20, 5)

    due = gm.window.initiative.due
    gm.click(gm.window.initiative.clock)
    gm.type("15 s", "Return")
    assert due.dues == []
    gm.drag((1, 1), (4, 1))
    assert [each.title for each in due.dues] == ["Grabber 1 rises"]
    gm.click(gm.window.initiative.clock)
    gm.type("20 min", "Return")
    assert [gm.sheet(name).conditions for name in ("Grabber 1", "Zombie 1")] == [[], []]


def test_a_fallen_hero_rises_and_loses_control_on_the_clock(table_of):
    gm = table_of("audnd", Fireman=[(1, 1)])
    gm.command("players roll real")
    gm.fill(hp=0)
    for span, faces in (("10 min", (16, 1)), ("5 h", ())):
        assert gm.window.live.gm_views.look(gm.id("Fireman")).side == "party"
        gm.command("move the clock")
        gm.type(span, "Return")
        for face in faces:
            gm.type(str(face), "Return")
    assert (
        gm.sheet("Fireman").value("feral"),
        gm.window.live.gm_views.look(gm.id("Fireman")).side,
    ) == (1, "enemy")


def test_a_rolled_hero_is_led_through_level_skills_and_kit(table_of):
    gm = table_of("audnd")
    gm.push("+ Hero")
    gm.push("Go")
    gm.push("Roll level", gm.card)
    gm.type("1 1 1", "Return")
    gm.push("Go")
    for _ in range(3):
        assert (gm.card.title.text(), gm.card.objection.text()) == ("New hero learns a skill", "")
        gm.push("Apply", gm.card)
    gm.push("Go")
    gm.press("Return", "Esc")
    hero = gm.sheet("New hero")
    assert ([len(hero.items(key)) for key in ("skills", "items")], hero.problems()) == ([3, 1], [])
    assert not gm.window.sheet.guide.isVisible()


def test_diagnosis_shows_the_players_a_survivor_s_hit_points(table_of):
    gm = table_of("audnd", Zombie=[(1, 1), (2, 1)])
    players = gm.open_players()
    sheets.type_value(gm.campaign, gm.id("Zombie 1"), "zombie", "false")
    assert [piece.look.note for piece in players.picture.view.pieces] == [
        "50 hp",
        "",
    ]
    characters.delete_character(gm.campaign, gm.id("Scientist"))
    assert players.picture.view.pieces[0].look.note == ""


def test_the_grid_offers_only_what_can_be_used_and_shows_all_dice_at_a_choice(table_of):
    gm = table_of("audnd", Marksman=[(1, 1)], Zombie=[(2, 1)])
    gm.press("I", "Q")
    hero, foe = gm.window.stage.exchange.lines
    assert (hero.plan.choices, foe.plan.choices) == (
        ("knife", "punch", "grapple"),
        ("claws", "bite", "grapple"),
    )
    gm.type("1", "Down")
    gm.type("99", "Return")
    assert gm.window.stage.exchange.prompt.waiting.request.options[0] == "Strike"
    assert [each.text for each in gm.window.stage.exchange.prompt.answers] == [
        hero.die.text(),
        foe.die.text(),
    ]


def test_rolling_anyway_still_asks_a_player_for_real_dice(table_of):
    gm = table_of("audnd", Fireman=[(1, 1)], Zombie=[(9, 1)])
    gm.command("players roll real")
    gm.click((1, 1))
    gm.hover((9, 1))
    gm.press("T")
    gm.push("More", gm.card)
    gm.choose("Grenade")
    assert (gm.card.objection.text(), gm.card.prompt.waiting) == ("Fireman has no grenade.", None)
    gm.press("Return")
    assert gm.card.prompt.entry.hasFocus()


def test_shooting_a_holder_frees_the_victim_and_passing_its_corpse_wakes_it(table_of):
    gm = table_of("audnd", Fireman=[(5, 1)], Grabber=[(6, 1)], Marksman=[(1, 3)])
    for actor, target, faces in (((6, 1), (5, 1), (1, 99, 40)), ((1, 3), (6, 1), (1, 1))):
        assert gm.sheet("Fireman").value("grappled") == (actor == (1, 3))
        gm.click(actor)
        gm.hover(target)
        gm.press("T")
        for face in faces:
            gm.type(str(face), "Return")
    assert (gm.sheet("Grabber 1").out, gm.sheet("Fireman").value("grappled")) == (True, 0)
    gm.drag((5, 1), (5, 9))
    gm.command("move the clock")
    gm.type("1 min", "Return")
    assert gm.window.initiative.due.dues == []
    gm.drag((1, 3), (12, 3))
    assert [each.title for each in gm.window.initiative.due.dues] == ["Grabber 1 rises"]


def exchange(gm, hero, foe):
    gm.type(f"q{hero}", "Down")
    gm.type(str(foe))
    gm.settle()
    told = [line.chance.text() for line in gm.window.stage.exchange.lines]
    gm.press("Return")
    return told


def test_knocking_back_disengaging_drawing_and_escaping_are_asked_in_place(table_of):
    gm = table_of("audnd", Constable=[(1, 1)], Zombie=[(2, 1)])
    grid, hero = gm.window.stage.exchange, gm.id("Constable")
    sheets.type_value(gm.campaign, hero, "in_hand", "punch")
    gm.command("players roll real")
    gm.press("I")
    assert exchange(gm, 25, 99) == ["Hit", "Miss"]
    gm.push("Knock back", grid)
    gm.throw(99)
    assert gm.sheet("Zombie 1").stopped_by == "Reeling"
    for choice, field, value in (
        ("Disengage", "disengaged", 1),
        ("Draw shotgun", "in_hand", "shotgun"),
    ):
        gm.press("Ctrl+Z")
        exchange(gm, 25, 99)
        gm.push(choice, grid)
        assert gm.sheet("Constable").value(field) == value
    gm.press("Ctrl+Z")
    sheets.add_condition(gm.campaign, [hero], "Grappled")
    exchange(gm, 25, 99)
    gm.push("Escape", grid)
    assert not gm.sheet("Constable").value("grappled")


def test_the_heroes_modifier_shows_in_their_chances(table_of):
    gm = table_of("audnd", Fireman=[(1, 1)], Zombie=[(2, 1)])
    grid = gm.window.stage.exchange
    gm.press("I", "Q")
    gm.click(grid.modifier)
    gm.type("+10")
    gm.settle()
    assert [line.chance.text() for line in grid.lines] == ["50%", "35%"]


def test_drawing_reloading_and_healing_use_things_up(table_of):
    gm = table_of("audnd", Zombie=[(9, 1)], Scientist=[(2, 1)], Constable=[(1, 1)])
    sheets.type_value(gm.campaign, gm.id("Constable"), "in_hand", "punch")
    gm.from_sheet("Draw")
    gm.press("Return")
    gm.act((9, 1), 99)
    gm.from_sheet("Reload")
    gm.press("Return")
    gun, shells, _ = gm.sheet("Constable").items("items")
    assert (gun.value("loaded"), shells.value("quantity")) == (2, 5)
    gm.fill(hp=20)
    gm.click((2, 1))
    gm.act((1, 1))
    gm.press("Return")
    assert (gm.sheet("Constable").value("hp"), gm.sheet("Scientist").value("xp")) == (30, 5)


def test_a_dragged_victim_comes_along(table_of):
    gm = table_of("audnd", Fireman=[(1, 1)], Zombie=[(2, 1)])
    sheets.type_value(gm.campaign, gm.id("Fireman"), "hp", "12")
    sheets.type_value(gm.campaign, gm.id("Zombie 1"), "skills", "vigour mortis, feeding drag")
    gm.act((1, 1), action="Drag")
    gm.press("Return")
    gm.drag((2, 1), (5, 2))
    assert gm.token("Fireman").at == at(4, 2)


def test_an_established_zombie_rolls_again_each_day(table_of):
    gm = table_of("audnd", Fireman=[(1, 1)])
    gm.command("players roll real")
    sheets.type_value(gm.campaign, gm.id("Fireman"), "established", "true")
    gm.fill(hp=0)
    for span, face, feral in (("10 min", 7, 1), ("1 day", 13, 1), ("1 day", 17, 0)):
        gm.command("move the clock")
        gm.type(span, "Return")
        gm.throw(face)
        assert gm.sheet("Fireman").value("feral") == feral


def test_skills_are_a_tree_with_prices_and_a_double_click_buys_one(table_of):
    gm = table_of("audnd", Fireman=[(1, 1)])
    gm.fill(xp=100)
    gm.tab(gm.window.sheet.tabs, "Skills")
    gm.from_sheet("Learn")
    tree = gm.card.params.catalogues["skill"]
    rows = tree.rows
    assert rows["Knife Combat"].parent() is rows["Hand-to-Hand Combat"]
    assert [rows[name].text(1) for name in ("Knife Combat", "Axe Proficiency")] == ["100 XP", ""]
    assert "comes after Basic Firearms Training" in rows["Pistol Training"].toolTip(0)
    spot = tree.viewport(), tree.visualItemRect(rows["Knife Combat"]).center()
    gm.click(spot)
    gm.click(spot, times=2)
    hero = gm.sheet("Fireman")
    assert (hero.items("skills")[-1].name, hero.value("xp"), hero.value("level")) == (
        "Knife Combat",
        0,
        4,
    )


def test_beside_a_zombie_t_attacks_with_what_can_be_used_there(table_of):
    gm = table_of("audnd", Zombie=[(3, 2)])
    hero = next(h for h in gm.campaign.find(Character, role="hero") if holds_a_gun(gm, h))
    gm.drag_from_library(hero.name, at(2, 2))
    gm.hover((3, 2))
    gm.press("T")
    assert (gm.card.call.action, gm.card.objection.text()) == ("attack", "")
    gm.press("Esc")
    gm.click((3, 2))
    gm.press("I", "T")
    assert gm.card.call.actor != gm.card.call.target


def holds_a_gun(gm, hero):
    return gm.campaign.sheet(hero.id).value("in_hand") in ("pistol", "shotgun")


def test_a_row_of_the_grid_is_ruled_unwary_left_out_or_heals(table_of):
    gm = table_of(
        "audnd", Fireman=[(2, 2)], Zombie=[(3, 2)], Scientist=[(4, 2)], Constable=[(3, 3)]
    )
    sheets.type_value(gm.campaign, gm.id("Constable"), "hp", "20")
    gm.press("I", "Q")
    gm.settle()
    fireman, scientist, constable, zombie = gm.window.stage.exchange.lines
    assert zombie.target.currentText() == "Fireman"
    assert (scientist.off_guard.isChecked(), scientist.chance.text()) == (True, "30%")
    gm.click(scientist.off_guard)
    gm.click(constable.off_guard)
    gm.settle()
    assert (scientist.chance.text(), constable.chance.text()) == ("20%", "35%")

    gm.click(constable.included)
    scientist.included.setFocus()
    gm.press("Tab", "H")
    assert (scientist.choice.currentText(), scientist.target.currentText()) == ("Heal", "Constable")
    gm.click(fireman.die)
    gm.type("99", "Down")
    gm.type("99", "Return")
    assert (gm.sheet("Constable").value("hp"), gm.order) == (
        30,
        ["Fireman", "Scientist", "*Constable", "Zombie 1"],
    )


def test_a_barricade_is_built_from_the_card_and_drawn_on_the_door(table_of):
    gm = table_of("audnd", Fireman=[(3, 2)])
    door = wall_up(gm.campaign, gm.window.focus.scene, (4, 2), (4, 3), kind="door")
    sheets.type_value(gm.campaign, gm.id("Fireman"), "skills", "construction")
    gm.from_sheet("Barricade")
    gm.press("Return", "Return")
    gm.press("Esc")
    assert gm.campaign.get(Wall, door.id).barricade == 2
    gm.click((3.5, 2))
    assert "barricaded" in gm.message


def test_corpses_that_fall_due_in_a_fight_are_one_row(table_of):
    gm = table_of("audnd", Fireman=[(1, 1)], Grabber=[(2, 2), (3, 2), (3, 1)])
    for number in (1, 2, 3):
        sheets.type_value(gm.campaign, gm.id(f"Grabber {number}"), "hp", "0")
    gm.press("I", *["N"] * 5)
    due = gm.window.initiative.due
    assert "Grabber 1 rises, and 2 more alike" in [each.text() for each in due.findChildren(QLabel)]
    gm.push("Apply all")
    assert (due.isVisible(), gm.sheet("Grabber 3").out) == (False, False)
