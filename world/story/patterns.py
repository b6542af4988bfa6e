"""What the observer looks for in the log: the events that open a thread, advance it, and close it."""

from collections.abc import Iterator, Mapping
from typing import Any

from world.terms import Aim, Fact, unpack

Data = Mapping[str, Any]

KIND_OF_WANT = {"build": "project", "own": "quest", "love": "romance", "befriend": "friendship", "grudge": "feud"}
UNTOLD = ("handed", "action", "speech", "thread")
"""Events that only repeat the move or deed beside them."""
TURNING = ("handed", "ballot", "forfeit", "found")
TURNING_STATUS = {
    "commitment": ("kept", "broken"),
    "pardon": ("forgiven",),
    "project": ("finished", "abandoned"),
    "secret": ("exposed", "confessed"),
    "good": ("bought", "stolen", "claimed"),
}
TURNING_OUTCOMES = ("together", "friends", "rejected", "reconciled", "avenged")


def _pursuit(slug: str, aim: Aim) -> str:
    match aim.kind:
        case "build":
            return f"project:{aim.what}"
        case "office":
            return "election"
        case "host":
            return f"gathering:{aim.what}"
        case "uncover" | "hide" | "expose":
            return f"fact:{aim.what}"
        case "pay" | "collect":
            return f"debt:{aim.what}"
        case "befriend":
            return ":".join(("befriend", *sorted((slug, aim.whom))))
        case "amends":
            return f"grudge:{aim.whom}:{slug}"
    return f"{aim.kind}:{slug}:{aim.what or aim.whom}"


def _fact(data: Data) -> str:
    fact = unpack(Fact, data["fact"])
    if fact.kind in ("backs", "bribed"):
        return "election"
    return f"love:{fact.who}:{fact.whom}" if fact.kind == "loves" else f"fact:{fact.key}"


def opening(type: str, data: Data) -> tuple[str, str] | None:
    """The kind and subject of the thread that this event opens, if it opens one."""
    status = data.get("status")
    if type == "secret" and status == "made":
        return "secret", _fact(data)
    if (
        type == "want"
        and status == "new"
        and not data.get("passing")
        and (kind := KIND_OF_WANT.get(data["aim"]["kind"]))
    ):
        return "repair" if data.get("repair") else kind, _pursuit(data["resident"], unpack(Aim, data["aim"]))
    if type == "commitment" and status == "made" and data["term"]["kind"] in ("water", "good"):
        return "debt", f"debt:{data['commitment']}"
    if type == "gathering" and status == "planned":
        return "gathering", f"gathering:{data['gathering']}"
    return ("election", "election") if type == "election" else None


def subjects(type: str, data: Data) -> Iterator[str]:
    """Everything that the event is about."""
    for aim in (*data.get("why", ()), *filter(None, [data.get("aim"), data.get("topic")])):
        yield _pursuit(data["resident"], unpack(Aim, aim))
    if data.get("fact"):
        yield _fact(data)
    for term in filter(None, (data.get("gives"), data.get("gets"), data.get("term"))):
        named = {"work": f"project:{term.get('what')}", "attend": f"gathering:{term.get('what')}", "vote": "election"}
        named["silence"] = f"fact:{term.get('what')}"
        yield f"debt:{term['debt']}" if "debt" in term else named.get(term["kind"], "")
    yield from (f"{key}:{data[key]}" for key in ("project", "gathering") if key in data)
    if "commitment" in data:
        yield f"debt:{data['commitment']}"
    if type == "good" and "resident" in data:
        yield f"own:{data['resident']}:{data['good']}"
    if type in ("stands", "ballot"):
        yield "election"


def ending(type: str, data: Data) -> tuple[str, str] | None:
    """The subject of the thread that this event closes, with the outcome."""
    status = data.get("status", "")
    if type == "secret" and status not in ("made", "seen"):
        return _fact(data), status
    if type == "project" and status != "begun":
        return f"project:{data['project']}", "failed" if data.get("failed") else status
    if type == "want" and status != "new" and data["aim"]["kind"] in KIND_OF_WANT:
        if data["aim"]["kind"] == "build" and data["outcome"] != "moot":
            return None  # A helper may give up, and the work go on.
        return _pursuit(data["resident"], unpack(Aim, data["aim"])), data["outcome"]
    if type in ("commitment", "pardon") and status != "made":
        return f"debt:{data['commitment']}", {"kept": "paid", "broken": "defaulted"}.get(status) or status
    if type == "gathering" and status != "planned":
        return f"gathering:{data['gathering']}", status
    return ("election", f"{data['winner']}-elected") if type == "ballot" else None


def cast(type: str, data: Data) -> list[str]:
    """Those whom the event puts in the middle of its thread."""
    aim, fact = data.get("aim", {}), data.get("fact", {})
    people = (data.get("resident"), data.get("to"), aim.get("whom"), fact.get("whom") if type == "secret" else None)
    return list(filter(None, people))


def turns(type: str, data: Data) -> bool:
    """Whether the event is a turning point: it changes who has, owes, knows for certain, rules or loves."""
    settled = data.get("status") in TURNING_STATUS.get(type, ())
    return type in TURNING or settled or (type == "want" and data.get("outcome") in TURNING_OUTCOMES)
