"""What a video model is told about a shot. It is in English, and holds nothing that a viewer or a model wrote."""

from dataclasses import dataclass

from django.utils import translation

from audience.threads import Beat
from qcity.episodes.cut import Line
from qcity.episodes.storyboard import likeness
from world import clock
from world.public import State
from world.story import acts, plain

LONGEST = 800
"""Characters. Wan's older models drop the rest."""
STYLES = {
    view: f"{look}, true to the first frame. One continuous shot. No writing on screen."
    for view, look in {"2d": "Hand-animated pixel art", "3d": "An animated miniature village of blocky figures"}.items()
}
AVOID = "text, subtitles, logos, photorealism, new characters, changing clothes, cuts, violence, nudity"
MANNERS = {
    "friendly": ("speaks with an open smile", "listens and nods"),
    "warm": ("speaks gently and leans closer", "listens, touched"),
    "neutral": ("speaks with small gestures", "listens"),
    "teasing": ("speaks with a sly grin", "raises an eyebrow"),
    "worried": ("speaks anxiously and fidgets", "watches closely"),
    "sharp": ("speaks curtly with folded arms", "frowns"),
    "hostile": ("speaks angrily and points a finger", "draws back"),
}
"""For the tone of a move: what its speaker does, and its listener."""
WEATHERS = {"clear": "a clear sky", "cloudy": "an overcast sky", "rainy": "falling rain", "windy": "a strong wind"}


@dataclass(frozen=True)
class Direction:
    action: str
    cast: dict[str, str]
    """Each likeness, by slug."""
    setting: str
    camera: str
    style: str

    @property
    def prompt(self) -> str:
        told = " ".join([self.action, *(f"{each}." for each in self.cast.values()), self.setting])
        ending = f" {self.camera} {self.style}"
        return " ".join(told.split())[: LONGEST - len(ending)].rstrip() + ending


def direct(line: Line, beat: Beat, town: State, *, close: bool, view: str = "2d") -> Direction:
    """`town` is as it stood at the beat."""
    residents = {resident["slug"]: resident for resident in town["residents"]}
    cast = [residents[slug] for slug in line.cast if slug in residents]
    with translation.override("en"):
        action = [plain.sentence(beat["type"], beat["data"], beat["time"], {})]
    if beat["type"] == "move":
        manners = MANNERS[acts.ACTS[beat["data"]["act"]].tone]
        # In 3D the camera goes round them, so the map does not say who is on the left.
        named = (who["name"] + _side(who, cast) * (view == "2d") for who in cast)
        action += [f"{who} {does}." for who, does in zip(named, manners, strict=False)]
    return Direction(
        action=" ".join(action),
        cast={resident["slug"]: likeness.describe(resident) for resident in cast},
        setting=_setting(town, next(filter(None, (each.get("place") for each in (beat["data"], *cast))), None)),
        camera="The camera holds still." if close else "The camera pushes in slowly.",
        style=STYLES[view],
    )


def _side(resident: State, cast: list[State]) -> str:
    columns = sorted(each["x"] for each in cast)
    if columns[0] == columns[-1]:
        return ""
    return ", on the left," if resident["x"] == columns[0] else ", on the right,"


def _setting(town: State, slug: str | None) -> str:
    place = next((place["name"] for place in town["places"] if place["slug"] == slug), "a village path")
    return f"Setting: {place}, {clock.block(town['time'])}, {WEATHERS[town['weather']]}."
