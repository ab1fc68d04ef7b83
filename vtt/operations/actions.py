"""Actions and tray rolls, and correcting either from the log.

Each takes a cup. Where a person must roll, the cup raises `Waiting`, the step rolls back, and the
caller tries again once the cup has been told the dice.
"""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from rules.actions.attempt import Attempt
from rules.actions.cup import TRAY_LABEL, Answer, Cup, Line
from rules.actions.report import resolve
from rules.actions.requests import Action, Happening, Roll, Spawn
from rules.dice.nodes import Ref, walk
from rules.dice.parse import parse
from rules.dice.prepare import prepare
from rules.dice.typed import is_test
from rules.errors import Refusal
from rules.numbers import Number, show_number
from rules.sheet import Identity
from vtt.campaign import Campaign
from vtt.grid import show_steps
from vtt.operations.copies import spawn
from vtt.operations.log import write_log
from vtt.operations.sheets import save_sheet
from vtt.records import Character, Deed, LogEntry, Replay, Scene, Snapshot, Token, TrayRoll
from vtt.seen import is_known
from vtt.surroundings import deed_on_map


def rolls_real_dice(campaign: Campaign, who: Identity | None) -> bool:
    setting = campaign.settings.real_dice
    return setting == "everyone" or (setting == "heroes" and who is not None and who.hero)


def attempt_of(campaign: Campaign, deed: Deed) -> Attempt:
    target = None if deed.target is None else campaign.sheet(deed.target)
    facts = deed.distance, deed.engaged, tuple(map(campaign.sheet, deed.others)), deed.clock
    return Attempt(deed.action, campaign.sheet(deed.actor), target, deed.params, *facts)


def objections(campaign: Campaign, scene_id: int | None, deed: Deed) -> list[str]:
    """Why the rules or the turn order would not allow it. The GM may go ahead anyway."""
    attempt = attempt_of(campaign, deed)
    found, actor = attempt.objections() + attempt.unmet(), attempt.actor
    if (fight := campaign.fight(scene_id)) and attempt.spec.costs:
        slot = fight.turns.current
        if slot is None or actor.who.key not in slot.members:
            return [*found, f"It is not {actor.name}’s turn."]
        lacking = slot.lacks(attempt.spec.costs, campaign.game.system.turns.allowance)
        found += [f"{actor.name} has no {name} left this turn." for name in lacking]
    return found


def resolve_action(campaign: Campaign, scene_id: int | None, deed: Deed, cup: Cup) -> None:
    attempt = attempt_of(campaign, deed)
    with campaign.step(attempt.title) as edit:
        overruled = [Line(f"Overruled: {each}") for each in objections(campaign, scene_id, deed)]
        _land(campaign, scene_id, deed, cup, not campaign.rolls_in_secret, remarks=overruled)
        fight = campaign.fight(scene_id)
        if fight and (slot := fight.turns.current) and attempt.actor.who.key in slot.members:
            edit.put(replace(fight, turns=fight.turns.with_slot(slot.paid(attempt.spec.costs))))


def roll_in_tray(campaign: Campaign, scene_id: int | None, roll: TrayRoll, cup: Cup) -> LogEntry:
    text = " ".join(roll.text.split())
    if not any(isinstance(node, Ref) for node in walk(parse(roll.text))):
        roll = replace(roll, character=None)
    sheet = None if roll.character is None else campaign.sheet(roll.character)
    dice = prepare(roll.text, sheet)

    def throw() -> Action[Number]:
        total: Number = yield Roll(TRAY_LABEL, dice, sheet.who if sheet else None)
        return total

    total = show_number(cup.play(throw()))
    # A monster's fields are the GM's secret, and a total beside its dice would spell them out.
    public = not roll.secret and (sheet is None or sheet.who.hero)
    lines = [replace(line, public=line.text) for line in cup.lines]
    shown = ("success" if total == "1" else "failure") if is_test(dice) else total
    title = f"{roll.name or text}: {shown}"
    before = _snapshots(campaign, [] if roll.character is None else [roll.character])
    replay = Replay(
        tuple(cup.transcript),
        roll=replace(roll, total=total, shown=shown),
        before=before,
        after=before,
    )
    public = public and (roll.character is None or is_known(campaign, scene_id, roll.character))
    return write_log(campaign, title, lines, None, public, replay)


def tray_rolls(campaign: Campaign, limit: int) -> list[tuple[TrayRoll, LogEntry]]:
    """The newest first."""
    entries = campaign.newest(LogEntry, limit, tray=True, undone=False, corrected=False)
    return [(each.replay.roll, each) for each in entries if each.replay and each.replay.roll]


def can_correct(campaign: Campaign, entry: LogEntry) -> bool:
    """Until something later changes one of the same characters."""
    if entry.replay is None or not entry.replay.answers or entry.undone or entry.corrected:
        return False
    after = entry.replay.after
    present = all(campaign.maybe(Character, character_id) for character_id in after)
    fight = campaign.fight(entry.scene_id)
    if fight and any(str(token.character_id) in fight.turns.members for token in entry.replay.made):
        return False
    return present and _snapshots(campaign, after) == after


def corrected_answers(entry: LogEntry, changes: Mapping[str, str]) -> list[Answer]:
    """The entry's transcript, with new text for some keys. An emptied answer is asked afresh."""
    assert entry.replay is not None
    answers = []
    for answer in entry.replay.answers:
        text = changes.get(answer.key, answer.text).strip()
        if text == answer.text:
            answers.append(answer)
        elif text:
            answers.append(replace(answer, text=text, by="gm" if answer.is_ruling else "corrected"))
    return answers


def correct_entry(campaign: Campaign, entry_id: int, cup: Cup, modifier: int | None = None) -> None:
    """Plays the entry again from how things stood before it, with the answers in the cup."""
    entry = campaign.get(LogEntry, entry_id)
    if entry.replay is None or not can_correct(campaign, entry):
        raise Refusal("Something has changed these characters since. Change their sheets instead.")
    with campaign.step(f"Correct “{entry.title}”") as edit:
        edit.put(replace(entry, corrected=True))
        for character_id, was in entry.replay.before.items():
            character = campaign.get(Character, character_id)
            edit.put(
                replace(character, inputs=was.inputs, conditions=was.conditions, side=was.side)
            )
        for token in entry.replay.made:
            edit.delete(campaign.get(Token, token.id), campaign.get(Character, token.character_id))
        if deed := entry.replay.deed:
            params = deed.params if modifier is None else {**deed.params, "modifier": modifier}
            _land(campaign, entry.scene_id, replace(deed, params=params), cup, entry.public)
        elif entry.replay.roll:
            roll_in_tray(campaign, None, replace(entry.replay.roll, secret=not entry.public), cup)


def run_automatic(
    campaign: Campaign,
    scene_id: int | None,
    action: str,
    character_id: int,
    cup: Cup,
    **params: int,
) -> None:
    """An action that a turn or a timer starts. It is logged only if something comes of it."""
    if action:
        _land(
            campaign,
            scene_id,
            deed_on_map(campaign, scene_id, Deed(action, character_id, None, params)),
            cup,
            quiet=True,
        )


def _land(
    campaign: Campaign,
    scene_id: int | None,
    deed: Deed,
    cup: Cup,
    public: bool = True,
    quiet: bool = False,
    remarks: Iterable[Line] = (),
) -> None:
    attempt = attempt_of(campaign, deed)
    asked_before = len(cup.transcript)
    report = resolve(attempt, cup)
    involved = [int(key) for key in report.sheets]
    before = _snapshots(campaign, involved)
    for sheet in report.sheets.values():
        save_sheet(campaign, sheet)
    made = [token for each in report.happenings for token in _carry_out(campaign, scene_id, each)]
    if report.lines or not quiet:
        answers = tuple(cup.transcript[asked_before:])
        after = _snapshots(campaign, involved + [token.character_id for token in made])
        replay = Replay(answers, deed, before=before, after=after, made=tuple(made))
        worth_telling = not attempt.spec.secret and (
            not quiet or any(each.public for each in report.lines)
        )
        public = public and worth_telling and all(is_known(campaign, scene_id, i) for i in involved)
        write_log(
            campaign,
            attempt.title,
            [*report.lines, *_whereabouts(campaign, deed, made), *remarks],
            scene_id,
            public,
            replay,
        )


def _whereabouts(campaign: Campaign, deed: Deed, made: list[Token]) -> list[Line]:
    """Where they really are: the map may have ended before the place that was rolled."""
    if (
        not made
        or deed.target
        or (actor := campaign.token_of(deed.actor, made[0].scene_id)) is None
    ):
        return []
    steps = campaign.get(Scene, actor.scene_id).grid.steps(actor.at, made[0].at)
    return [Line(f"Placed {show_steps(*steps)}")]


def _carry_out(campaign: Campaign, scene_id: int | None, happening: Happening) -> list[Token]:
    if isinstance(happening, Spawn):
        return spawn(campaign, scene_id, happening)
    with campaign.step("Change side") as edit:
        edit.put(replace(campaign.get(Character, int(happening.who)), side=happening.side))
    return []


def _snapshots(campaign: Campaign, character_ids: Iterable[int]) -> dict[int, Snapshot]:
    characters = (campaign.get(Character, character_id) for character_id in character_ids)
    return {each.id: Snapshot(each.inputs, each.conditions, each.side) for each in characters}
