import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
REFERENCE = sorted((ROOT / "resources" / "reference").glob("*.md"))
SOURCE_PATH = r"(?:rules|vtt|ui|tests|resources|packaging)/[\w./-]*"


def read(path):
    return path.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def links(page):
    prose = re.sub("`[^`]*`", "", read(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize(
    "page", PAGES + REFERENCE, ids=lambda page: page.relative_to(ROOT).as_posix()
)
def test_all_that_a_page_points_at_is_there(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)
    for path in re.findall(rf"`({SOURCE_PATH})`", read(page)):
        assert (ROOT / path).exists()
    for name, path in re.findall(rf"`(\w+)` in `({SOURCE_PATH}\.py)`", read(page)):
        assert re.search(
            rf"(class|def) {name}\b|^\s*{name}\b.* = ", read(ROOT / path), re.MULTILINE
        )


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {target for target, _ in links(index)}
    assert set(PAGES) - listed == {ROOT / "README.md", index}


def test_the_guide_to_system_files_lists_every_page_of_the_reference():
    listed = {target for target, _ in links(ROOT / "docs" / "reference" / "system-files.md")}
    assert set(REFERENCE) <= listed


def test_the_reference_links_only_to_pages_that_come_with_the_program():
    assert {target for page in REFERENCE for target, _ in links(page)} <= set(REFERENCE)
