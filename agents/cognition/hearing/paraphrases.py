"""Requests that no pattern catches, known by their likeness in meaning to ones that are labelled. English only."""

import re
from collections.abc import Collection
from functools import cache

import numpy as np

from agents.cognition.hearing.examples import STAND_IN, Floats
from agents.llm import embedder
from agents.llm.seam import ModelError
from agents.memory import words

ALIKE = 0.66
WAYS = {
    "apologise": (
        "you owe Noor an apology",
        "make it up to Noor",
        "bury the hatchet with Noor",
        "admit to Noor that you were wrong",
    ),
    "forgive": ("give Noor another chance", "let it go, Noor did not mean it", "stop holding a grudge against Noor"),
    "forgive the debt": ("let Noor keep the rent", "write off what Noor owes you", "tear up Noor's debt"),
    "thank": ("show Noor some gratitude", "let Noor know you are grateful", "you owe Noor a thank you"),
    "praise": (
        "make Noor's day with a kind word",
        "tell Noor you admire the work",
        "let Noor know how well they are doing",
    ),
    "mock": ("give Noor a piece of your mind", "put Noor in their place", "call Noor a fool", "take Noor down a peg"),
    "kiss": (
        "pour your heart out to Noor",
        "sweep Noor off their feet",
        "be honest with Noor about your feelings",
        "woo Noor",
    ),
    "befriend": ("get closer to Noor", "offer Noor your friendship", "you and Noor should be friends"),
    "accuse": ("make Noor answer for it", "face Noor with what you know", "do not let Noor get away with it"),
    "confess": (
        "get it off your chest",
        "stop lying and tell them what you did",
        "spill your secret",
        "be honest about the hoard",
    ),
    "vote": (
        "cast your ballot for Noor",
        "choose Noor as mayor",
        "Noor should have your support",
        "pick Noor in the election",
    ),
    "canvass": ("win Noor over before the election", "get Noor on your side", "get Noor to support you for mayor"),
    "invite": ("ask Noor to come to your party", "have Noor over for supper", "make sure Noor comes to your gathering"),
    "demand the debt": ("get your money from Noor", "make Noor hand over what is owed", "call in Noor's debt"),
    "pay": ("clear your debt with Noor", "give Noor what you owe", "square up with Noor"),
    "": (
        "go and talk to Noor",
        "have a word with Noor",
        "say hello to Noor",
        "spend time with Noor",
        "go and find Noor",
        "check on Noor",
        "Noor looks sad",
        "you and Noor are funny",
        "you are better than Noor",
        "you do not like Noor",
        "Noor likes you",
        "good luck to you",
    ),
}
"""For the opening of an order in `requests.ORDERS`, other ways of giving it. The last are none of those orders."""


@cache
def _known(model: embedder.Embedder) -> tuple[list[str], Floats]:
    pairs = [(opening, way) for opening, ways in WAYS.items() for way in ways]
    return [opening for opening, _way in pairs], model.embed([way for _opening, way in pairs])


@cache
def vocabulary() -> list[str]:
    return [stem for ways in WAYS.values() for way in ways for stem in words.stems(way, "en")]


def opening(text: str, names: Collection[str]) -> str:
    """How the same request would begin if it were put plainly. Empty if it is like none, or the embedder is away."""
    impersonal = re.sub(rf"\b(?:{'|'.join(map(re.escape, names))})(?=s?\b)", STAND_IN, text)
    try:
        model = embedder.for_language("en")
        openings, meanings = _known(model)
        alike = meanings @ model.embed([impersonal.replace(f"{STAND_IN}s", f"{STAND_IN}'s")])[0]
    except ModelError:
        return ""
    return openings[int(np.argmax(alike))] if alike.max() >= ALIKE else ""
