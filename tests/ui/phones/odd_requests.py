"""Requests that a device may legally send: what its page offers, mixed with absurd values."""

import json

from vtt.server.publishing import to_json
from vtt.server.requests import read_request

DICE = (
    *("d20", "3d6 + 1", "4dF", "100d1000", "100d6!>1", "100d1000!>25", "(d100)d100", "d(d1000)"),
    *("d6 / 0", "d6 / (d2 - 1)", "d1000000000", "d6 * 999999999 * 999999999", "0d6", "-1d6", "d0"),
    *("d20 >= 1e308", "100d20kh50 >= 500", "(1/0)d6", "(2.5)d6", "d6 # %%x", "@hp", "", "\0"),
    "(" * 90 + "d6" + ")" * 90,
    "d6" + "*99999" * 32,
)
WORDS = (
    *("0", "1", "-1", "2.5", "99", "1000", "999999", "-999999", "1e308", "nan", "1/0", "yes"),
    *("", " ", "name", "hp", "2d6", "1000d1000", "<b>", "%%", "\0", "9" * 200),
)
NUMBERS = 0, 1, -1, 2, 6, 20, 999_999, -999_999, 2**63 - 1
COORDINATES = 0, 1e6, -1e6, 1e-300, 150.0, 250.0, 450.0, 777.7


class OddRequests:
    """Makes one phone's requests. `parts` gives what the phone holds."""

    def __init__(self, chance, parts):
        self._chance = chance
        self._parts = parts
        self.form = None  # the latest that was asked for, and the reply
        self._filled = None
        self.makers = {
            "TakeHarm": self._harm,
            "AdjustValue": lambda: self._value() | {"by": self._pick(NUMBERS[:-1])},
            "PickValue": self._picked_value,
            "TakeInHand": lambda: {"item": self._item()},
            "AddItem": self._new_item,
            "RemoveItem": lambda: {"item": self._item()},
            "Ping": lambda: {"at": self._point()},
            "PickUp": dict,
            "Lead": lambda: {"to": self._point()},
            "Drop": self._drop,
            "LetGo": dict,
            "PrepareRoll": self._new_roll,
            "MakeRoll": self._filled_roll,
            "RollFreely": lambda: {"text": self._pick(DICE)},
            "DropRoll": self._question,
            "SendFaces": self._faces,
            "SendTotal": self._total,
            "SendChoice": lambda: self._question() | {"option": abs(self._pick(NUMBERS))},
            "TakeOffer": self._offer,
            "Measure": lambda: {side: self._pick((1, 16384)) for side in ("width", "height")},
        }

    def make(self, kind):
        request = read_request(json.dumps({"type": kind, **self.makers[kind]()}))
        assert request is not None, kind
        return request

    def _pick(self, values):
        return self._chance.choice(values)

    def _usually(self, offered, otherwise):
        return self._pick(offered) if offered and self._chance.random() < 0.85 else otherwise

    def _part(self, name):
        return as_sent(self._parts().get(name)) or {}

    def _on_sheet(self, has):
        return [each for each in _objects_in(self._part("sheet")) if has(each)]

    def _point(self):
        return [self._pick(COORDINATES), self._pick(COORDINATES)]

    def _harm(self):
        params = self._on_sheet(lambda each: "heals" in each)
        harm = self._usually(params, {"heals": True, "params": [{"key": "hp", "options": []}]})
        given = {
            each["key"]: self._pick([option["key"] for option in each["options"]] or ["yes"])
            for each in harm["params"]
        }
        return {"amount": self._pick((1, 2, 3, 999_999)), "heals": harm["heals"], "given": given}

    def _item(self):
        wrong = {"list": self._pick(WORDS), "place": self._pick(NUMBERS), "name": ""}
        item = self._usually([each["ref"] for each in self._on_sheet(lambda x: "ref" in x)], wrong)
        return self._usually([item], item | {"place": self._pick(NUMBERS)})

    def _values(self):
        """Each value that the player may change, with its item if it has one."""
        items = self._on_sheet(lambda each: "ref" in each)
        found = [(value, item["ref"]) for item in items for value in item["values"]]
        return found + [(each, None) for each in self._on_sheet(lambda x: x.get("by_player"))]

    def _value(self):
        value, item = self._usually(self._values(), ({"key": self._pick(WORDS)}, self._item()))
        return {"key": value["key"], "item": item}

    def _picked_value(self):
        choices = [each["key"] for value, _ in self._values() for each in value.get("options", ())]
        return self._value() | {"value": self._pick([True, False, self._pick(WORDS), *choices])}

    def _new_item(self):
        lists = self._on_sheet(lambda each: "presets" in each)
        listed = self._usually(lists, {"key": self._pick(WORDS), "presets": []})
        names = [each["name"] for each in listed["presets"]]
        return {"key": listed["key"], "name": self._usually(names, self._pick(WORDS))}

    def _drop(self):
        return {"at": self._usually(self._part("own_way").get("points", [])[-1:], self._point())}

    def _new_roll(self):
        rolls = self._on_sheet(lambda each: "action" in each)
        self._filled = self._usually(rolls, {"action": self._pick(WORDS), "params": {"a": ""}})
        self.form = None
        return self._filled

    def _filled_roll(self):
        if not self.form:
            return self._new_roll()
        values = {}
        for param in self.form["params"]:
            if self._chance.random() < 0.5:
                options = [each["value"] for each in param["options"]]
                value = self._usually(options, self._pick(WORDS))
                values[param["key"]] = self._usually([value], [value] * 20)
        target = self._usually([each["key"] for each in self.form["targets"]], "")
        return self._filled | {"target": target, "values": values}

    def _question(self):
        return {"question": self._usually([self._part("question").get("number", 0)], -1)}

    def _faces(self):
        dice = self._part("question").get("dice", [])
        faces = [[sides, self._pick((1, sides))] for sides in dice]
        wrong = [[self._pick(NUMBERS), self._pick(NUMBERS)]] * self._pick((1, 100))
        return self._question() | {"faces": self._usually([faces, faces, []], wrong)}

    def _total(self):
        total = self._pick((None, 0, 12, 9999, -9999))
        return self._question() | {"total": total, "natural": self._pick((None, *NUMBERS))}

    def _offer(self):
        number = self._part("offer").get("number", 0)
        return {"offer": number, "option": self._usually([0], abs(self._pick(NUMBERS)))}


def as_sent(view):
    return json.loads(to_json(view, lambda file: file.name))


def _objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _objects_in(each)
