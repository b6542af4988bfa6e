"""The weather, which is the same for everyone."""

import random
from typing import Any

from world.scene import Scene

NEXT = {
    "clear": {"clear": 80, "cloudy": 12, "windy": 8},
    "cloudy": {"cloudy": 50, "clear": 25, "rainy": 17, "windy": 8},
    "rainy": {"rainy": 50, "cloudy": 40, "windy": 10},
    "windy": {"windy": 50, "clear": 30, "cloudy": 20},
}
"""The chance, in percent, of each weather an hour after each other."""
KINDS = tuple(NEXT)


def following(weather: str, dice: random.Random) -> str:
    return dice.choices(list(NEXT[weather]), list(NEXT[weather].values()))[0]


def set_to(scene: Scene, weather: str, **told: Any) -> None:
    if weather != scene.town.weather:
        scene.town.weather = weather
        scene.emit("weather", 5 if weather == "rainy" else 2, weather=weather, **told)
