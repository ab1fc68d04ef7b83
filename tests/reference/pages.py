"""The pages of the reference, as entries with their examples and commands."""

import re
from dataclasses import dataclass
from pathlib import Path

import resources

PAGES = sorted((Path(resources.__file__).parent / "reference").glob("*.md"))
_EXAMPLE = re.compile(r"^```toml\n(.*?)^```", re.DOTALL | re.MULTILINE)
TRANSCRIPT = re.compile(r"(?<=^```console\n).*?(?=^```)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Entry:
    """A heading, and all under it as far as the next. It has at most one example."""

    page: Path
    text: str

    @property
    def heading(self):
        return self.text.partition("\n")[0]

    @property
    def keys(self):
        return re.findall("`([^`]+)`", self.heading)

    @property
    def name(self):
        return f"{self.page.stem}: {next(iter(self.keys), self.heading.lstrip('# '))}"

    @property
    def example(self):
        (example,) = _EXAMPLE.findall(self.text) or [""]
        return example

    @property
    def transcript(self):
        """Its commands, each after a $ and followed by what it prints."""
        (transcript,) = TRANSCRIPT.findall(self.text) or [""]
        return transcript

    @property
    def game(self):
        """The base game with the example pasted in, as the reference tells its reader to."""
        if self.example == BASE_GAME:
            return BASE_GAME
        top, *rest = re.split(r"^(?=\[)", self.example, maxsplit=1, flags=re.MULTILINE)
        return "\n".join([top, BASE_GAME, *rest])


def entries_of(page):
    text = page.read_text(encoding="utf-8")
    return [Entry(page, each) for each in re.split(r"^(?=##+ )", text, flags=re.MULTILINE)]


ENTRIES = [entry for page in PAGES for entry in entries_of(page)]
EXAMPLES = [entry for entry in ENTRIES if entry.example]
HEADED = {key: entry for entry in ENTRIES for key in entry.keys}
BASE_GAME = HEADED["id"].example
