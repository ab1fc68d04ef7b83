import json
from random import Random

import numpy as np
import pytest

from rules.errors import Refusal
from tests.helpers import encode, picture, points, read_map, save, universal
from vtt.importers.files import read_portrait
from vtt.media.pictures import decoded, vips


def ends(draft, kind="wall"):
    cell = draft.grid.cell
    return [[round(v / cell, 6) for v in (*w.a, *w.b)] for w in draft.walls if w.kind == kind]


def test_the_origin_is_subtracted_objects_are_walls_and_colours_lose_their_alpha(tmp_path):
    document = universal(
        origin=(2, 2),
        line_of_sight=[points((3, 2), (3, 6), (3, 6))],
        objects_line_of_sight=[points((5, 5), (6, 5))],
        portals=[
            {"bounds": points((3, 6), (3, 7)), "closed": True},
            {"bounds": points((4, 4), (5, 4)), "closed": False},
        ],
        lights=[{"position": points((4, 3))[0], "range": 2, "color": "ffFF8000"}],
    )
    draft = read_map(save(tmp_path / "room.dd2vtt", document))
    assert ends(draft) == [[1, 0, 1, 4], [3, 3, 4, 3]]
    assert (ends(draft, "door"), ends(draft, "window")) == ([[1, 4, 1, 5]], [[2, 2, 3, 2]])
    assert [(light.at, light.reach, light.color) for light in draft.lights] == [
        ((40, 20), 40, "#ff8000")
    ]
    assert draft.remarks == []


def test_walls_outside_the_picture_are_left_out_and_counted(tmp_path):
    lines = [points((50, 0), (50, 5)), points((-5, 3), (30, 3)), points((-2, 1), (1, -2))]
    draft = read_map(save(tmp_path / "crop.uvtt", universal(24, 33, line_of_sight=lines)))
    assert ends(draft) == [[-5, 3, 30, 3]]
    assert draft.remarks == ["2 walls left out, lying outside the picture"]


def test_arkenforge_s_four_portals_are_one_door_which_may_be_open(tmp_path):
    def traced(x, closed):
        corners = [(x, 1), (x + 1, 1), (x + 1, 1.2), (x, 1.2)]
        return [{"bounds": points(corners[i], corners[i - 3]), "closed": closed} for i in range(4)]

    draft = read_map(
        save(
            tmp_path / "a.uvtt",
            universal(software="Arkenforge", portals=traced(1, False) + traced(2, True)),
        )
    )
    assert [(wall.kind, wall.door, wall.open) for wall in draft.walls] == [
        ("door", 0, True)
    ] * 4 + [("door", 4, False)] * 4


def test_the_picture_spans_the_map_whatever_its_size(tmp_path):
    document = universal(10, 8) | {
        "resolution": {"map_size": {"x": 5, "y": 2.5}, "pixels_per_grid": 256}
    }
    draft = read_map(save(tmp_path / "odd.json", document))
    assert (draft.width, draft.height, draft.grid.cell) == (200, 100, 40)


def test_a_missing_picture_is_sought_beside_the_file_and_nowhere_else(tmp_path):
    (tmp_path / "secret.png").write_bytes(picture())
    (folder := tmp_path / "maps").mkdir()
    path = save(folder / "room.dd2vtt", universal(image="../secret.png"))
    assert read_map(path).picture is None
    assert "floor is plain" in read_map(path).remarks[0]
    (folder / "Room.JPG").write_bytes(twin := picture(ending=".jpg"))
    assert read_map(path).picture.data == twin


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_reads_the_same(tmp_path, encoding):
    document = universal(line_of_sight=[points((1, 1), (2, 2))], lights=None)
    clean = read_map(save(tmp_path / "a.dd2vtt", document))
    (tmp_path / "a.txt").write_text(
        json.dumps(document, indent=2), encoding=encoding, newline="\r\n"
    )
    assert read_map(tmp_path / "a.txt") == clean


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (lambda: json.dumps(universal()).encode()[:300], "cut short"),
        (lambda: b"", "empty"),
        (lambda: b"%PDF-1.4", "a PDF that is damaged"),
        (lambda: b"[" * 100_000, "damaged"),
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
        (
            lambda: encode(np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8))[:9000],
            "damaged",
        ),
        (
            lambda: encode(
                np.random.default_rng(0).integers(0, 255, (99, 99, 3), np.uint8), ".jpg"
            )[:3000],
            "damaged",
        ),
        (lambda: picture(50_001, 1), "50,000"),
        (lambda: json.dumps(universal(image="bm90IGEgcGljdHVyZQ==")).encode(), "not a PNG"),
        (
            lambda: json.dumps(
                universal() | {"resolution": {"map_size": {"x": 0, "y": 3}}}
            ).encode(),
            "impossible",
        ),
        (
            lambda: json.dumps(universal(line_of_sight=[points((float("nan"), 1))])).encode(),
            "line_of_sight",
        ),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, data, says):
    (tmp_path / "bad.dd2vtt").write_bytes(data())
    with pytest.raises(Refusal, match=f"bad.dd2vtt was not imported: .*{says}"):
        read_map(tmp_path / "bad.dd2vtt")


def test_random_damage_gives_a_map_or_a_plain_refusal(tmp_path):
    document = universal(
        2,
        2,
        line_of_sight=[points((0, 0), (1, 1))],
        lights=[{"position": points((1, 1))[0], "range": 1}],
    )
    rng, outcomes = Random(0), set()
    for _ in range(150):
        data = bytearray(json.dumps(document).encode())
        data[rng.randrange(len(data))] = rng.choice(b'09-e"[]{}, x\xff')
        (tmp_path / "m").write_bytes(data)
        try:
            outcomes.add(read_map(tmp_path / "m").width > 0)
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("crypt_30x20", 20),
        ("Crypt [20 x 30]", 20),
        ("crypt 50ppi", 50),
        ("crypt_10x10", 60),
        ("600x400", 60),
    ],
)
def test_a_name_alone_gives_a_cell_s_length_but_no_grid(tmp_path, name, cell):
    (path := tmp_path / f"{name}.webp").write_bytes(picture(600, 400, ending=".webp"))
    draft = read_map(path)
    assert (draft.grid.cell, draft.grid.kind) == (cell, "none")
    assert "no grid was found" in draft.remarks[0]


@pytest.mark.parametrize("form", ["turned", "cmyk", "grey", "deep", "clear"])
def test_pictures_as_cameras_and_editors_save_them(tmp_path, form):
    image = vips().Image.new_from_buffer(picture(60, 40, 128), "").copy()
    if form == "turned":
        image = image.rot270().copy()
        image.set_type(vips().GValue.gint_type, "orientation", 6)
    spaces = {"cmyk": "cmyk", "grey": "b-w", "deep": "rgb16"}
    image = image.bandjoin(255) if form == "clear" else image.colourspace(spaces.get(form, "srgb"))
    (path := tmp_path / "map").write_bytes(
        image.write_to_buffer(".jpg" if form in ("turned", "cmyk") else ".png")
    )
    pixels = decoded(read_map(path).picture.data).numpy()
    assert pixels.shape == (40, 60, 3)
    assert abs(pixels.astype(int) - 128).max() < 12
    assert decoded(read_portrait(path).face).numpy().shape == (384, 384, 3)


def test_real_exports_agree_with_their_recorded_facts(real_maps):
    facts = json.loads((real_maps / "facts.json").read_text())
    files = {name: fact for name, fact in facts.items() if name.startswith(("uvtt/", "images/dd-"))}
    assert len(files) >= 13
    for name, fact in files.items():
        draft = read_map(real_maps / name)
        assert draft.grid.in_cells((draft.width, draft.height)) == (fact["columns"], fact["rows"])
        if name.startswith("uvtt/"):
            touching = fact["wall_segments_touching_picture"] + fact["object_segments"]
            assert 0 <= touching - len(ends(draft)) <= fact["zero_length_segments"]
            assert (
                len(ends(draft, "door") + ends(draft, "window")) == fact["portals_touching_picture"]
            )
            assert len(draft.lights) == fact["lights"]


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        (
            {"resolution": {"map_size": {"x": 1e9, "y": 3}}},
            "“resolution > map_size > x” is out of range, and must be at most 1,000,000",
        ),
        (
            {"line_of_sight": [points((0, 0), (1, -1e7))]},
            "> item 1 > item 2 > y” is out of range, and must be at least -1,000,000",
        ),
        ({"resolution": {"map_size": {"x": 10**400, "y": 3}}}, "x” is out of range"),
        ({"resolution": {"map_size": {"x": "wide", "y": 3}}}, "x” must be a number"),
        ({"resolution": {}}, "“resolution” has no map_size"),
        ({"portals": 3}, "“portals” must be a list"),
    ],
)
def test_wrong_data_is_refused_in_plain_words(tmp_path, keys, says):
    with pytest.raises(Refusal) as refusal:
        read_map(save(tmp_path / "bad.dd2vtt", universal() | keys))
    assert str(refusal.value).endswith(f"{says}.")
