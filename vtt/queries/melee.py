"""Who is held, and whose holds have ended."""

from rules.combat.movement import move_allowance
from rules.numbers import listed
from rules.sheets.sheet import Sheet
from vtt.board.causes import shunned_by_move
from vtt.board.melee import as_neighbours_allow, depends_on_neighbours, with_causes_among
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character, Token


def loosened_sheets(campaign: Campaign) -> list[Sheet]:
    """Return the changed sheets of those whose holders have fallen or parted from them."""
    conditions = campaign.game.system.conditions.values()
    if not any(each.hold or each.disengages or each.out_of_sight for each in conditions):
        return []
    sheets = (campaign.sheet(each.id) for each in campaign.find(Character) if each.conditions)
    pairs = ((each, _loosened(campaign, each)) for each in sheets if depends_on_neighbours(each))
    return [after for before, after in pairs if after.state != before.state]


def _loosened(campaign: Campaign, sheet: Sheet) -> Sheet:
    """Return a sheet as its neighbours allow. Without a map, all count as next to each other."""
    causes = {cause for held in sheet.applied for cause in held.by}
    tokens = campaign.find(Token, character_id=sheet.who.id)
    if not tokens:
        living = (each for each in causes if campaign.maybe(Character, each))
        able = {each for each in living if not campaign.sheet(each).stopped_by}
        return with_causes_among(sheet, able)

    def is_where_it_happens(token: Token) -> tuple[bool, bool]:
        fight = campaign.fight(token.scene_id)
        beside_cause = any(campaign.token_of(each, token.scene_id) for each in causes)
        return beside_cause, fight is not None and sheet.who.id in fight.turns.members

    token = max(tokens, key=is_where_it_happens)
    return as_neighbours_allow(sheet, campaign.board(token.scene_id), token)


def objections_to_nearing(campaign: Campaign, before: Token, after: Token) -> list[str]:
    """Object to a move that has ended nearer to one from whom a condition keeps its mover away."""
    sheet = campaign.sheet(after.character_id)
    if not sheet.applied:  # spares a crowded scene the making of its board
        return []
    condition = campaign.game.system.condition
    return [
        f"{sheet.name} is {condition(held.name).label.lower()}, "
        f"and cannot move nearer to {campaign.sheet(cause.character_id).name}."
        for held, cause in shunned_by_move(sheet, campaign.board(after.scene_id), before, after)
    ]


def what_holds(campaign: Campaign, token: Token) -> str:
    """Say what keeps a token from moving at all: a hold, or melee in a fight. Else return ""."""
    sheet = campaign.sheet(token.character_id)
    if sheet.holds:
        held = sheet.holds[0]
        label = campaign.game.system.condition(held.name).label.lower()
        by = f" by {listed([campaign.sheet(each).name for each in held.by])}" if held.by else ""
        return f"{sheet.name} is {label}{by}, and cannot move."
    fight = campaign.fight(token.scene_id)
    if fight is None or token.character_id not in fight.turns.members or not move_allowance(sheet):
        return ""
    opponents = campaign.board(token.scene_id).engaged_with(token)
    if move_allowance(sheet, len(opponents)):
        return ""
    names = listed([campaign.sheet(each.character_id).name for each in opponents])
    return f"{sheet.name} is in melee with {names}, and must disengage to move."
