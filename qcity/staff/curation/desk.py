"""What the town's page in the admin shows."""

import json
from typing import Any

from django.contrib.auth.models import User

from agents import cast
from qcity.engine import curating, notes
from qcity.staff.curation import pictures
from qcity.staff.curation.resident_forms import cast_of
from qcity.staff.curation.story_forms import FORTUNES
from qcity.web import town_links
from world import clock, curation, scene, snapshots, weather
from world.inputs import Payload
from world.models import Input, Town
from world.rules import Rules
from world.story import chronicle, dealing

SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0)
RECENT_INPUTS = 8


def overview(town: Town) -> dict[str, Any]:
    things = list(town.things.select_related("type").order_by("number"))
    written, hung = notes.standing(things), pictures.hung_on(things)
    names = dict(town.residents.values_list("slug", "name"))
    return {
        "snapshot": snapshots.current(town),
        "when": f"Day {clock.day(town.time)}, {clock.face(town.time)}",
        "ticking": curating.is_ticking(town),
        "rules": Rules(**town.rules),
        "speeds": sorted({*SPEEDS, town.speed}),
        "weathers": weather.KINDS,
        "fortunes": FORTUNES,
        "goods": goods(town),
        "things": [(t, names.get(t.holder), written.get(t.note or 0), hung.get(t.number)) for t in things],
        "residents": [(row, json.dumps(row.look)) for row in town.residents.order_by("retired", "name")],
        "concerns": cast.check(cast_of(town)),
        "places": town.places.order_by("kind", "name"),
        "types": town.thing_types.order_by("name"),
        "inputs": recent_inputs(town),
        "other_towns": town_links.others(town),
    }


def goods(town: Town) -> list[tuple[str, str]]:
    """Each good's name and whereabouts, with those that have yet to come into play last."""
    present = scene.look(town.pk)
    story, found = present.story, []
    for good in story.goods.values():
        lies = "for sale at" if good.for_sale else "hidden at" if good.hidden else "at"
        holder = f", with {chronicle.name_of(present, good.holder)}" if good.holder else ""
        found.append((good.name, f"{lies} {chronicle.name_of(present, good.at)}{holder}"))
    for entry in dealing.written(present).goods:
        if (due := story.waiting.get(entry.key)) != 0:
            soon = f"held back for {entry.day - 1} days" if entry.day > 1 else "comes when the clock moves"
            found.append((entry.name, f"comes on day {clock.day(due)}" if due else soon))
    return found


def recent_inputs(town: Town) -> list[tuple[Input, str, str]]:
    """Curators' latest inputs, each with what was asked and who asked."""
    asked = list(town.inputs.filter(kind__in=curation.KINDS).order_by("-id")[:RECENT_INPUTS])
    staff = {f"staff:{pk}": name for pk, name in User.objects.filter(is_staff=True).values_list("pk", "username")}
    return [
        (row, summary(row.kind, row.payload), staff.get(row.source, row.source.removeprefix("staff:"))) for row in asked
    ]


def summary(kind: str, payload: Payload) -> str:
    if kind == "pause":
        return "pause" if payload.get("paused") else "resume"
    if kind == "well_level":
        return f"set the well to {payload.get('level')}"
    if kind == "move_in":
        return f"move in {payload.get('resident', {}).get('slug')}"
    if kind == "fortune":
        return f"call a {payload.get('fortune')}"
    subjects = [payload[key] for key in ("slug", "type", "object", "weather", "speed") if key in payload]
    if isinstance(payload.get("rules"), dict):
        subjects += payload["rules"]
    return f"{kind.replace('_', ' ')} {', '.join(map(str, subjects))}".strip()
