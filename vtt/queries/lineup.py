"""Making a match for the lab: of those on a scene, or of two sides from the library."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace as replace_fields
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from rules.actions.flow import flow_of
from rules.errors import Refusal
from rules.loading.system_files import read_system
from rules.numbers import listed, plural
from rules.schema.steps import SpawnStep
from rules.sheets.paper import is_on_paper
from rules.sheets.sheet import SHARED_ID
from vtt.board.board import Presence
from vtt.board.encounter import Absence, absent_from_next_fight, walled_off, with_ways_opened
from vtt.campaign.campaign import Campaign
from vtt.lab.match import Fighter, Match, open_board
from vtt.queries.floors import open_passages
from vtt.records.characters import Character, Side, Token
from vtt.text.names import counted_names

_MARGIN = 12  # cells of open ground around the two lines
_OBSTACLE = Presence("neutral", out=True, can_act=False)
_NOT_IN_FIGHT = "not in the fight"
_OTHER_FLOOR = "on another floor"
_ABSENCES: dict[Absence, str] = {
    "far": "too far off",
    "shut": "behind a shut door",
    "locked": "behind a locked or barred door",
    "secret": "behind a secret door",
    "walled": "walled off",
}


class Candidate(NamedTuple):
    """One who could take part in a scene's match."""

    character_id: int
    name: str
    side: Side
    why_out: str  # why it is left out until the GM says otherwise; nothing if it is in


def candidates(campaign: Campaign, scene_id: int) -> list[Candidate]:
    """Return the living of both sides on a scene's site, the party first.

    Those in its fight are in. If it has none, those are who would meet in the next.
    """
    boards = {each: campaign.board(each) for each in campaign.site(scene_id)}
    sides = {
        token: board.presence(token).side
        for board in boards.values()
        for token in board.tokens
        if _can_take_part(board.presence(token)) and _is_its_place(campaign, token, scene_id)
    }
    if fight := campaign.fight(scene_id):
        members = fight.turns.members
        reasons = {each.id: _NOT_IN_FIGHT for each in sides if each.character_id not in members}
    else:
        absent = absent_from_next_fight(boards[scene_id])
        reasons = {key: _ABSENCES[absence] for key, absence in absent.items()}
        reasons |= {each.id: _OTHER_FLOOR for each in _on_other_floors(campaign, scene_id, sides)}
    found = (
        Candidate(
            token.character_id,
            campaign.get(Character, token.character_id).name,
            side,
            reasons.get(token.id, ""),
        )
        for token, side in sides.items()
    )
    return sorted(found, key=lambda each: each.side != "party")


def _is_its_place(campaign: Campaign, token: Token, scene_id: int) -> bool:
    """Return whether a token is the one that counts, for a hero who has several on a site."""
    return campaign.floor_of(token.character_id, scene_id) == token.scene_id


def _on_other_floors(
    campaign: Campaign, scene_id: int, sides: Mapping[Token, Side]
) -> Iterator[Token]:
    """Yield those on other floors than their side's nearest, which is the scene if it can be."""
    floors = [each.id for each in campaign.floors_with(scene_id)]
    away = {each: abs(place - floors.index(scene_id)) for place, each in enumerate(floors)}
    for side in set(sides.values()):
        tokens = [token for token, its_side in sides.items() if its_side == side]
        nearest = min((each.scene_id for each in tokens), key=away.__getitem__)
        yield from (each for each in tokens if each.scene_id != nearest)


def usual_joining(everyone: Iterable[Candidate]) -> dict[int, int]:
    """Return the round in which each joins, by character id, if the GM changes nothing."""
    return {each.character_id: 1 for each in everyone if not each.why_out}


def sides_in_words(match: Match) -> str:
    """Return who fights whom, and who comes late."""
    return f"{_side_in_words(match.party)} against {_side_in_words(match.enemies)}"


def _side_in_words(side: tuple[Fighter, ...]) -> str:
    """Return a side such as "3 Ghouls and Troll from round 2"."""
    waves = []
    for number in sorted({each.joins_in for each in side}):
        names = counted_names(each.name for each in side if each.joins_in == number)
        waves.append(f"{names} from round {number}" if number > 1 else names)
    return listed(waves, "and then")


def left_out_in_words(everyone: Iterable[Candidate], joining: Collection[int]) -> str:
    """Return a sentence on who does not join and why, or nothing if all do."""
    names: dict[str, list[str]] = {}
    for each in everyone:
        if each.character_id not in joining:
            names.setdefault(each.why_out or "by your choice", []).append(each.name)
    groups = (f"{counted_names(group, most=6)} ({reason})" for reason, group in names.items())
    return f"Left out: {'; '.join(groups)}." if names else ""


def opened_doors_in_words(campaign: Campaign, match: Match) -> str:
    """Return a sentence on the doors that are open in a scene's match and shut on its map."""
    opened = [
        door
        for key, board in match.floors.items()
        for door in board.walls.where(board.walls.opened & ~campaign.board(key).walls.opened)
    ]
    doors = len({each.door_id or each.id for each in opened})
    return f"Played with {plural(doors, 'shut door')} between the sides open." if doors else ""


def walled_off_in_words(match: Match) -> str:
    """Return a sentence on the enemies whom the party cannot get at, which explains a draw.

    It reads no campaign, so it may run on any thread.
    """
    apart: list[Token] = []
    for key, board in match.floors.items():
        exits = [each.exit for each in match.passages if each.exit.scene_id == key]
        enemies = _tokens_on(key, match.enemies)
        party = [*_tokens_on(key, match.party), *exits]
        apart += walled_off(board, enemies, party) if party else enemies
    names = counted_names((each.name for each in match.enemies if each.token in apart), most=6)
    return f"Walls leave the party no way to {names}." if apart else ""


def on_paper_in_words(match: Match) -> str:
    """Return a sentence on those whose numbers the lab lacks, so that it underrates their side."""
    names = [each.name for each in match.fighters if each.on_paper]
    return f"The lab lacks the numbers of {listed(names)} (on paper)." if names else ""


def scene_match(
    campaign: Campaign, scene_id: int, joining: Mapping[int, int] | None = None
) -> Match:
    """Return the match of some who are on a scene, with the doors between them open.

    `joining` gives the round in which each joins, by character id; without it they are the usual
    `candidates`.
    """
    if joining is None:
        joining = usual_joining(candidates(campaign, scene_id))
    fight = campaign.fight(scene_id)
    match = match_as_it_stands(campaign, scene_id, joining)
    return with_doors_opened(match, fighting=fight.turns.members if fight else ())


def with_doors_opened(match: Match, fighting: Collection[int] = ()) -> Match:
    """Return a match with the doors open that would keep a fighter from all its opponents.

    Those who are `fighting` already meet the doors as they are, and so does everyone at a door that
    the game has an action for. It reads no campaign, so it may run on any thread.
    """
    newcomers = {each.token.id for each in match.fighters if each.character_id not in fighting}
    has_door_rule = bool(read_system(match.system_text).turns.open_door)
    boards = []
    for key, board in match.floors.items():
        stairs = [each.entrance for each in match.passages if each.entrance.scene_id == key]
        party = _tokens_on(key, match.party) or stairs
        enemies = _tokens_on(key, match.enemies) or stairs
        if party and enemies:
            board = with_ways_opened(board, party, enemies, newcomers, only_latched=has_door_rule)
        boards.append(board)
    return replace_fields(match, board=boards[0], other_floors=tuple(boards[1:]))


def _tokens_on(scene_id: int, fighters: Iterable[Fighter]) -> list[Token]:
    return [each.token for each in fighters if each.token.scene_id == scene_id]


def match_as_it_stands(campaign: Campaign, scene_id: int, joining: Mapping[int, int]) -> Match:
    """Return the match of those who join, as they and the map are now, but that none is hidden.

    The rest of both sides are off the map, and neutrals only stand in the way.
    """
    _need_turns(campaign)
    sides: dict[Side, list[Fighter]] = {"party": [], "enemy": []}
    boards = {}
    for board in map(campaign.board, campaign.site(scene_id)):
        obstacles = []
        for token in board.tokens:
            presence = board.presence(token)
            if not _can_take_part(presence):
                if presence.blocks:
                    obstacles.append(token)
            elif token.character_id in joining and _is_its_place(campaign, token, scene_id):
                character = campaign.get(Character, token.character_id)
                shown = replace(token, hidden=False)
                fighter = _fighter(campaign, character, character.name, shown, character.horde)
                sides[presence.side].append(replace_fields(fighter, joins_in=joining[character.id]))
        presences = {token.character_id: _OBSTACLE for token in obstacles}
        boards[board.scene.id] = replace_fields(board, tokens=tuple(obstacles), presences=presences)
    passages = open_passages(campaign, boards)
    return Match(
        campaign.system_text,
        campaign.settings.house_rules,
        party=tuple(sides["party"]),
        enemies=tuple(sides["enemy"]),
        board=boards.pop(scene_id),
        other_floors=tuple(boards.values()),
        passages=passages,
        clock=campaign.settings.clock,
        shared=_shared_values(campaign),
        library=_spawnable(campaign),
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
                fighters.append(_fighter(campaign, character, name, token))
        return tuple(fighters)

    return Match(
        campaign.system_text,
        campaign.settings.house_rules,
        party=line(party, _MARGIN),
        enemies=line(enemies, _MARGIN + apart),
        board=board,
        clock=campaign.settings.clock,
        shared=_shared_values(campaign),
        library=_spawnable(campaign),
    )


def why_no_lab(campaign: Campaign) -> str:
    """Return why the lab cannot play a campaign's game at all, or nothing if it can."""
    system = campaign.game.system
    if system.has_turns:
        return ""
    return f"The lab plays fights turn by turn, and the file of {system.name} has no [turns]."


def _can_take_part(presence: Presence) -> bool:
    return not presence.out and presence.side != "neutral"


def _need_turns(campaign: Campaign) -> None:
    if reason := why_no_lab(campaign):
        raise Refusal(reason)


def _spawnable(campaign: Campaign) -> tuple[Character, ...]:
    """Return the library's monsters, if any of the game's actions can bring one."""
    system = campaign.game.system
    steps = (step for action in system.actions for step in flow_of(system, action).steps)
    spawns = any(isinstance(step, SpawnStep) for step in steps)
    return tuple(campaign.find(Character, role="monster")) if spawns else ()


def _shared_values(campaign: Campaign) -> dict[str, Any]:
    return dict(campaign.sheet(SHARED_ID).stored) if campaign.game.system.shared.fields else {}


def _fighter(
    campaign: Campaign, character: Character, name: str, token: Token, horde: int | None = None
) -> Fighter:
    return Fighter(
        name,
        hero=character.role == "hero",
        inputs=character.inputs,
        conditions=character.conditions,
        token=token,
        horde=horde,
        on_paper=is_on_paper(campaign.sheet_of(character)),
    )
