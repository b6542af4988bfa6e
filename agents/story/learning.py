"""Coming to believe something, and what that does to regard."""

from agents.inner import Evidence
from agents.minds import Minds
from agents.story import wants
from world.ledger import Post
from world.models import Resident
from world.terms import Aim, Fact

BLAME = 14
"""The regard that certainty of the worst wrong costs. It is twice that with the one who was wronged."""


def learn(minds: Minds, resident: Resident, fact: Fact, evidence: Evidence) -> None:
    """Nobody takes another's word for what they did themselves. A belief that weakens gives regard back."""
    scene, view = minds.scene, minds.outlook(resident)
    if fact.who == resident.slug and evidence.how != "did":
        return
    moved = view.inner.weigh(fact, evidence, scene.town.time)
    subject = scene.residents.get(fact.who)
    if not moved or subject is None or subject is resident:
        return
    wronged = fact.whom == resident.slug and fact.kind != "bribed"
    blame = BLAME * fact.gravity * (1 + wronged) * (0.6 + 0.8 * view.traits.temper)
    blame /= max(1, len(view.against(fact.who))) ** 0.7  # Each further wrong surprises less.
    minds.relate(resident, subject, moved * (3 if fact.kind == "helped" else -blame))
    if wronged and fact.gravity and moved > 0.3:
        minds.feel(resident, {"anger": 0.7 * fact.gravity})
        resent(minds, resident, fact.who, fact.gravity, evidence.seq)


def resent(minds: Minds, resident: Resident, slug: str, hurt: float, cause: int) -> None:
    """The hot-tempered bear a grudge soonest, and least against those they like."""
    view = minds.outlook(resident)
    chance = hurt * (0.3 + view.traits.temper) - view.regard(slug) / 100
    if view.since(f"grudge {slug}") > 48 and minds.scene.dice(resident.slug, "grudge", slug).random() < chance:
        wants.form(minds, resident, Aim("grudge", slug), 0.4 + 0.3 * hurt, 3, [cause])


def regret(minds: Minds, resident: Resident, slug: str, cause: int) -> None:
    view = minds.outlook(resident)
    chance = view.scruples + view.regard(slug) / 80 - 0.1
    if slug in minds.scene.residents and minds.scene.dice(resident.slug, "regret", slug).random() < chance:
        wants.form(minds, resident, Aim("amends", slug), 0.5, 2, [cause])


def read_post(minds: Minds, reader: Resident, post: Post) -> None:
    if post.fact:
        weight = round(0.7 * minds.outlook(reader).trust(post.author), 3)
        learn(minds, reader, post.fact, Evidence("read", weight, post.author, post.seq, post.quote or post.text))
