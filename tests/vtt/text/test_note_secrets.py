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
    "> [!secret]\n> spy\n\nThe inn",
    "\ufeff> [!GM]- The spy\r\n> spy\r\n>\r\n> - spy\r\n\r\nThe inn",
    "The inn\n>[!dm-only|wide] spy\nspy, carried on lazily",
    "> [!warning] For the DM\n> > [!note] spy\n> > spy\n>\n> spy\n\nThe inn",
    "> [!info]+ Spoilers\n> spy %%spy\n\nspy%% spy\n> spy\n\nThe inn",
    "%%spy%%> [!secret]\n> spy<!-- spy -->\n\nThe inn",
    "- > [!hidden]\n  > spy\n\nThe inn",
    "\t> [!secret]\n\t> spy\n\nThe inn",
    "[!secret] spy\nspy\n\nThe inn",
    "```ad-secret\nspy\n\nspy\n```\nThe inn",
    "````ad-note\ntitle: GM only\n```\nspy\n```\n\nspy\n````\nThe inn",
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
        "> [!note] The secretary\n> She has a secret.",
        "> [!quote] Sigmund\n> Ask the GM.",
        "+++ Signal lost +++",
        "[Guard]: #1 rule is no running",
        "[Guard]: Halt! (He raises a hand.)",
    ],
)
def test_a_text_without_secrets_is_unchanged(text):
    assert without_secrets(text) == text


def test_a_secret_callout_within_another_ends_with_its_own_quotation():
    text = "> [!note]\n> Ale\n> > [!gm]\n> > spy\n>\n> Bread"
    assert without_secrets(text) == "> [!note]\n> Ale\n\n>\n> Bread"


@pytest.mark.parametrize(
    "text",
    [
        "[[Spies/The inn#A spy]]",
        "[[The spy|The inn]]",
        '[The inn](Spy.md "spy")',
        "[The %%spy%%inn](https://example.org/spy)",
        "[The inn][spy]\n\n[spy]: Spy.md\n  'spy'\n[spy]: spy",
        "The inn![[The spy]]![a spy](spy.png)",
        "The inn ^spy",
    ],
)
def test_the_players_get_a_link_s_words_and_not_where_it_leads(campaign, text):
    assert for_players(campaign, text) == "The inn"


def test_a_note_made_of_public_and_secret_stretches_keeps_just_the_public_ones():
    chance = random.Random(1)
    public = ["ale ", "\n", "\n\n", "[[", "]]", "`", "\\", "(", ")", '"', "> ", "-->", "2d6 "]
    hidden = ["%%spy%%", "%%\n\nspy -->%%", "<!--spy-->", "<!-- %% spy\n\n-->", "<!-- <!-- spy -->"]
    for _ in range(2000):
        stretches = chance.choices(public + hidden, k=12)
        expected = "".join(each for each in stretches if each in public)
        assert without_secrets("".join(stretches)) == expected
