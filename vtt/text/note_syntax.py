"""Parses a note for display: Markdown with [[links]], line breaks and the marks of its secrets."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from vtt.text.callouts import HEADER
from vtt.text.markdown import new_parser, plain_in_markdown
from vtt.text.note_markup import LINE_BREAK, LINK
from vtt.text.note_secrets import Secret, find_secrets

# Characters of private use, which pass through the parser as text.
SECRET_BEGINS = "\ue000"
SECRET_ENDS = "\ue001"
_BAR = "\ue002"  # in [[name|label]], where a | would end a table's cell
WIKI_LINK = re.compile(rf"!?(?!\[\[(?:(?!\]\])[^\n]){{0,200}}[{SECRET_BEGINS}{SECRET_ENDS}]){LINK}")
_BREAK = re.compile(rf"{LINE_BREAK}|(?i:<hr ?/?>)")


def with_secrets_marked(text: str) -> str:
    """Return a text with SECRET_BEGINS and SECRET_ENDS in place of its secrets' own marks."""
    text = without_marks(text)
    written = []
    done = 0
    for secret in find_secrets(text):
        written += [text[done : secret.start], _marked(secret)]
        done = secret.end
    return "".join([*written, text[done:]])


def without_marks(text: str) -> str:
    return re.sub(f"[{SECRET_BEGINS}{SECRET_ENDS}{_BAR}]", "\ufffd", text).removeprefix("\ufeff")


def _marked(secret: Secret) -> str:
    """Return a secret between marks, each where it spoils no block and cannot be dropped."""
    words = secret.words
    if secret.kind == "front matter":
        lines = (plain_in_markdown(line.strip()) for line in words.splitlines() if line.strip())
        return SECRET_BEGINS + "\n".join(lines) + f"{SECRET_ENDS}\n"
    ends_block = "\n" in words and words.rstrip(" \t").endswith(("|", "```", "~~~", "---"))
    end = f"\n\n{SECRET_ENDS}" if ends_block else SECRET_ENDS
    if secret.kind == "marked":
        return f"{SECRET_BEGINS}{words}{end}"
    if header := re.match(rf".*?{HEADER}[ \t]*", words):
        return f"{header[0]}{SECRET_BEGINS}{words[header.end() :]}{end}"
    return f"{SECRET_BEGINS}\n{words}{end}"


def parse_note(text: str) -> SyntaxTreeNode:
    """Return a note's tree, in which a node of the type "wiki" holds a [[link]] as written."""
    hidden = WIKI_LINK.sub(lambda found: re.sub(r"\\?\|", _BAR, found[0]), text)
    tokens = _parser().parse(hidden)
    for token in tokens:
        for each in (token, *(token.children or ())):
            each.content = each.content.replace(_BAR, "|")
    return SyntaxTreeNode(tokens)


@cache
def _parser() -> MarkdownIt:
    parser = new_parser()
    parser.inline.ruler.before("link", "wiki", _wiki_link)
    parser.inline.ruler.before("autolink", "break", _line_break)
    return parser


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = WIKI_LINK.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("wiki", "", 0).content = found[0]
        state.pos = found.end()
    return bool(found)


def _line_break(state: StateInline, silent: bool) -> bool:
    found = _BREAK.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("hardbreak", "br", 0)
        state.pos = found.end()
    return bool(found)
