"""The fault drill's moderator, who takes lines down at awkward moments and then searches for what is left of them."""

import random
from collections import Counter

from django.db import connection
from django.db.models import Max, Q

from agents.inner import Inner
from agents.models import Adapter, Decision, Memory, Message, Mind, Relationship
from audience.models import Reply
from moderation import review
from moderation.models import AuditEntry, Utterance
from qcity.bench._drill_viewers import MARKER
from qcity.engine import takedown
from world.models import Town
from world.terms import unpack

MOMENTS = ("queued", "thinking", "decided", "aired")


class Censor:
    def __init__(self, town: Town) -> None:
        self.town, self.dice = town, random.Random(0)
        self.erased: list[int] = []
        self.markers: list[str] = []
        self.moments: Counter[str] = Counter()
        self.reached: Counter[str] = Counter()
        """What had been made from the lines when they were taken down, so that an empty search is known to count."""
        self.remains: set[str] = set()
        """Where anything of them was found afterwards."""

    def draw_moment(self) -> str:
        return self.dice.choice(MOMENTS)

    def strike(self, moment: str) -> bool:
        """Take down a line that is at this point on its way. False if none is."""
        lines = list(Utterance.objects.filter(pk__in=self._at(moment), status="approved").exclude(kind="name"))
        if not lines:
            return False
        line = self.dice.choice(sorted(lines, key=lambda line: line.pk))
        self._teach(line.pk)
        before = _holdings()
        erased = takedown.retract([line.pk], by="drill", reason=moment)
        self.erased += erased
        self.markers += MARKER.findall(line.text) if line.kind == "reply" else []
        self.moments[moment] += 1
        self.reached["derived lines"] += len(erased) - 1
        self.reached.update(place for place, sources in before if not sources.isdisjoint(erased))
        return True

    def _at(self, moment: str) -> list[int]:
        if moment == "queued":
            return list(self.town.replies.filter(status="queued").values_list("utterance", flat=True))
        if moment == "thinking":
            return list(Message.objects.filter(decision__status="thinking").values_list("text", flat=True))
        if moment == "decided":
            waiting = self.town.decisions.filter(status="decided")
            return [source for sources in waiting.values_list("sources", flat=True) for source in sources]
        heard = self.town.replies.filter(status="heard")
        passed_on = heard.filter(utterance__in=_quoted(self.town))
        return list((passed_on or heard).values_list("utterance", flat=True))

    def _teach(self, utterance: int) -> None:
        """The drill's town does not train, so it is given the record of an adapter that learned from this line."""
        mind = Mind.objects.earliest("pk")
        version = mind.adapters.aggregate(last=Max("version", default=0))["last"] + 1
        mind.adapters.create(version=version, day=1, through=0, status=Adapter.Status.PASSED, sources=[utterance])

    def pass_held(self) -> None:
        """The gate now and then doubts a made-up name, and a held reply rightly waits for a moderator."""
        if held := list(self.town.replies.filter(utterance__status="held").values_list("utterance", flat=True)):
            review.approve(held, by="drill")

    def replies(self) -> list[str]:
        return [str(pk) for pk in Reply.objects.filter(utterance__in=self.erased).values_list("pk", flat=True)]

    def search(self) -> bool:
        """Look for the lines by their recorded sources, and for their markers in every table but the audit log."""
        if not self.erased:
            return True
        self.remains |= {place for place, sources in _holdings() if not sources.isdisjoint(self.erased)}
        if Utterance.objects.filter(sources__overlap=self.erased).exclude(status="retracted").exists():
            self.remains.add("derived lines")
        if self._gossip_goes_on():
            self.remains.add("gossip")
        tables = {*connection.introspection.table_names()} - {AuditEntry._meta.db_table}
        with connection.cursor() as cursor:
            for table in tables if self.markers else ():
                row = f"SELECT 1 FROM {connection.ops.quote_name(table)} AS t WHERE t::text ~* %s LIMIT 1"
                cursor.execute(row, ["|".join(self.markers)])
                self.remains |= {table} if cursor.fetchone() else set()
        return True

    def _gossip_goes_on(self) -> bool:
        """Whether a line was passed on after the event that retracted it."""
        told = Q(type="move", data__act="tell") | Q(type="post")
        return any(
            self.town.events.filter(told, seq__gt=seq, utterances__overlap=data["utterances"]).exists()
            for seq, data in self.town.events.filter(type="retracted").values_list("seq", "data")
        )


def _quoted(town: Town) -> list[int]:
    return list(town.events.filter(type="move", data__has_key="quote").values_list("data__quote", flat=True))


def _holdings() -> list[tuple[str, set[int]]]:
    """Everything that is made from text, with the utterances that it was made from."""
    prompts = Decision.objects.filter(Q(prompt__isnull=False) | Q(line_prompt__isnull=False) | ~Q(voice=""))
    tables = {
        "memories": Memory.objects.filter(teller=""),
        "memories of gossip": Memory.objects.exclude(teller=""),
        "opinions": Relationship.objects.all(),
        "prompts": prompts,
        "adapters": Adapter.objects.exclude(status=Adapter.Status.REVOKED),
    }
    held = [
        (place, set(sources))
        for place, rows in tables.items()
        for sources in rows.exclude(sources=[]).values_list("sources", flat=True)
    ]
    for plan, intention, story in Mind.objects.values_list("plan", "intention", "story"):
        held.append(("beliefs", unpack(Inner, story).sources))
        held.append(("plans", {intention, *(source for step in plan for source in step.get("sources", ()))}))
    return held
