"""Making a match for the lab: of those on a scene, or of two sides from the library."""

from collections.abc import Mapping
from dataclasses import replace as replace_fields
from itertools import count
from typing import Any

from msgspec.structs import replace

from rules.errors import Refusal
from rules.sheets.sheet import SHARED_ID
from vtt.board.board import Presence
from vtt.campaign.campaign import Campaign
from vtt.lab.match import Fighter, Match, open_board
from vtt.records import Character, Token

_MARGIN = 12  # cells of open ground around the two lines
_OBSTACLE = Presence("neutral", out=True, can_act=False)


def scene_match(campaign: Campaign, scene_id: int) -> Match:
    """Return the match of those in a scene's fight or, if it has none, of all who are on it.

    They are as they are now, on the scene's own map, but that none is hidden. Anyone else who is
    there only stands in the way.
    """
    _need_turns(campaign)
    board = campaign.board(scene_id)
    fight = campaign.fight(scene_id)
    in_fight = set(fight.turns.members) if fight else None
    sides: dict[str, list[Fighter]] = {"party": [], "enemy": []}
    obstacles = []
    for token in board.tokens:
        character = campaign.get(Character, token.character_id)
        presence = board.presence(token)
        takes_part = in_fight is None or character.id in in_fight
        if takes_part and not presence.out and presence.side in sides:
            shown = replace(token, hidden=False)
            sides[presence.side].append(_fighter(character, character.name, shown, character.horde))
        elif presence.blocks:
            obstacles.append(token)
    presences = {token.character_id: _OBSTACLE for token in obstacles}
    return Match(
        campaign.system_text,
        campaign.settings.house_rules,
        party=tuple(sides["party"]),
        enemies=tuple(sides["enemy"]),
        board=replace_fields(board, tokens=tuple(obstacles), presences=presences),
        clock=campaign.settings.clock,
        shared=_shared_values(campaign),
    )


def library_match(
    campaign: Campaign, party: Mapping[int, int], enemies: Mapping[int, int], apart: int
) -> Match:
    """Return the match of so many of each character, in two lines that many cells apart."""
    _need_turns(campaign)
    system = campaign.game.system
    longest = max(sum(party.values()), sum(enemies.values()))
    rows = longest + 2 * _MARGIN
    board = open_board(apart + 1 + 2 * _MARGIN, rows, system.cell_length)
    ids = count(1)
    # A field that names one of the campaign's characters must not name a fighter by chance.
    known = campaign.find(Character) if system.character_fields else ()
    past_all = max((each.id for each in known), default=0)

    def line(counts: Mapping[int, int], column: int) -> tuple[Fighter, ...]:
        """Return one side, standing in a column around the middle row."""
        row = count(rows // 2 - sum(counts.values()) // 2)
        fighters = []
        for character_id, copies in counts.items():
            character = campaign.get(Character, character_id)
            for number in range(1, copies + 1):
                name = f"{character.name} {number}" if copies > 1 else character.name
                x, y = board.grid.centre((column, next(row)))
                token = Token(next(ids), board.scene.id, past_all + next(ids), x=x, y=y)
                fighters.append(_fighter(character, name, token))
        return tuple(fighters)

    return Match(
        campaign.system_text,
        campaign.settings.house_rules,
        party=line(party, _MARGIN),
        enemies=line(enemies, _MARGIN + apart),
        board=board,
        clock=campaign.settings.clock,
        shared=_shared_values(campaign),
    )


def why_no_lab(campaign: Campaign) -> str:
    """Return why the lab cannot play a campaign's game at all, or nothing if it can."""
    system = campaign.game.system
    if system.has_turns:
        return ""
    return f"The lab plays fights turn by turn, and the file of {system.name} has no [turns]."


def _need_turns(campaign: Campaign) -> None:
    if reason := why_no_lab(campaign):
        raise Refusal(reason)


def _shared_values(campaign: Campaign) -> dict[str, Any]:
    return dict(campaign.sheet(SHARED_ID).stored) if campaign.game.system.shared.fields else {}


def _fighter(character: Character, name: str, token: Token, horde: int | None = None) -> Fighter:
    return Fighter(
        name,
        hero=character.role == "hero",
        inputs=character.inputs,
        conditions=character.conditions,
        token=token,
        horde=horde,
    )
