import random

import pytest

from vtt.session.phones.guest_list import Guest
from vtt.session.phones.joining import Bell, guess_hero, with_newcomers

HEROES = {1: "Mara Voss", 2: "Zoë the Bold", 3: "Brother Tam", 4: "Ilse Voss", 5: "Bartholomew"}
GUESTS = [Guest("Kit", 3), Guest("Sam", 99), Guest("Den", None)]


@pytest.mark.parametrize(
    ("typed", "hero"),
    [
        (" MARA ", 1),
        ("zoe", 2),
        ("Tam", 3),
        ("Pat (Ilse)", 4),
        ("Ilse Voss", 4),
        ("bart", 5),
        ("Bartolomew", 5),
        ("kit", 3),
        *((each, None) for each in ("Voss", "the TV", "Sam", "Den", "Max", "", "🎲")),
    ],
)
def test_a_hero_is_guessed_only_where_a_name_points_at_one(typed, hero):
    assert guess_hero(typed, HEROES, GUESTS) == hero


def test_the_bell_rings_once_for_each_look_and_not_after_a_refusal():
    bell = Bell()
    assert [bell.rings(now) for now in (0, 1, 5000)] == [True, False, False]
    bell.note_look()
    bell.note_refusal("a", 5001)
    assert [bell.rings(now) for now in (5002, 5500, 6000, 6001)] == [False, False, True, False]


def test_no_coming_and_going_moves_a_row_or_swaps_the_one_under_the_pointer():
    chance = random.Random(1)
    places, devices = [], []
    for number in range(2000):
        staying = [each for each in devices if chance.random() < 0.8]
        devices = [*staying[-9:], str(number)]
        pointed_at = chance.randrange(len(places)) if places else None
        after = with_newcomers(places, devices, pointed_at)
        for at, device in enumerate(places):
            assert after[at] == device or (device not in devices and at != pointed_at)
        assert all(after.count(each) == 1 for each in devices)
        assert len(after) <= 11
        places = after
