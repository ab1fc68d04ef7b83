"""What a text keeps from the players: secrets, comments and front matter."""

import random

import pytest

from vtt.secrecy.notes import for_players
from vtt.text.note_markup import parts_of, without_secrets

HIDING = [
    "---\ntags: [inn]\nowner: the spy\n---\nThe inn",
    "\ufeff---\r\nowner: the spy\r\n---\r\nThe inn",
    "\n--- \n# properties\nTrue owner: the spy\naliases:\n- spy\n\n  - spy\n...\nThe inn",
    "---\nowner: [the spy\nwho made a slip\n---\nThe inn",
    '---\n{"owner": "the spy"}\n---\nThe inn',
    "---\nowner: 100%% a spy\n---\nThe inn",
    '+++\nowner = "the spy"\n\n[extra]\nspy = true\n+++\nThe inn',
    '\ufeff+++\r\nowner = "the spy"\r\n+++\r\nThe inn',
    "The <!-- spy -->inn",
    "The <!--\nspy\n\n# spy\n-->inn",
    "The inn <!-- a spy, and never closed\n\nspy",
    "The <!-- 100%% a spy -->inn",
    "The %%a spy <!-- %%inn",
    "The %%a spy <!-- %%inn<!-- spy -->",
    "The %%spy <!-- 100%% a spy --> spy%%inn",
    "The inn\n[//]: # (spy)",
    "\ufeff[//]: # (spy)\r\nThe inn",
    "[//]: # (a spy (really) and 100%% a spy)\nThe inn",
    "[//]: # (a spy\nand another spy)\nThe inn",
    "[//]: #\n  (spy)\nThe inn",
    "[//]: # (never closed, spy\nThe inn",
    "[//]: # a spy\nThe inn",
    '[comment]: <> "spy"\nThe inn',
    "[the spy]: # 'it's the spy'\nThe inn",
    "[the spy]: #\nThe inn",
    "The inn\n\n[the spy]: #",
    "[//]: # (spy) %%spy\nspy%%The inn",
]


@pytest.mark.parametrize("text", HIDING)
def test_the_players_get_no_comment_and_no_front_matter(campaign, text):
    assert for_players(campaign, text).lstrip("\ufeff\r\n") == "The inn"


@pytest.mark.parametrize("text", HIDING)
def test_the_gm_s_parts_are_secret_exactly_where_the_players_get_nothing(text):
    is_secret = False
    public = ""
    for part in parts_of(text):
        if part.kind == "secret":
            is_secret = not is_secret
        elif not is_secret:
            public += part.text
    assert public == without_secrets(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        " 50% of a <b>plain</b> line --> \r\n",
        "---\nThe inn is dark.",
        "---\nWanted: the cook",
        "---\nThe inn is dark.\n---\nIt is raining.",
        "---\n# The inn\n\nIt is dark.\n\n---\nIt is raining.",
        "---\nWanted: the cook\n\nFifty gold to whoever brings him.\n\n---\n",
        "---\n- bread\n- ale\n---",
        "---\n**Wanted:** the cook\n---",
        "The inn\n\n---\nowner: Mara\n---",
        "+++ Signal lost +++",
        "[Guard]: #1 rule is no running",
        "[Guard]: Halt! (He raises a hand.)",
    ],
)
def test_a_text_without_secrets_is_unchanged(text):
    assert without_secrets(text) == text


def test_a_note_made_of_public_and_secret_stretches_keeps_just_the_public_ones():
    chance = random.Random(1)
    public = ["ale ", "\n", "\n\n", "[[", "]]", "`", "\\", "(", ")", '"', "> ", "-->", "2d6 "]
    hidden = ["%%spy%%", "%%\n\nspy -->%%", "<!--spy-->", "<!-- %% spy\n\n-->", "<!-- <!-- spy -->"]
    for _ in range(2000):
        stretches = chance.choices(public + hidden, k=12)
        expected = "".join(each for each in stretches if each in public)
        assert without_secrets("".join(stretches)) == expected
