import pytest

from rules.errors import Refusal
from tests.helpers import dice
from vtt.operations import characters
from vtt.operations.roll_tables import draw_from, save_table
from vtt.records.log import LogEntry
from vtt.records.notes import RollTable
from vtt.text.pasted_tables import read_chart


@pytest.mark.parametrize(
    ("text", "die", "rows"),
    [
        ("1-3 Rats\n4 – 5: 2d6 Bats\n6. Rain", "d6", "1–3 Rats|4–5 2d6 Bats|6 Rain"),
        ("d%\tResult\n01–05\tA\n06–95\tB\n96-00\tC", "d100", "1–5 A|6–95 B|96–100 C"),
        ("00-49 A\n50-99 B", "d100-1", "0–49 A|50–99 B"),
        ("1-9 A\n0 B", "d10", "1–9 A|10 B"),
        ("2-6 A\n7 B, who\nwraps\n8-12 C", "2d6", "2–6 A|7 B, who wraps|8–12 C"),
        ("| d8 | Find |\n|---|---|\n| 1-4 | A |\n| 5+ | B |", "d8", "1–4 A|5+ B"),
        ("11-36 A\n41-66 B", "d66", "11–36 A|41–66 B"),
        ("Rats (x3)\nBats\t2\nRain", "d6", "1–3 Rats|4–5 Bats|6 Rain"),
        ("Weight,Result\n3,Rats\n1,Bats", "d4", "1–3 Rats|4 Bats"),
        ("50% Rats\n50% Bats", "d100", "1–50 Rats|51–100 Bats"),
        ("- 2d6 rats\n- 3 bats\n- 1 ogre", "d3", "1 2d6 rats|2 3 bats|3 1 ogre"),
        ("1 2-3 orcs\n2 4 elves", "d2", "1 2-3 orcs|2 4 elves"),
    ],
)
def test_a_table_as_it_is_pasted(text, die, rows):
    chart = read_chart(text)
    assert (chart.dice, "|".join(f"{row.span} {row.text}" for row in chart.rows)) == (die, rows)
    assert chart.problems() == [] and sum(chart.shares()) == pytest.approx(1)


def test_gaps_and_overlaps_are_pointed_out():
    assert read_chart("d10\n1-3 A\n6-8 B\n8-10 C\n12 D").problems() == [
        "Gap: no row has 4–5.",
        "Overlap: 8 is in two rows.",
        "d10 never gives 12.",
    ]


def test_a_draw_follows_nested_tables_rolls_dice_and_counts_creatures(campaign):
    wolf, ogre = (characters.add_character(campaign, "monster", name) for name in ("Wolf", "Ogre"))
    save_table(campaign, RollTable(0, "Loot", "1 2d6 x 10 gold\n2 An ogre"))
    table = save_table(
        campaign, RollTable(0, "Wilds", "1-5 Calm\n6 1d4+1 wolves by ogre tracks, 2 [[loot]]")
    )
    drawn = draw_from(campaign, table.id, dice(6, 3, 1, 2, 5, 2))
    assert drawn.text == "4 wolves by ogre tracks, 70 gold, An ogre"
    assert drawn.creatures == {wolf.id: 4, ogre.id: 1}
    assert not campaign.newest(LogEntry, 1)[0].public


@pytest.mark.parametrize("encounter", [False, True])
def test_a_table_that_leads_to_itself_is_refused(campaign, encounter):
    table = save_table(campaign, RollTable(0, "Loop", "[[Loop]]", encounter))
    with pytest.raises(Refusal, match="lead to itself"):
        draw_from(campaign, table.id, dice(*[1] * 300))


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("1-2 Rats 3-4 Bats 5-6 Cats", ["1–2", "3–4", "5–6"]),
        ("1\tRats\t3\tCats\n2\tBats\t4\tGnats", ["1", "2", "3", "4"]),
        ("2, 3, 4 Rats\n5-12 Bats", ["2–4", "5–12"]),
        ("1-2 A pack of 3-4 wolves\n3-4 Bats", ["1–2", "3–4"]),
        ("1\tGold\t50\n2\tGems\t20", ["1", "2"]),
    ],
)
def test_rows_side_by_side_are_taken_apart_only_if_they_fit(text, spans):
    assert [row.span for row in read_chart(text).rows] == spans


@pytest.mark.parametrize("row", ["Rats;0,5", "Rats,0.5", "0,5\tRats", "Rats;"])
def test_a_weight_that_is_not_whole_is_refused(row):
    with pytest.raises(Refusal, match="whole number"):
        read_chart(f"Result;Weight\nBats;2\n{row}")
