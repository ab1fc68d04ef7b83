"""Writes small PDFs. Places are in points from the top left of a page of 600 by 800."""

import zlib

import numpy as np

from tests.helpers import encode

WIDTH = 600
HEIGHT = 800


def noise(width, height, seed=1):
    """Pixels that show any shift, flip or blur."""
    return np.random.default_rng(seed).integers(90, 256, (height, width, 3), np.uint8)


def text(x, y, words, size=10, bold=False):
    """A line in a font whose letters are 0.6 of its size wide, with its baseline at `y`."""
    escaped = words.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{'B' if bold else 'F'} {size} Tf {x} {HEIGHT - y} Td ({escaped}) Tj ET\n"


def lines(x, y, *rows, leading=12):
    return "".join(text(x, y + leading * place, row) for place, row in enumerate(rows))


def placed(name, x, y, width, height):
    return f"q {width} 0 0 {height} {x} {HEIGHT - y - height} cm /{name} Do Q\n"


class Book:
    """A PDF in the making."""

    def __init__(self):
        self._objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b""]  # then pages, resources
        self._pages = []
        self._named = []

    def _add(self, entries, stream=None):
        if stream is None:
            self._objects.append(f"<<{entries}>>".encode())
        else:
            head = f"<<{entries}/Length {len(stream)}>>\nstream\n".encode()
            self._objects.append(head + stream + b"\nendstream")
        return len(self._objects)

    def _name(self, number):
        self._named.append(number)
        return f"X{number}"

    def image(self, pixels, mask=None, jpeg=False):
        """Store pixels, and return their name."""

        def entries(of, space):
            size = f"/Width {of.shape[1]}/Height {of.shape[0]}"
            return f"/Subtype/Image{size}/BitsPerComponent 8/ColorSpace/{space}"

        head = entries(pixels, "DeviceRGB")
        if mask is not None:
            head += f"/SMask {self._add(entries(mask, 'DeviceGray'), mask.tobytes())} 0 R"
        if jpeg:
            return self._name(self._add(f"{head}/Filter/DCTDecode", encode(pixels, ".jpg")))
        return self._name(self._add(f"{head}/Filter/FlateDecode", zlib.compress(pixels.tobytes())))

    def group(self, content, matrix="1 0 0 1 0 0"):
        head = f"/Subtype/Form/BBox[0 0 {WIDTH} {HEIGHT}]/Matrix[{matrix}]/Resources 3 0 R"
        return self._name(self._add(head, content.encode("cp1252")))

    def page(self, content, more="", box=f"0 0 {WIDTH} {HEIGHT}"):
        stream = self._add("", content.encode("cp1252"))
        head = f"/Type/Page/Parent 2 0 R/MediaBox[{box}]/Resources 3 0 R"
        self._pages.append(self._add(f"{head}/Contents {stream} 0 R{more}"))
        return self

    def data(self, password=False):
        kids = " ".join(f"{number} 0 R" for number in self._pages)
        self._objects[1] = f"<</Type/Pages/Count {len(self._pages)}/Kids[{kids}]>>".encode()
        font = "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/Courier{}>>"
        fonts = f"/F{font.format('')}/B{font.format('-Bold')}"
        named = "".join(f"/X{number} {number} 0 R" for number in self._named)
        self._objects[2] = f"<</Font<<{fonts}>>/XObject<<{named}>>>>".encode()
        file = b"%PDF-1.4\n"
        index = f"xref\n0 {len(self._objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(self._objects, 1):
            index += f"{len(file):010} 00000 n \n"
            file += f"{number} 0 obj\n".encode() + body + b"\nendobj\n"
        trailer = f"/Size {len(self._objects) + 1}/Root 1 0 R"
        if password:
            key = "ab" * 32
            trailer += f"/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>"
        return file + f"{index}trailer\n<<{trailer}>>\nstartxref\n{len(file)}\n%%EOF".encode()
