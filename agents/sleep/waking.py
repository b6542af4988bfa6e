"""In the tick: by day, the town is told what each resident dreamt, and what that changed."""

from typing import Any

from agents.models import Adapter
from world import clock
from world.scene import Scene
from world.story import chronicle

LOOK_TICKS = 20
"""One resident is told of at a time, so that each has the ticker for a while."""
TOLD = 2


def tell(scene: Scene) -> None:
    if scene.town.tick % LOOK_TICKS or clock.is_night(scene.town.time) or not scene.rules.adapters:
        return
    untold = Adapter.objects.filter(untold=True, status=Adapter.Status.PASSED, mind__resident__town=scene.town)
    found = untold.order_by("pk").values_list("pk", "mind__resident__slug", "dream", "changes").first()
    if found is None:
        return
    number, slug, dream, changes = found
    Adapter.objects.filter(pk=number).update(untold=False)
    if slug in scene.residents:
        crux = {key: value for key, value in dream["ways"][0].items() if key != "chosen"}
        dreamt = chronicle.record(scene, "dream", 7, resident=slug, **_present(scene, crux))
        for change in changes[:TOLD]:
            chronicle.record(scene, "learned", 6, [dreamt.seq], resident=slug, **_present(scene, change))


def _present(scene: Scene, about: dict[str, Any]) -> dict[str, Any]:
    """Without a `to` that names nobody in town."""
    return {key: value for key, value in about.items() if key != "to" or value in scene.residents}
