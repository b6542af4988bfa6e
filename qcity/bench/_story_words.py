"""How well a model words moves, and how much say it has in choosing them."""

import random
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from django.db.models import Sum

from agents.cognition import faults
from agents.models import Memory
from moderation import gate
from qcity.engine import headless
from qcity.engine.transcript import Transcript
from world import clock
from world.models import Town
from world.story import plain

SAMPLE, DRAWS = 60, 30


def measure(town: Town, hours: int, report: Callable[[str], None]) -> dict[str, Any]:
    """`sample` and `changed_sample` are for reading: whether a line says its move is not something code can settle."""
    transcript, started = Transcript(town), time.monotonic()
    events = []
    for event in headless.run(town, town.time + hours * clock.HOUR):
        events.append(event)
        if line := transcript.line(event):
            report(line)
    minutes = (time.monotonic() - started) / 60
    moves = [event for event in events if event.type == "move"]
    texts = gate.visible(number for event in events for number in event.utterances)
    worded = [event for event in moves if event.data["text"] in texts]
    aired = [texts[e.data["text"]] for e in events if e.type in ("speech", "post") and e.data["text"] in texts]
    stored = " ".join(
        Memory.objects.filter(mind__resident__town=town)
        .exclude(text__contains='said: "')
        .exclude(text__contains="posted")
        .values_list("text", flat=True)
    )
    turns = list(town.decisions.filter(kind="turn", effects__has_key="unaided").order_by("id"))
    changed = [turn for turn in turns if turn.chosen != turn.effects["unaided"]]
    choices, dice = [turn for turn in turns if len(turn.options) > 1], random.Random(0)
    return {
        "moves": len(moves),
        "moves_a_minute_of_computing": round(len(moves) / minutes, 1),
        "seconds": dict(town.decisions.values_list("kind").annotate(Sum("seconds")).order_by("kind")),
        "worded": round(len(worded) / max(1, len(moves)), 3),
        "redraws": Counter(why for turn in turns for why in turn.effects.get("redraws", ())),
        "recited": [line for line in aired if faults.echoes(line, stored) and len(line.split()) >= faults.ECHO_WORDS],
        "aired_twice": len(aired) - len({line.casefold() for line in aired}),
        "changed": round(len(changed) / max(1, len(turns)), 3),
        "changed_where_there_was_a_choice": round(len(changed) / max(1, len(choices)), 3),
        "sample": [
            [plain.sentence("move", event.data, event.time, texts), texts[event.data["text"]]]
            for event in dice.sample(worded, min(SAMPLE, len(worded)))
        ],
        "changed_sample": [
            {
                "moment": turn.prompt["user"].split("\n")[-4:-1],
                "model": turn.options[turn.chosen]["label"],
                "urges": turn.options[turn.effects["unaided"]]["label"],
            }
            for turn in dice.sample(changed, min(DRAWS, len(changed)))
            if turn.prompt
        ],
    }
