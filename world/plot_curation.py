"""Curators' inputs that feed the story: goods, turns of fortune, and plots from a file."""

from typing import Literal

from world.curation import curated, revise
from world.inputs import Refused
from world.scene import Scene
from world.story import dealing, fortune
from world.towns.part import Part
from world.towns.plots import GoodSpec, Plots
from world.towns.problems import quote


class Fortune(Part):
    fortune: Literal["drought", "thaw", "leak", "pedlar"]


@curated("place_good", GoodSpec)
def place_good(scene: Scene, good: GoodSpec) -> None:
    if not scene.rules.stories:
        raise Refused("Goods need the rule stories, which is off.")
    if good.key in scene.story.waiting:
        raise Refused(f"This town has already had a good with the slug {quote(good.slug)}. Choose another.")
    revise(scene, goods=lambda goods: [*goods, good])


@curated("fortune", Fortune)
def call_fortune(scene: Scene, asked: Fortune) -> None:
    """It comes when the clock next moves: nobody would notice it in a town that is not ticking."""
    kind = asked.fortune
    if kind in scene.story.coming:
        raise Refused(f"A {kind} is already coming, as soon as the clock moves.")
    if kind in fortune.FLOWS and scene.rules.well_rule != "steady":
        raise Refused(f"A {kind} changes only a well whose well_rule is steady.")
    if kind == "leak" and scene.town.well_level * fortune.LEAKS < 1:
        raise Refused("The well has too little water to leak.")
    if kind == "pedlar" and not fortune.stall(scene):
        raise Refused("A pedlar needs a market or a plaza.")
    if kind == "pedlar" and not fortune.wares(scene):
        raise Refused("The town already has one of everything that the pedlar sells. Place a good for sale instead.")
    scene.story.coming.append(kind)


@curated("add_plots", Plots)
def add_plots(scene: Scene, plots: Plots) -> None:
    revise(scene, **dealing.written(scene).joined(plots).sections())
