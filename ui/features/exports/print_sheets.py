"""Character sheets on paper, laid out from the game's own sections."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import QImage, QImageWriter, QPainter, QTextDocument

from rules.schema.system import Section, System
from rules.sheets.field_texts import field_text, item_line
from rules.sheets.paragraphs import paragraphs_of, without_repeats
from rules.sheets.sheet import Sheet
from rules.sheets.values import Values, applies
from ui.features.exports.paper import pdf_file
from ui.kit import theme
from ui.kit.ticks import Ticks
from vtt.campaign.campaign import Campaign
from vtt.records.characters import Character
from vtt.secrecy.own_sheet import own_sheet
from vtt.secrecy.public_names import public_name
from vtt.text.note_markup import without_secrets

_DOTS = 96
_FINER = 4  # a picture's dots to one of the page's
_FACE = 64  # dots
_BESIDE_FACE = 12
_ACROSS = 7  # small fields in a row
_SMALL_CELL = f'<td width="{100 / _ACROSS:.2f}%">'
_TABLE = '<table class="ruled" width="100%" cellpadding="3" border="1">'
_STYLE = """
    body { color: black } small { color: #555 }
    .ruled { border-collapse: collapse } .ruled td { border: 1px solid #aaa }
    h1 { margin: 0 } h3 { margin: 9px 0 2px 0 }
"""


def print_sheets(
    campaign: Campaign, characters: Sequence[Character], path: Path, paper: str
) -> None:
    """Print sheets, each on a new page.

    Secret conditions and marked text are left out of all.
    """
    document = QTextDocument()
    pages = []
    document.setDefaultFont(theme.font(11))
    document.setDefaultStyleSheet(_STYLE)
    for place, each in enumerate(characters):
        sheet = own_sheet(campaign, each.id)
        face = ""
        if each.picture:
            image = QImage.fromData(campaign.files.read(each.picture))
            document.addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(f"face:{place}"), image
            )
            picture = f'<img src="face:{place}" width="{_FACE}" height="{_FACE}">'
            face = f'<td width="{_FACE + _BESIDE_FACE}">{picture}</td>'
        new_page = ' style="page-break-before:always"' if place else ""
        about = f"{sheet.game.system.name} · {campaign.settings.name}"
        name = printed_name(campaign, each)
        title = f'<td valign="middle"><h1>{escape(name)}</h1><small>{escape(about)}</small></td>'
        pages.append(f'<table width="100%"{new_page}><tr>{face}{title}</tr></table>')
        for section in sheet.game.system.sheet:
            pages += _section_html(sheet, section)
    with pdf_file(path, paper, _DOTS, margin=15) as writer:
        document.documentLayout().setPaintDevice(writer)
        document.setPageSize(QSizeF(writer.width(), writer.height()))
        document.setHtml(f"<body style='white-space: pre-wrap'>{''.join(pages)}</body>")
        document.print_(writer)


def printed_name(campaign: Campaign, character: Character) -> str:
    """Return the name on a sheet: the public one, if the sheet is a player's."""
    if campaign.sheet(character.id).who.open:
        return public_name(character)
    return character.name


def _section_html(sheet: Sheet, section: Section) -> Iterator[str]:
    """Yield a section's HTML: its small fields as a table, then each list and each note."""
    system = sheet.game.system
    if section.style == "conditions" and sheet.conditions:
        labels = ", ".join(
            escape(without_secrets(system.condition(each.name).label)) for each in sheet.conditions
        )
        yield f"<p><b>Conditions:</b> {labels}</p>"
    if section.style == "text":
        for name, text in paragraphs_of(without_repeats(section, system), sheet):
            yield f'<p style="margin: 0"><b>{escape(name)}</b> {escape(text)}</p>'
        return
    specs = {key: system.fields[key] for key in section.fields}
    shown = {key: spec for key, spec in specs.items() if applies(spec.show, sheet)}
    small = [key for key, spec in shown.items() if spec.type not in ("list", "notes")]
    if small:
        yield f"<h3>{escape(section.title)}</h3>" if section.title else "<h3></h3>"
        cells = [
            f"{_SMALL_CELL}<small>{escape(shown[key].label)}</small><br>"
            f"<big><b>{_field_html(system, sheet, key) or '&nbsp;'}</b></big></td>"
            for key in small
        ]
        cells += [f"{_SMALL_CELL}</td>"] * (-len(cells) % _ACROSS)
        rows = ("".join(cells[i : i + _ACROSS]) for i in range(0, len(cells), _ACROSS))
        yield f"{_TABLE}<tr>{'</tr><tr>'.join(rows)}</tr></table>"
    for key, spec in shown.items():
        if spec.type == "list":
            items = (
                f'<tr><td width="28%"><b>{escape(item.name)}</b></td>'
                f"<td>{_item_ticks(item)}{escape(item_line(system, spec, item))}</td></tr>"
                for item in sheet.items(key)
            )
            spare = '<tr><td width="28%">&nbsp;</td><td></td></tr>'  # to write in
            yield f"<h3>{escape(spec.label)}</h3>{_TABLE}{''.join(items)}{spare}</table>"
        elif spec.type == "notes":
            text = escape(field_text(system, sheet, key)).replace("\n", "<br>")
            yield f"<h3>{escape(spec.label)}</h3>{_TABLE}<tr><td>{text}<br></td></tr></table>"


def _item_ticks(item: Values) -> str:
    """Return an item's clocks and boxes, with their labels if it has several."""
    drawn = [key for key, spec in item.specs.items() if spec.style and applies(spec.show, item)]
    labels = {key: f"{escape(item.label(key))} " if drawn[1:] else "" for key in drawn}
    return "".join(f"{label}{_ticks_html(item, key)} " for key, label in labels.items())


def _field_html(system: System, sheet: Sheet, key: str) -> str:
    if sheet.specs[key].style:
        return _ticks_html(sheet, key)
    return escape(field_text(system, sheet, key))


def _ticks_html(values: Values, key: str) -> str:
    """Return a clock or boxes as a picture, pale enough to mark with a pencil."""
    filled, _, most = values.ticks(key)
    ticks = Ticks(values.specs[key].style, filled, most)
    height = 30 if ticks.style == "clock" else 11
    width = round(ticks.width(height))
    image = QImage(width * _FINER, height * _FINER, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(_FINER, _FINER)
        ticks.paint(painter, QRectF(0, 0, width, height), fill="#aaaaaa", line="black")
    png = QBuffer()
    QImageWriter(png, b"png").write(image)
    source = f"data:image/png;base64,{b64encode(png.data().data()).decode()}"
    return f'<img src="{source}" width="{width}" height="{height}" align="middle">'
