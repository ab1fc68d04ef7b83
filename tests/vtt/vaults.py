"""Folders of notes as Obsidian keeps them, and importing one."""

from random import Random

from tests.helpers import picture
from vtt.importers.notes import read_notes
from vtt.media.pictures import unwatched
from vtt.operations.note_imports import storing_notes

LOOT = "| d4 | Loot |\n|---|---|\n| 1 | Rope |\n| 2 | Salt |\n| 3 | Oil |\n| 4 | Tar |\n"


def write_files(root, files):
    """Write texts or bytes by their paths under `root`, and return that."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def read_folder(root):
    files = sorted(each for each in root.rglob("*") if each.suffix in (".md", ".txt"))
    return read_notes(root, files, unwatched)


def store(campaign, bundle):
    """Store a bundle to the end, and return the line for the GM."""
    storing = storing_notes(campaign, bundle)
    while True:
        try:
            next(storing)
        except StopIteration as end:
            return end.value[2]


def import_folder(campaign, root, files=None):
    return store(campaign, read_folder(write_files(root, files or {})))


def large_vault(root, count):
    """Write notes of 2,500 characters and 20 links. 1 in 10 has a table, 1 in 50 a picture."""
    chance = Random(1)
    words = ["salt", "road", "tower", "Søren’s", "**old**", "bell", "2d6", "marsh", "keeps", "the"]
    files = {".obsidian/app.json": "{}"}
    for number in range(count):
        text = f"---\naliases: [Site {number}]\n---\n# Place {number}\n> [!note] Aloud\n> Fog.\n\n"
        for _ in range(20):
            text += f"{' '.join(chance.choices(words, k=20))} [[Place {chance.randrange(count)}]]\n"
        if number % 10 == 0:
            text += f"\n{LOOT}"
        if number % 50 == 0:
            text += f"\n![[View {number}.png|300]]\n"
            files[f"art/View {number}.png"] = picture(800, 600, (number % 250, number // 250, 90))
        files[f"Region {number % 5}/Place {number}.md"] = text
    return write_files(root, files)
