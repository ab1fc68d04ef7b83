"""Tables in the shapes that Markdown, PDFs, web pages and spreadsheets give them."""

import textwrap
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.errors import Refusal
from tests.helpers import dice
from vtt.operations import characters
from vtt.operations.roll_tables import draw_from, save_table, unknown_links
from vtt.records.notes import RollTable
from vtt.text.found_tables import dice_and_rows, table_from_text, tables_in_markdown
from vtt.text.html_tables import tables_as_text
from vtt.text.pasted_tables import read_chart


def markdown(*lines):
    """A Markdown table of lines whose cells are parted by bars."""
    rule = "|".join("---" for _ in lines[0].split("|"))
    return "".join(f"| {line} |\n" for line in (lines[0], rule, *lines[1:]))


def rows_of(chart):
    return "|".join(f"{row.span} {row.text}" for row in chart.rows)


SHAPES = {
    "bold": (
        markdown(" | ", "**d4**|**Loft**", "**1-3**|*Old* hat", "**4**|A<br>bat"),
        "d4",
        "1–3 Old hat|4 A bat",
    ),
    "stars that multiply": (
        markdown("d2|Coin", "1|d6*10 or d4*5", "2|[a](b) &amp; <c>"),
        "d2",
        "1 d6*10 or d4*5|2 a & <c>",
    ),
    "links": (
        markdown("d2|Who", r"1|[[Ann\|her]]", "2|[[Bo_b_|him]]") + "^who",
        "d2",
        "1 [[Ann|her]]|2 [[Bo_b_|him]]",
    ),
    "side by side": (
        markdown(" | | | ", "1|Cord (3 m)|3|C", "2|B|4|D"),
        "d4",
        "1 Cord (3 m)|2 B|3 C|4 D",
    ),
    "across": ("1\tA\t2\tB\n3\tC\t4\tD", "d4", "1 A|2 B|3 C|4 D"),
    "short column": (markdown("d4|X|d4|X", "1|A|3-4|C", "2|B||"), "d4", "1 A|2 B|3–4 C"),
    "numbers twice": (
        markdown("d2|Name|d2|Job", "1|A|1|C", "2|B|2|D"),
        "d2",
        "1 Name: A · Job: C|2 Name: B · Job: D",
    ),
    "a weight that is none": (
        markdown("d2|Item|Weight", "1|Axe|3", "2|Pin|4"),
        "d2",
        "1 Item: Axe · Weight: 3|2 Item: Pin · Weight: 4",
    ),
    "along the top": (markdown("2|3-11|12", "Foe|Wary|Kind"), "2d6", "2 Foe|3–11 Wary|12 Kind"),
    "numbers last": ("Find\td6\nA\t1-4\nB\t5-6", "d6", "1–4 A|5–6 B"),
    "open ends": (
        markdown("2d6|Mood", "≤5|A", "6 to 8|B", "9 or more|C"),
        "2d6",
        "≤5 A|6–8 B|9+ C",
    ),
    "double zero": (markdown("d%|X", "01–99|A", "00|B"), "d100", "1–99 A|100 B"),
    "Obsidian's d66": (markdown("`dice:1d66%`|X", "11-36|A", "41-66|B"), "d66", "11–36 A|41–66 B"),
    "66 sides": ("d66\n1-60 A\n61-66 B", "d(66)", "1–60 A|61–66 B"),
    "two dice": (
        markdown("d2|1-3|4-6", "1|A|B", "2|C|D"),
        "d2*10+d6",
        "11–13 A|14–16 B|21–23 C|24–26 D",
    ),
    "a column for each die": (
        markdown("d2|d2|X", "1|1|A", "|2|B", "2|1-2|C"),
        "d2*10+d2",
        "11 A|12 B|21–22 C",
    ),
    "dice of another kind": (markdown("Roll|Lasts 1d10 days", "1-3|A", "4|B"), "d4", "1–3 A|4 B"),
    "no numbers": (markdown("dice: 1d2", "Rain", "Sun"), "d2", "1 Rain|2 Sun"),
    "CSV": (
        'd2,Name,Job\n1,"Ash, Jr",Cook\n2,Bo,Spy',
        "d2",
        "1 Name: Ash, Jr · Job: Cook|2 Name: Bo · Job: Spy",
    ),
    "a wrapped cell": ("d2\tX\n1\tA bag of\n2 coins\n2\tB", "d2", "1 A bag of 2 coins|2 B"),
    "a page break": ("d4\tX\n1-2\tA\nd4\tX\n3-4\tB", "d4", "1–2 A|3–4 B"),
    "a page break in a PDF": ("d4 Find\n1-2 A\nd4 Find\n3-4 B", "d4", "1–2 A|3–4 B"),
    "numbers on their own lines": ("d2\nFind\n1\nA\n2\nB", "d2", "1 A|2 B"),
    "a wrap with a number": (
        "d2 Find\n1 A bag of\n30 coins\n2 A half-\norc",
        "d2",
        "1 A bag of 30 coins|2 A half-orc",
    ),
    "a wrap with the next number": (
        "1 A den of\n2 wolves.\n2 A pit with\n3 spikes.",
        "d2",
        "1 A den of 2 wolves.|2 A pit with 3 spikes.",
    ),
    "a title with a number": ("4 Odd Finds\n1 A\n2 B\n3 C\n4 D", "d4", "1 A|2 B|3 C|4 D"),
    "a PDF's columns": ("1 Cord (3 m) 3 Cat\n2 Bat 4 Dog", "d4", "1 Cord (3 m)|2 Bat|3 Cat|4 Dog"),
    "a PDF's ranges in columns": (
        "d% X d% X\n01-25 A 51-75 C\n26-50 B 76-00 D",
        "d100",
        "1–25 A|26–50 B|51–75 C|76–100 D",
    ),
    "counts that seem to run on": (
        "1 Lose 3 gold\n2 Lose 4 gold",
        "d2",
        "1 Lose 3 gold|2 Lose 4 gold",
    ),
    "a list with counts": (
        "1 ogre\n2 wolves\nRain\nFog\nSun\nHail",
        "d6",
        "1 1 ogre|2 2 wolves|3 Rain|4 Fog|5 Sun|6 Hail",
    ),
    "a list of dice": ("d2 rats\nd4 bats\nd6 cats", "d3", "1 d2 rats|2 d4 bats|3 d6 cats"),
}


@pytest.mark.parametrize(("text", "die", "rows"), SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_table_of_each_shape(text, die, rows, ending):
    chart = read_chart(text.replace("\n", ending))
    assert (chart.dice, rows_of(chart)) == (die, rows)
    assert (chart.problems(), chart.doubts) == ([], ())


@pytest.mark.parametrize(
    ("text", "die", "doubt"),
    [
        ("1-2 A\n3-7 B", "d7", "d7 is a guess"),
        ("2-10 A\n11-20 B", "2d10", "2d10 is a guess"),
        ("1-4 A\n5+ B", "d6", "d6 is a guess"),
        ("2d6\n11-36 A\n41-66 B", "d66", "names 2d6"),
        ("d6\nRain\nSun", "d2", "names d6"),
        ("3 bats\n1 ogre\n2 elves", "d3", "do not run on"),
        (markdown("d2|X", "1|A", "2|B", "2b|C"), "d2", "“2b · C” has no number"),
        (markdown("d2|X|d4|Y", "1|A|1-2|C", "2|B|3-4|D"), "d2", "holds 2 tables"),
        ("A chest that is full of wet\nsand.\nA key.", "d3", "seem to wrap"),
        ("1 Hail to\nKing Ulf\n12 Times\n2 Bow", "d2", "“12 Times” is taken"),
    ],
)
def test_a_guess_is_said(text, die, doubt):
    chart = read_chart(text)
    assert chart.dice == die
    assert doubt in chart.doubts[0]


def test_a_misprinted_number_does_not_halve_the_die():
    lines = [f"{face}|A|{face + 10}|B" for face in range(1, 11)]
    chart = read_chart(markdown(" | | | ", *lines).replace("|14|", "|l4|"))
    assert (chart.dice, chart.problems()) == ("d20", ["Gap: no row has 14."])


@pytest.mark.parametrize("seed", range(40))
def test_rows_wrapped_at_any_width_come_out_whole(seed):
    rng = Random(seed)
    words = ["old", "chest", "with", "near", "2 rats", "3 keys", "5 gems", "10 feet", "1-4 eggs"]
    sides = rng.choice([4, 6, 8, 12])
    rows = [f"A {' '.join(rng.choices(words, k=rng.randint(2, 16)))}." for _ in range(sides)]
    width = rng.randint(18, 45)
    lines = [
        textwrap.fill(f"{face} {row}", width, break_on_hyphens=False)
        for face, row in enumerate(rows, 1)
    ]
    chart = read_chart("\n".join([rng.choice([f"d{sides} Find", "Finds"]), *lines]))
    assert (chart.dice, [row.text for row in chart.rows]) == (f"d{sides}", rows)


def test_a_result_says_which_column_it_is(campaign):
    text = (
        markdown("dice: 1d6|Tin|Jade", "1-4|`dice: 3d4`|–", "5-6|–|`dice: 2d4\\|noform`") + "^bag"
    )
    table = save_table(campaign, RollTable(0, "Bag", text))
    assert draw_from(campaign, table.id, dice(6, 2, 3)).text == "5 Jade"


def test_a_monster_alone_in_its_column_is_counted(campaign):
    wolf = characters.add_character(campaign, "monster", "Wolf")
    table = save_table(campaign, RollTable(0, "Wilds", markdown("d2|Who|Mood", "1-2|Wolf|shy")))
    assert draw_from(campaign, table.id, dice(1)).creatures == {wolf.id: 1}


def test_results_roll_dice_as_the_tray_does(campaign):
    table = save_table(campaign, RollTable(0, "Odd", "1-2 d66, 2d6x, d4min3 and (d4+1) x 1,000gp"))
    drawn = draw_from(campaign, table.id, dice(1, 3, 4, 6, 1, 2, 1, 2))
    assert drawn.text == "34, 9, 3 and 3000gp"


@pytest.mark.parametrize(
    "link", ["`dice: [[Loot#^gem]]`", "[[Hoard/Loot#Gems]]", r"[[Gems\|a gem]]"]
)
def test_obsidians_links_lead_to_tables(campaign, link):
    note = "# Gems\n" + markdown("d2|Gem", "1|Opal", "2|Jet") + "\n^gem\n"
    (gems,) = tables_in_markdown(note, "Loot")
    save_table(campaign, RollTable(0, gems.name, gems.text))
    table = save_table(campaign, RollTable(0, "Box", markdown("d2|X", f"1-2|{link}")))
    assert gems.block_id == "gem"
    assert draw_from(campaign, table.id, dice(1, 2)).text == "Jet"
    assert unknown_links(campaign, table.text) == []


NOTE = f"""---
title: x
---
## Prices
{markdown("Item|Cost", "Rope|1", "Lamp|2")}
{markdown("Level|Bonus", "1|+1", "2|+2", "3|+3", "4|+4")}
{markdown("STR|DEX|CON", "10|11|12")}
## What went wrong? Roll 1d4:
{markdown(" | ", "**1-3**|Fire", "**4+**|Flood")}
> [!tip] Moods
{textwrap.indent(markdown("2d6|Mood", "2-7|Sour", "8-12|Sweet"), "> ")}
```
{markdown("d2|Code", "1|A", "2|B")}```
## Folk
{markdown("d2|Name|d4|Job", "1|Ann|1-2|Cook", "2|Bo|3-4|Spy")}
**Omens (d2)**
1. Crows
1. Smoke

Take 1d2 damage, and then:
1. Fall
2. Rise

## Rooms
{markdown("#|Room", "1|Hall", "2|Cell", "3|Well")}
<table><caption>Doors</caption><tr><th>d2<th>Door<tr><td>1<td>Oak<tr><td>2<td>Iron</table>

## Days
{markdown("d6 by day|d6 by night|Foe", "1-6|1-2|Boar", "–|3-6|Bat")}
"""


def test_only_the_die_tables_of_a_note_are_found():
    found = tables_in_markdown(NOTE, "Note")
    assert [(each.name, *dice_and_rows(each.text)) for each in found] == [
        ("What went wrong?", "d4", 2),
        ("Moods", "2d6", 2),
        ("Folk: Name", "d2", 2),
        ("Folk: Job", "d4", 2),
        ("Omens", "d2", 2),
        ("Doors", "d2", 2),
        ("Days: by day", "d6", 1),
        ("Days: by night", "d6", 2),
    ]
    assert all(each.doubts == () for each in found)
    start, end = found[0].lines
    assert NOTE.splitlines()[start:end] == found[0].text.splitlines()[1:]


def test_a_notes_table_with_a_gap_or_too_many_rows_comes_with_a_remark():
    short = "## Roll 1d6\n" + markdown(" | ", "1-2|A", "3-4|B")
    long = markdown("d1000|X", *(f"{face}|A" for face in range(1, 1002)))
    assert tables_in_markdown(short, "X")[0].doubts == ("gap: no row has 5–6",)
    assert "1,000 rows" in tables_in_markdown(long, "X")[0].doubts[0]


def test_a_text_is_named_by_its_title():
    found = table_from_text("Under the Bed\nd2 Find\n1 A sock that\nhums.\n2 Dust.\n", "file")
    assert (found.name, dice_and_rows(found.text)) == ("Under the Bed", ("d2", 2))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The duke is away.\nHis steward lies.\nThe well is dry.",
        "3 guards at the gate\nA dog\n2 more inside",
        "Prose.\n" * 9 + "1. Go\n2. Look\n3. Run\n4. Hide",
        "1. Go\n2. Look\n3. Run\n4. Hide\n" + "And then a long story follows.\n" * 20,
    ],
)
def test_prose_is_no_table(text):
    assert table_from_text(text, "file") is None


def test_a_web_pages_table_keeps_its_columns():
    html = (
        "<style>td{}</style><h2>Finds</h2><table><tr><th>d2</th><th>Thing</th><th>Worth</th></tr>"
        "<tr><td><p>1</p></td><td rowspan=2>A bag of<br>2 <b>nails</b></td><td>1&nbsp;cp</td></tr>"
        "<tr><td>2</td><td>2 cp</td></tr>"
    )
    assert tables_as_text(html) == [
        "Finds\nd2\tThing\tWorth\n1\tA bag of 2 nails\t1 cp\n2\tA bag of 2 nails\t2 cp"
    ]


@pytest.mark.parametrize("text", ["a\n" * 1001, "a\n" * 50_000, "1" + "\ta" * 101])
def test_a_table_past_the_limits_is_refused(text):
    with pytest.raises(Refusal, match="1,000 rows"):
        read_chart(text)


PIECES = [*"\n\n\n\t\t||-+*0126 ,", "d6", "A", "b", "|---|\n", "^a", "00", "<td>", "1. ", "Weight"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_or_refused(text):
    found = [*tables_in_markdown(text, "X"), table_from_text(text, "X")]
    assert all(each.name for each in found if each)
    try:
        chart = read_chart(text)
    except Refusal:
        return
    assert chart.problems() or sum(chart.shares()) == pytest.approx(1)


@pytest.mark.parametrize(
    "table",
    [
        markdown("Wall|Height", "Oak|tall", "Mud|low", "Ice|tall", *(f"{n} Note|" for n in "1234")),
        markdown("Month|Feast", "1. Frost|", "|Yule", "|Lamps", "2. Thaw|", "|Eggs", "|Kites"),
        markdown("Wand|3d6|2d6|Price", "Ash|1|–|low", "Elm|2|1|fair", "Oak|–|1|high"),
    ],
    ids=["footnotes", "captions", "damage"],
)
def test_other_numbers_make_no_die_table(table):
    assert tables_in_markdown(table, "X") == []


def test_prices_are_not_silently_weights():
    prices = "Rope\t5\nLamp\t10\nMule\t30"
    assert "taken for weights" in read_chart(prices).doubts[0]
    assert table_from_text(prices, "file") is None
    assert read_chart(f"Item\tWeight\n{prices}").doubts == ()


def test_a_misprint_or_a_footnote_leaves_each_column_its_own_odds():
    text = markdown(
        "d6 by day|d6 by night|Foe", "1-4|1|Boar", "5-6|2-3|Elk", "–|3-4|Owl", "–|5|Bat", "–|6|Imp"
    )
    day, night = tables_in_markdown(text + "| 1 Only in spring | | |", "Wood")
    assert [dice_and_rows(each.text) for each in (day, night)] == [("d6", 2), ("d6", 5)]
    assert night.doubts == ("overlap: 3 is in two rows",)


def test_a_title_across_the_columns_names_the_next_table():
    text = markdown("d2|X", "1|A", "2|B", "Cellar|", "d2|Y", "1|C", "2|D")
    found = tables_in_markdown(text, "Attic")
    assert [(each.name, each.doubts) for each in found] == [("Attic", ()), ("Cellar", ())]


@pytest.mark.parametrize("wrap", ["", "\nthat runs\non and on."])
def test_one_misprint_among_bare_numbers_shows_as_a_gap(wrap):
    chart = read_chart(
        "\n".join(f"{face} A row{wrap}" for face in (1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12))
    )
    assert (chart.dice, chart.problems()) == ("d12", ["Gap: no row has 10."])
