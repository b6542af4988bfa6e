"""A town's events as lines for a terminal."""

from collections import defaultdict

from django.utils import translation

from moderation import gate
from world import clock, vernacular
from world.models import Event, Town
from world.story import dreaming, plain

LINES = {
    "speech": '{resident} to {to} ({tone}): "{text}"',
    "move": "[{plain}]",
    "worded": '{resident}: "{text}" [{plain}]',
    "story": "* {plain}",
    "open": "? {question}",
    "closed": "! {question} ({outcome})",
    "aside": '{resident} says: "{text}"',
    "thought": "{resident} thinks: {text}",
    "post": "{resident} posts: {text}",
    "reflection": "{resident} reflects: {text}",
    "plan": "{resident} plans: {text}",
    "replan": "{resident} changes plans.",
    "narration": "Narrator: {text}",
    "heard": '{viewer} to {resident}: "{message}" {resident}: "{text}" Chose {chosen} ({p_with}), or else {without}.',
    "action": "{resident} -> {verb} {target} [{by}]",
    "drew": "{resident} draws {amount}; {level} left in {well}.",
    "well_dry": "{resident} finds {well} dry.",
    "gave": "{resident} gives {water} to {to}.",
    "parched": "{resident} is parched.",
    "no_food": "{resident} finds no food at {cafe}.",
    "harvest": "{resident} harvests {amount} meals.",
    "crops_wilted": "The crops wilt.",
    "rebuffed": "{to} does not want to talk to {resident}.",
    "weather": "The weather turns {weather}.",
    "day": "--- Day {day} ---",
}
USUAL = {"well": "the well", "water": "water", "cafe": "the cafe"}


class Transcript:
    def __init__(self, town: Town, *, actions: bool = False) -> None:
        self.names = dict(town.residents.values_list("slug", "name"))
        self.actions, self.language = actions, town.language
        self.vernacular = vernacular.of(town)

    def line(self, event: Event) -> str:
        """The event in words, or "" if it is too small to tell."""
        data, kind = event.data, event.type
        kind = "aside" if kind == "speech" and not data["to"] else kind
        kind = "replan" if kind == "plan" and data["revised"] else kind
        kind = "worded" if kind == "move" and data["text"] else data["status"] if kind == "thread" else kind
        kind = "story" if kind in plain.TEMPLATES and kind != "handed" and event.salience > 3 else kind
        kind = "story" if kind in dreaming.SENTENCES else kind
        if (kind == "speech" and "move" in data) or data.get("echo"):
            return ""
        if kind not in LINES or (kind == "action" and not self.actions) or (kind == "plan" and not data["text"]):
            return ""
        texts = gate.visible(event.utterances)
        with translation.override(self.language), vernacular.using(self.vernacular):
            words = defaultdict(str, plain.told(event.type, data, event.time, texts))
        words |= {word: self.vernacular.get(word, usual) for word, usual in USUAL.items()}
        words |= {key: self.names.get(data[key], data[key]) for key in ("resident", "to") if data.get(key)}
        words |= {key: texts.get(data[key], "…") for key in Event.TEXT_KEYS if key in data}
        told = "".join(filter(str.isprintable, LINES[kind].format_map(words)))
        return f"{clock.face(event.time)}  {told}"
