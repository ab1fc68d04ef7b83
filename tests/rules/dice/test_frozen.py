"""The classes of a roll refuse a wrong call, and their fields never change."""

import pytest

from rules.dice.frozen import Frozen, replace


@pytest.fixture
def step():
    class Step(Frozen, uncompared=("at",)):
        name: str
        at: int = 0

    return Step


@pytest.mark.parametrize(
    "call",
    [
        lambda step: step(),
        lambda step: step(at=1),
        lambda step: step("a", 1, 2),
        lambda step: step("a", name="b"),
        lambda step: step("a", place=1),
        lambda step: replace(step("a"), title="b"),
        lambda step: type("Longer", (step,), {}),
        lambda step: type("Other", (Frozen,), {}, uncompared=("at",)),
    ],
)
def test_a_wrong_call_is_refused_the_first_time_and_after(step, call):
    for _ in range(2):
        with pytest.raises(TypeError):
            call(step)


def test_fields_are_compared_and_copied_and_never_changed(step):
    first = step("a")
    moved = replace(first, at=3)
    assert (first.at, moved.at, moved.name) == (0, 3, "a")
    assert len({first, moved, step(name="b")}) == 2
    with pytest.raises(AttributeError):
        first.name = "b"
    with pytest.raises(AttributeError):
        del first.name
