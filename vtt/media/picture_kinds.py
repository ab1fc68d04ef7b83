"""Tells the kind of a picture file from its first bytes, also of kinds that cannot be read."""

import re

from rules.errors import Refusal

READABLE = ("PNG", "JPEG", "WebP", "AVIF", "GIF", "TIFF")
HEAD = 4096  # bytes; an SVG may have comments before its first tag

# The first that matches decides. AVIF, HEIC, sound and video share one container, whose `ftyp` box
# lists the brands that the file keeps to.
_BEGINNINGS = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "WebP": rb"RIFF....WEBP",
    "GIF": rb"GIF8",
    "camera raw": rb"II\*\0....CR\x02|\0...ftypcrx |FUJIFILMCCD-RAW",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"\0...ftyp(?:....){0,12}avi[fs]",
    "HEIC": rb"\0...ftyp(?:hei[cxms]|hev[cxms]|mif1|msf1)",
    "video": rb"\0...ftyp(?!M4[ABP] )|\x1a\x45\xdf\xa3|RIFF....AVI ",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "Photoshop": rb"8BPS\0",
    "GIMP": rb"gimp xcf ",
    "BMP": rb"BM....\0\0\0\0",
    "SVG": rb"(?:\xef\xbb\xbf)?\s*+(?>(?:<\?.*?\?>|<!--.*?-->)\s*+)*+<(?:svg|!DOCTYPE svg)\b",
}
_EXPORT = "Export it as PNG or JPEG"
_REFUSALS = {
    "HEIC": "it is a HEIC photo, which cannot be read. Export it as JPEG",
    "camera raw": "it is a camera’s raw photo, which cannot be read. Export it as JPEG",
    "video": "it is a video, and only a map can be one, as WebM or MP4. Export a frame as PNG",
    "JPEG XL": f"it is a JPEG XL picture, which cannot be read. {_EXPORT}",
    "JPEG 2000": f"it is a JPEG 2000 picture, which cannot be read. {_EXPORT}",
    "Photoshop": f"it is a Photoshop (PSD) file, which cannot be read. {_EXPORT}",
    "GIMP": f"it is a GIMP (XCF) file, which cannot be read. {_EXPORT}",
    "BMP": f"it is a BMP picture, which cannot be read. {_EXPORT}",
    "SVG": "it is an SVG drawing, which cannot be read. Export it as PNG",
}


def kind_of(data: bytes) -> str | None:
    """Return the name of a picture's kind, or None if the file does not begin as any does."""
    head = data[:HEAD]
    kinds = (kind for kind, start in _BEGINNINGS.items() if re.match(start, head, re.DOTALL))
    return next(kinds, None)


def check_readable(data: bytes) -> None:
    """Refuse a file that is no picture, or one that cannot be read, and say what to export."""
    kind = kind_of(data)
    if kind is None:
        raise Refusal(f"it is not a {', '.join(READABLE[:-1])} or {READABLE[-1]} picture")
    if kind not in READABLE:
        raise Refusal(_REFUSALS[kind])


def is_marked_animated(data: bytes) -> bool:
    """Return whether a PNG or AVIF says that it moves. libvips sees one still in those."""
    if kind_of(data) == "PNG":
        return b"\0\0\0\x08acTL" in data[: data.find(b"IDAT")]
    return kind_of(data) == "AVIF" and data[8:12] == b"avis"
