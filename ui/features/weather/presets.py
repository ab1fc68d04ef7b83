"""The weathers and tints that the GM is offered, and their words and icons."""

from dataclasses import dataclass

from vtt.records.moods import WEATHER_KINDS, Mood, TintKind, WeatherKind


@dataclass(frozen=True)
class Preset:
    """A weather that is set with one click. It leaves the tint and the wind's direction alone."""

    name: str
    icon: str
    strengths: dict[WeatherKind, float]
    wind: float

    @property
    def changes(self) -> dict[str, float]:
        """The fields of a `Mood` that it sets."""
        return {
            **{kind: self.strengths.get(kind, 0.0) for kind in WEATHER_KINDS},
            "wind": self.wind,
        }


PRESETS = (
    Preset("Clear", "weather-sunny", {}, wind=0.2),
    Preset("Drizzle", "weather-rainy", {"rain": 0.35, "mist": 0.1}, wind=0.1),
    Preset("Rain", "weather-pouring", {"rain": 0.75}, wind=0.2),
    Preset("Storm", "weather-lightning-rainy", {"rain": 1.0, "lightning": 0.7}, wind=0.55),
    Preset("Snow", "weather-snowy", {"snow": 0.65}, wind=0.1),
    Preset("Blizzard", "weather-snowy-heavy", {"snow": 1.0, "mist": 0.4}, wind=0.9),
    Preset("Mist", "weather-fog", {"mist": 0.6}, wind=0.15),
    Preset("Embers", "fire", {"embers": 0.75}, wind=0.25),
)
TINTS: dict[TintKind, str] = {
    "none": "None",
    "clock": "Follow the clock",
    "dawn": "Dawn",
    "dusk": "Dusk",
    "night": "Night",
    "color": "A colour",
}
WINDS = dict(zip(range(0, 360, 45), "→↘↓↙←↖↑↗", strict=True))
_ICONS: dict[WeatherKind, str] = {
    "lightning": "weather-lightning-rainy",
    "snow": "weather-snowy",
    "rain": "weather-pouring",
    "embers": "fire",
    "mist": "weather-fog",
}


def preset_of(mood: Mood) -> Preset | None:
    return next((each for each in PRESETS if each.strengths == mood.strengths), None)


def icon_of(mood: Mood) -> str:
    """Return the icon of a mood's most striking weather, or else of its tint."""
    otherwise = "weather-partly-cloudy" if mood.tint == "none" else "weather-sunset"
    return next((icon for kind, icon in _ICONS.items() if kind in mood.strengths), otherwise)


def described(mood: Mood) -> str:
    """Return what is set, such as "rain 75%, tint: dusk", or nothing."""
    parts = [f"{kind} {strength:.0%}" for kind, strength in mood.strengths.items()]
    if mood.tint != "none":
        parts.append(f"tint: {TINTS[mood.tint].lower()}")
    return ", ".join(parts)
