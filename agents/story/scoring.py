"""A move's score, for viewers: how far it moved belief in its fact, and regard, among those who heard it."""

from collections.abc import Mapping

from agents.minds import Minds
from agents.story import witnessing
from world.models import Event
from world.terms import Fact, unpack

FAINTEST_BELIEF, FAINTEST_REGARD = 0.05, 2
"""Less than this is not worth a line."""
LISTED = 6
"""Of each, so that a move made before a crowd is no larger on the wire."""


def witness(minds: Minds, event: Event, texts: Mapping[int, str]) -> None:
    """Let the move take effect, and write what it moved into its event, which this tick has yet to commit."""
    data, here = event.data, minds.scene.residents
    fact = unpack(Fact, data["fact"]) if data.get("fact") else None
    present = [slug for slug in (data["listener"], data["resident"], *data["overheard"]) if slug in here]
    subjects = [slug for slug in (data["resident"], data["listener"], fact and fact.who) if slug in here]

    def sure() -> dict[str, float]:
        beliefs = {slug: minds.inner(here[slug]).belief(fact.key) for slug in present} if fact else {}
        return {slug: round(belief.sure, 2) if belief else 0.0 for slug, belief in beliefs.items()}

    def regard() -> dict[tuple[str, str], float]:
        views = {slug: minds.outlook(here[slug]) for slug in present}
        return {(a, b): min(100, max(-100, views[a].regard(b))) for a in present for b in subjects if a != b}

    was_sure, had_regard = sure(), regard()
    witnessing.witness(minds, event, texts)
    beliefs = [
        {"resident": slug, "was": was_sure[slug], "now": now}
        for slug, now in sure().items()
        if abs(now - was_sure[slug]) >= FAINTEST_BELIEF
    ]
    regards = [
        {"resident": one, "for": other, "change": change}
        for (one, other), now in regard().items()
        if abs(change := round(now - had_regard[one, other])) >= FAINTEST_REGARD
    ]
    data |= {key: moved[:LISTED] for key, moved in (("beliefs", beliefs), ("regards", regards)) if moved}
