"""The names that a random table or an encounter can use."""

from vtt.campaign.campaign import Campaign
from vtt.campaign.links import by_name, plain_name
from vtt.records.characters import Character
from vtt.records.notes import RollTable
from vtt.text.names import group_name
from vtt.text.table_cells import BLOCK_ID


def monsters_by_name(campaign: Campaign) -> dict[str, int]:
    """Return the id of each monster of the library, by its plain name and by its plural."""
    monsters = campaign.find(Character, role="monster")
    plurals = {plain_name(group_name([each.name])): each.id for each in monsters}
    return plurals | {plain_name(each.name): each.id for each in monsters}


def linked_name(link: str) -> str:
    """Return the plain name in a link, which may be [[name|other words]]."""
    return plain_name(link.partition("|")[0].removesuffix("\\"))


class TableLinks:
    """Finds the table that a link names, also as Obsidian writes it: [[Note#^id]]."""

    def __init__(self, campaign: Campaign) -> None:
        self._by_name = by_name(campaign, RollTable)
        self._by_id: dict[str, list[RollTable]] = {}
        for table in campaign.find(RollTable):
            if found := BLOCK_ID.fullmatch(table.text.rstrip().rpartition("\n")[2]):
                self._by_id.setdefault(found[1].casefold(), []).append(table)

    def find(self, link: str) -> RollTable | None:
        """Return the table of that name, or else of the link's block id, heading or file."""
        name = linked_name(link)
        note, _, block_id = name.partition("^")
        with_id = self._by_id.get(block_id, [])
        if name not in self._by_name and len(with_id) == 1:
            return with_id[0]
        last_part = note.rstrip("#").replace("#", "/").rpartition("/")[2]
        table = self._by_name.get(name) or self._by_name.get(last_part)
        if not isinstance(table, RollTable) or (with_id and table not in with_id):
            return None
        return table
