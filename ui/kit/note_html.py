"""Writes a note as the HTML that Qt lays out. Every tag is ours: the note's words are escaped."""

import re
from collections.abc import Callable
from functools import partial
from html import escape
from urllib.parse import unquote

import msgspec
from markdown_it.tree import SyntaxTreeNode

from rules.dice.in_text import rolls_in
from ui.kit import theme
from ui.kit.note_inks import NoteInks
from vtt.text.callouts import HEADER, title_of_kind
from vtt.text.note_markup import BLOCK_ID, Destination, NotePart, wiki_part
from vtt.text.note_syntax import (
    SECRET_BEGINS,
    SECRET_ENDS,
    WIKI_LINK,
    parse_note,
    with_secrets_marked,
    without_marks,
)

_SECRET_TINT = "#3d2f57"
_SECRET_INK = theme.SIDES["neutral"]
_CALLOUT_COLOURS = {
    **dict.fromkeys(("warning", "caution", "attention", "question", "help", "faq"), theme.ACCENT),
    **dict.fromkeys(("danger", "error", "failure", "fail", "missing", "bug"), theme.BAD),
    **dict.fromkeys(("tip", "hint", "important", "success", "check", "done"), theme.GOOD),
    **dict.fromkeys(("quote", "cite"), theme.MUTED),
}
_INLINE_TAGS = {"em": "i", "strong": "b", "s": "s"}
_TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
_FENCED_SETTINGS = re.compile(r"(?:(?:title|collapse|icon|color):.*\n)*")
_MOST_FENCED_DEPTH = 4


class NoteLink(msgspec.Struct, frozen=True):
    """Something in a note that can be clicked: a link, a picture or dice."""

    part: NotePart
    is_secret: bool


def anchor_name(heading: str) -> str:
    """Return the anchor of a heading or a ^block, alike for "Night watch" and "night-watch"."""
    return "at-" + re.sub(r"[\W_]", "", heading.casefold())


class NoteHtml:
    """One note as HTML, with the links and anchors that it has.

    `picture_tag` gives a picture's tag, or nothing if there is no such picture. `leads_to` gives
    what a link names. Without it this is the players' version, in which nothing is a link.
    """

    def __init__(
        self,
        text: str,
        picture_tag: Callable[[NotePart], str],
        leads_to: Callable[[NotePart], Destination | None] | None,
        gap: int,
        inks: NoteInks,
    ) -> None:
        self.links: dict[str, NoteLink] = {}  # by address
        self.anchors: set[str] = set()
        self._picture_tag = picture_tag
        self._leads_to = leads_to
        self._gap = gap
        self._inks = inks
        self._in_secret = False
        self._in_link = False
        self._fenced_depth = 0
        marked = with_secrets_marked(text) if leads_to else without_marks(text)
        self.html = self._blocks(parse_note(marked).children)

    def _blocks(self, nodes: list[SyntaxTreeNode], is_first: bool = True) -> str:
        html = ""
        for node in nodes:
            html += self._block(node, 0 if is_first and not html else self._gap)
        return html

    def _block(self, node: SyntaxTreeNode, gap: int) -> str:
        """Return one block, with `gap` pixels above it."""
        margins = f'style="margin-top:{gap}px; margin-bottom:0"'
        match node.type:
            case "paragraph":
                words = self._paragraph(node.children[0].children)
                return f"<p {margins}>{words}</p>" if words else ""
            case "heading":
                spans = node.children[0].children
                anchor = self._anchor("".join(map(_bare_words, spans)))
                return f"<{node.tag} {margins}>{anchor}{self._inline(spans)}</{node.tag}>"
            case "bullet_list" | "ordered_list":
                items = "".join(self._list_item(each) for each in node.children)
                start = int(node.attrs.get("start", 1))
                return f'<{node.tag} start="{start}" {margins}>{items}</{node.tag}>'
            case "blockquote":
                return self._quotation(node, gap)
            case "fence" if node.info.startswith("ad-") and self._fenced_depth < _MOST_FENCED_DEPTH:
                return self._fenced_callout(node, gap)
            case "fence" | "code_block":
                code = self._code(node.content.rstrip("\n"))
                style = f"margin-top:{gap}px; margin-bottom:0; white-space:pre-wrap"
                return f'<p style="{style}"><code>{code}</code></p>'
            case "table":
                return self._table(node, gap)
            case "hr":
                return f'<hr style="background-color:{self._inks.rule}">'
            case "footnote_reference":
                label = f"<p {margins}><sup>{self._words(node.meta['label'])}</sup> "
                return re.sub("^(<p [^>]*>)?", lambda _: label, self._blocks(node.children))
        return self._blocks(node.children)

    def _paragraph(self, spans: list[SyntaxTreeNode]) -> str:
        """Return a paragraph's words, with an anchor in place of any ^name at its end."""
        last = spans[-1].token if spans and spans[-1].type == "text" else None
        if last and (found := re.search(BLOCK_ID, last.content)):
            last.content = last.content[: found.start()]
            return self._anchor(found[1]) + self._inline(spans)
        return self._inline(spans)

    def _anchor(self, heading: str) -> str:
        name = anchor_name(heading)
        if name in self.anchors or not self._leads_to:
            return ""
        self.anchors.add(name)
        return f'<a name="{name}">\u200b</a>'

    def _list_item(self, item: SyntaxTreeNode) -> str:
        if not item.children or item.children[0].type != "paragraph":
            return f"<li>{self._blocks(item.children)}</li>"
        spans = item.children[0].children[0].children
        first = spans[0].token if spans and spans[0].type == "text" else None
        if first and first.content[:4] in _TASKS:
            first.content = _TASKS[first.content[:4]] + first.content[4:]
        return f"<li>{self._paragraph(spans)}{self._blocks(item.children[1:])}</li>"

    def _table(self, table: SyntaxTreeNode, gap: int) -> str:
        rows = ""
        for row in (row for section in table.children for row in section.children):
            cells = [self._paragraph(cell.children[0].children) for cell in row.children]
            if any(words and not words.endswith("\u200b</a>") for words in cells):
                rows += (
                    "<tr>"
                    + "".join(map(partial(_cell, self._inks.rule), row.children, cells))
                    + "</tr>"
                )
        style = f"margin-top:{gap}px; border-collapse:collapse"
        return f'<table cellpadding="{self._gap // 2}" style="{style}">{rows}</table>'

    def _quotation(self, quote: SyntaxTreeNode, gap: int) -> str:
        """Return a quotation, or a callout if it begins like one."""
        opens_with_words = quote.children and quote.children[0].type == "paragraph"
        spans = quote.children[0].children[0].children if opens_with_words else []
        first = spans[0].token if spans and spans[0].type == "text" else None
        header = re.match(rf"{HEADER}\s*", first.content) if first else None
        if not (first and header):
            return self._box(self._blocks(quote.children), theme.FAINT, "", gap)
        first.content = first.content[header.end() :]
        breaks = (place for place, span in enumerate(spans) if span.type.endswith("break"))
        title_end = next(breaks, len(spans))
        is_secret = first.content.startswith(SECRET_BEGINS)
        title = self._inline(spans[:title_end]) or self._words(title_of_kind(header["kind"]))
        words = self._paragraph(spans[title_end + 1 :])
        body = f'<p style="margin:0">{words}</p>' if words else ""
        body += self._blocks(quote.children[1:], is_first=False)
        return self._callout(header["kind"], title, body, is_secret, gap)

    def _fenced_callout(self, fence: SyntaxTreeNode, gap: int) -> str:
        """Return a callout as the Admonition plugin writes it: settings, and then Markdown."""
        kind = fence.info.removeprefix("ad-")
        settings = _FENCED_SETTINGS.match(fence.content)
        assert settings is not None
        named = re.search(r"^title:(.*)", settings[0], re.MULTILINE)
        title = self._running(named[1].strip() if named else title_of_kind(kind))
        is_secret = self._in_secret
        self._fenced_depth += 1
        body = self._blocks(parse_note(fence.content[settings.end() :]).children)
        self._fenced_depth -= 1
        return self._callout(kind, title, body, is_secret, gap)

    def _callout(self, kind: str, title: str, body: str, is_secret: bool, gap: int) -> str:
        colour = _CALLOUT_COLOURS.get(kind.partition("|")[0].casefold(), theme.SIDES["party"])
        colour = _SECRET_INK if is_secret else self._inks.toned(colour)
        head = f'<p style="margin:0; color:{colour}"><b>{title}</b></p>'
        return self._box(
            head + body, colour, _SECRET_TINT if is_secret else self._inks.callout, gap
        )

    def _box(self, content: str, edge: str, fill: str, gap: int) -> str:
        style = f"border-left:{max(3, self._gap // 2)}px solid {edge}; padding:{self._gap}px"
        if fill:
            style += f"; background-color:{fill}"
        return (
            f'<table width="100%" style="margin-top:{gap}px; border-collapse:collapse">'
            f'<tr><td style="{style}">{content}</td></tr></table>'
        )

    def _inline(self, spans: list[SyntaxTreeNode]) -> str:
        return "".join(map(self._span, spans))

    def _span(self, span: SyntaxTreeNode) -> str:
        match span.type:
            case "text":
                pieces = re.split(r"==(?=\S)(.{1,500}?)(?<=\S)==", span.content)
                return "".join(
                    f'<span style="color:{self._inks.highlight}">{words}</span>'
                    if place % 2
                    else words
                    for place, words in enumerate(map(self._running, pieces))
                )
            case "softbreak" | "hardbreak":
                return "<br>"
            case "code_inline":
                return f"<code>{self._code(span.content)}</code>"
            case "wiki":
                return self._wiki(span.content)
            case "image":
                address = unquote(str(span.attrs["src"]))
                return self._picture(NotePart("picture", address, span.content))
            case "link":
                was_in_link = self._in_link
                self._in_link = True
                words = self._inline(span.children)
                self._in_link = was_in_link
                return self._link(NotePart("link", unquote(str(span.attrs["href"]))), words)
            case "footnote_ref":
                return f"<sup>{self._words(span.meta['label'])}</sup>"
        tag = _INLINE_TAGS.get(span.type, "span")
        return f"<{tag}>{self._inline(span.children)}</{tag}>"

    def _code(self, code: str) -> str:
        """Return code, whose links and dice work too, since stat blocks are written in it."""
        html = ""
        done = 0
        for found in WIKI_LINK.finditer(code):
            html += self._running(code[done : found.start()]) + self._wiki(found[0])
            done = found.end()
        return (html + self._running(code[done:])).replace("\n", "<br>")

    def _wiki(self, source: str) -> str:
        part = wiki_part(source)
        if part.kind == "picture":
            return self._picture(part)
        return self._link(part, self._words(part.label or _shown_address(part.text)))

    def _picture(self, part: NotePart) -> str:
        """Return a picture, or else for the GM a link to the table or note that is named so."""
        if tag := self._picture_tag(part):
            return self._link(part, tag)
        if not self._leads_to:
            return ""
        if part.leads_outside:
            return self._words("(a picture from outside is not loaded)")
        if self._leads_to(part) == "table":
            return self._link(part, f"<b>{self._words(f'Roll on {part.text}')}</b>")
        return self._link(part, self._words(_shown_address(part.text)))

    def _running(self, text: str) -> str:
        """Return running text, with its dice as links and its secrets labelled and tinted."""
        html = ""
        for piece in re.split(f"([{SECRET_BEGINS}{SECRET_ENDS}])", text):
            if piece == SECRET_BEGINS:
                self._in_secret = True
                html += f'<b style="color:{_SECRET_INK}">{self._words("Secret: ")}</b>'
            elif piece == SECRET_ENDS:
                self._in_secret = False
            else:
                done = 0
                for start, end in rolls_in(piece) if self._leads_to else ():
                    dice = piece[start:end]
                    html += self._words(piece[done:start])
                    html += self._link(NotePart("dice", dice), self._words(dice))
                    done = end
                html += self._words(piece[done:])
        return html

    def _words(self, text: str) -> str:
        if self._in_secret and text:
            return f'<span style="background-color:{_SECRET_TINT}">{escape(text)}</span>'
        return escape(text)

    def _link(self, part: NotePart, html: str) -> str:
        """Return some HTML as a link to a part, muted if that leads nowhere yet."""
        if SECRET_ENDS in part.text + part.label:
            self._in_secret = False
        if not self._leads_to or self._in_link:
            return html
        address = f"part:{len(self.links)}"
        self.links[address] = NoteLink(part, self._in_secret)
        works = part.kind == "dice" or self._leads_to(part)
        return (
            f'<a href="{address}" style="color:{theme.ACCENT if works else theme.MUTED}">{html}</a>'
        )


def _cell(rule: str, cell: SyntaxTreeNode, words: str) -> str:
    alignment = str(cell.attrs.get("style", "")).partition(":")[2] or "left"
    style = f"border:1px solid {rule}"
    return f'<{cell.tag} align="{alignment}" style="{style}">{words}</{cell.tag}>'


def _shown_address(address: str) -> str:
    return re.sub(r"(?<=\S)#\^?", " > ", address).removeprefix("#")


def _bare_words(span: SyntaxTreeNode) -> str:
    if span.type == "wiki":
        part = wiki_part(span.content)
        return part.label or part.text
    return "".join(map(_bare_words, span.children)) if span.is_nested else span.content
