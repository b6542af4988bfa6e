"""What a takedown does to minds. `references` says which of these serves which table."""

from agents import plans, queue
from agents.inner import Inner
from agents.models import Decision, Memory, Mind, Relationship, Remark
from world.terms import pack, unpack


def memories(family: list[int]) -> None:
    Memory.objects.filter(sources__overlap=family).delete()  # Their embeddings and index terms go with them.


def relationships(family: list[int]) -> None:
    Relationship.objects.filter(sources__overlap=family).update(belief="", sources=[])


def remarks(family: list[int]) -> None:
    Remark.objects.filter(text__in=family).delete()


def decisions(family: list[int]) -> None:
    queue.withdraw(family)
    Decision.objects.filter(sources__overlap=family).update(prompt=None, line_prompt=None, voice="")


def minds(family: list[int]) -> None:
    Mind.objects.filter(intention__in=family).update(intention=None)
    for mind in Mind.objects.only("plan", "story"):
        inner = unpack(Inner, mind.story)
        inner.withdraw(family)
        if (story := pack(inner)) != mind.story:
            Mind.objects.filter(pk=mind.pk).update(story=story)
        if (plan := plans.without(mind.plan, family)) != mind.plan:
            Mind.objects.filter(pk=mind.pk).update(plan=plan)
