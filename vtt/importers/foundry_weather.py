"""The weather of a Foundry scene, which is one word."""

from vtt.importers.draft import Draft
from vtt.records.moods import Mood

_MOODS = {
    "rain": Mood(0, 0, rain=0.75),
    "rainstorm": Mood(0, 0, rain=1, mist=0.2, wind=0.55),
    "snow": Mood(0, 0, snow=0.65, wind=0.1),
    "blizzard": Mood(0, 0, snow=1, mist=0.4, wind=0.9),
    "fog": Mood(0, 0, mist=0.6, wind=0.15),
}


def add_weather(draft: Draft, weather: object) -> None:
    """Give a draft the weather of that name, or remark that there is none like it."""
    if isinstance(weather, str) and weather:
        draft.mood = _MOODS.get(weather.lower())
        if draft.mood is None:
            draft.remarks.append(f"its weather, “{weather[:30]}”, is left out")
