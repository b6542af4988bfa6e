"""Giving a town its arm's rules and perturbations, through the same doors that curators and viewers use."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from agents.models import Mind
from audience.models import PENDING, Reply, Viewer
from moderation import gate
from moderation.models import Utterance
from qcity.engine import curating
from qcity.lab.design import Arm, Change, Design, Message, Perturbation
from world import inputs, scene
from world.inputs import Refused
from world.loading import rows
from world.models import Town
from world.towns.problems import Location, quote, suggest
from world.towns.schema import BORN_WITH

SOURCE = "lab"


def texts(perturbation: Perturbation) -> Iterator[tuple[Location, str]]:
    """Everything in it that a resident would hear, read or be told it is."""
    spoken = {"text", "sender", "note", "name", "role", "biography", "voice"}
    given = perturbation.model_dump()[perturbation.kind]
    for key, value in given.items() if isinstance(given, dict) else ():
        if key in spoken and value:
            yield (perturbation.kind, key), value
    for index, memory in enumerate(perturbation.newcomer.memories if perturbation.newcomer else ()):
        yield ("newcomer", "memories", index), memory


def prepare(town: Town, design: Design, arm: Arm) -> None:
    """Set the cast and the rules before the first tick. Raises Refused."""
    set_stage(town, design, arm)
    recast(town, arm)


def _ask(town: Town, kind: str, payload: inputs.Payload) -> None:
    outcome = curating.ask(town, kind, payload, source=SOURCE)
    if outcome.status == "refused":
        raise Refused(outcome.reason)


def apply_now(town: Town) -> None:
    """Apply the lab's waiting inputs without a tick. Raises Refused."""
    waiting = list(town.inputs.filter(status="pending", source=SOURCE).values_list("pk", flat=True))
    with scene.hold(town.pk) as held:
        inputs.apply_pending(held, pk__in=waiting)
    if refused := town.inputs.filter(pk__in=waiting, status="refused").first():
        raise Refused(refused.reason)


def set_stage(town: Town, design: Design, arm: Arm) -> None:
    cast = town.residents.filter(retired=False).order_by("id").values_list("slug", flat=True)
    leaving = [slug for slug in cast if design.residents and slug not in design.residents]
    for slug in leaving:
        _ask(town, "retire_resident", {"slug": slug})
    _ask(town, "rules", {"rules": design.rules_of(arm)})


def recast(town: Town, arm: Arm) -> None:
    """Change who the residents are, what they want and what they think with."""
    for resident in town.residents.filter(retired=False).order_by("id"):
        change = arm.residents.get(resident.slug, Change())
        edits = change.model_dump(exclude={"wants"}, exclude_defaults=True)
        if edits := ({"model": arm.model} if arm.model else {}) | edits:
            present = rows.resident_spec(resident).model_dump(
                mode="json", exclude=set(BORN_WITH), exclude_defaults=True
            )
            _ask(town, "edit_resident", present | edits | {"traits": present.get("traits", {}) | change.traits})
        if change.wants is not None:
            wanted = [
                want.model_dump(mode="json", exclude_defaults=True) | {"who": resident.slug} for want in change.wants
            ]
            inputs.submit(town.pk, "rewrite_wants", {"resident": resident.slug, "wants": wanted}, source=SOURCE)
            apply_now(town)
            # No input reaches a mind, but this one is a copy, and nobody else has it yet.
            for mind in Mind.objects.filter(resident=resident):
                Mind.objects.filter(pk=mind.pk).update(story=mind.story | {"wants": []})


def give(town: Town, perturbation: Perturbation) -> int:
    """It takes effect in the next tick. Its text has passed the gate when the experiment was accepted.

    Returns how many messages were not sent, because the sender's last to that resident is still waiting.
    """
    if perturbation.message:
        return _write(town, perturbation.message, again=bool(perturbation.every))
    inputs.submit(town.pk, *_as_input(town, perturbation), source=SOURCE)
    return 0


def _as_input(town: Town, asked: Perturbation) -> tuple[str, dict[str, Any]]:
    if asked.rumour:
        return "overhear", {"residents": asked.rumour.to, "text": _record(town, asked.rumour.text, "note").pk}
    if asked.object:
        view = scene.look(town.pk)
        if (place := view.places.get(asked.object.place)) is None:
            raise Refused(f"There is no place {quote(asked.object.place)}. {suggest(asked.object.place, view.places)}")
        note = _record(town, asked.object.note, "note").pk if asked.object.note else None
        return "place_object", {"type": asked.object.type, "x": place.door_x, "y": place.door_y, "note": note}
    if asked.well:
        return "well", asked.well.model_dump(exclude_none=True)
    if asked.newcomer:
        return "add_resident", asked.newcomer.model_dump(mode="json", exclude_defaults=True)
    return "weather", {"weather": asked.weather}


def _write(town: Town, message: Message, *, again: bool) -> int:
    """Join each resident's line as a viewer of this town alone. One who writes `again` is the same viewer each time."""
    cast = {resident.slug: resident for resident in town.residents.filter(retired=False).order_by("id")}
    recipients = message.recipients(cast)
    if stranger := next((slug for slug in recipients if slug not in cast), None):
        raise Refused(f"There is no resident {quote(stranger)}. {suggest(stranger, cast)}")
    known = Viewer.objects.filter(name__scope=town.slug, name__author=SOURCE, name__text=message.sender).order_by("id")
    viewer = (again and known.first()) or Viewer.objects.create(name=_record(town, message.sender, "name"))
    waiting = set(town.replies.filter(viewer=viewer, status__in=PENDING).values_list("resident__slug", flat=True))
    for slug in (slug for slug in recipients if slug not in waiting):
        sent = {"utterance": _record(town, message.text, "reply"), "status": "queued", "queued_at": timezone.now()}
        Reply.objects.create(town=town, resident=cast[slug], viewer=viewer, **sent)
    return len(waiting.intersection(recipients))


def _record(town: Town, text: str, kind: str) -> Utterance:
    where = {"scope": town.slug, "language": town.language}
    return gate.record(text, gate.Verdict("approve"), kind=kind, author=SOURCE, **where)  # type: ignore[arg-type]


def untaken(town: Town, tick: int) -> list[str]:
    """A sentence for each treatment since `tick` that did not reach the town."""
    refused = town.inputs.filter(source=SOURCE, status="refused", tick__gte=tick).order_by("id")
    unheard = town.replies.filter(utterance__author=SOURCE, seq=None).order_by("created_at")
    return [
        *(f"An input ({row.kind}) was refused: {row.reason}" for row in refused),
        *(f"A message to {reply.resident.name} was not heard. {reply.reason}".strip() for reply in unheard),
    ]
