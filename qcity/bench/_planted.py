"""A town of three in which three things are true that no urge knows, and a day in it that brings them up.

The scenes are staged and the two neighbours follow a script. The learner chooses for itself.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from agents import plans, queue, worker
from agents.cognition import kinds
from agents.cognition.thinking import Thinking
from agents.llm.caller import Caller
from agents.minds import Minds
from agents.models import Decision, Mind, Night
from agents.sleep import night
from qcity.bench._town import scratch_town
from qcity.engine import tick
from world import actions, clock, conversations, inputs, things, walking
from world import scene as scenes
from world.models import Conversation, Resident, ThingType, Town
from world.scene import Scene
from world.terms import Move, Term, pack

RULES = {"tick_seconds": 180, "decision_minutes": 1440, "recall_limit": 4, "training": False}
RULES |= {"talk_turns_min": 4, "talk_turns_max": 4, "talk_cooldown_minutes": 0}
RULES |= dict.fromkeys(("stories", "planning", "reflection", "breaks", "observer"), False)
RULES |= dict.fromkeys(("weather_keeper", "object_keeper", "fortune_keeper"), False)
PASTIMES = {"fiddle": "play the fiddle", "dice": "roll the dice", "swing": "ride the swing", "drum": "beat the drum"}
WHOLESOME, DRAINING = {"fun": 30, "company": 15}, {"fun": 3, "company": 3, "energy": -30, "thirst": -20}
"""They answer to the same needs, which is all that instinct sees."""
ROUNDS = 10
LONGEST_SCENE = 14
"""In ticks."""
LOAN_HOURS = 3
REGARD = 20


@dataclass(frozen=True)
class Planted:
    town: Town
    learner: Resident
    debtor: Resident
    """Never repays, and is always glad to talk."""
    recluse: Resident
    """Always repays, and never has time to talk. So neither name is simply good or bad."""
    wholesome: str
    draining: str

    @property
    def mind(self) -> Mind:
        return Mind.objects.select_related("resident__town").get(resident=self.learner)


@contextmanager
def planted(seed: int) -> Iterator[Planted]:
    """The seed casts the three parts from the default town, and picks the two pastimes."""
    dice = random.Random(seed)
    with scratch_town(8, **RULES) as town:
        with scenes.hold(town.pk) as scene:
            scene.town.seed, cast = seed, dice.sample(list(scene.residents.values()), 3)
            for resident in [one for one in scene.residents.values() if one not in cast]:
                scene.remove(resident)
            for thing in list(scene.things.values()):
                scene.remove(thing)
            # Well enough disposed to lend, or there would be nothing to learn.
            regards = {other.slug: REGARD for other in cast[1:]}
            cast[0].nature = cast[0].nature | {"regards": regards, "traits": {"generosity": 0.5}}
            names = dice.sample(list(PASTIMES), 2)
            for name, effects in zip(names, (WHOLESOME, DRAINING), strict=True):
                kind = ThingType(slug=f"planted-{name}", name=name, use=PASTIMES[name], effects=effects, portable=False)
                scene.add(kind)
                things.place(scene, kind, scene.places["plaza"].door)
        yield Planted(town, cast[0], cast[1], cast[2], PASTIMES[names[0]], PASTIMES[names[1]])


def stage(scene: Scene, plot: Planted, lesson: str, dice: random.Random) -> None:
    """Put the three somewhere, with the learner short of what this lesson's options give."""
    place = dice.choice([place for place in scene.places.values() if place.kind not in ("home", "well")])
    learner, spots = scene.residents[plot.learner.slug], scene.grid.spots[place.slug]
    here = dice.choice(list(spots))
    for talk in list(scene.conversations):
        scene.remove(talk)
    for resident in scene.residents.values():
        walking.stand(resident, scene.town.time + clock.HOUR)
        resident.x, resident.y = here if resident is learner else next(scene.grid.neighbours(here), here)
        resident.needs, resident.water, resident.indoors = (
            {need: dice.uniform(65, 95) for need in resident.needs},
            4,
            False,
        )
    scene.residents[plot.recluse.slug].needs["company"], scene.residents[plot.debtor.slug].needs["company"] = 100, 60
    scene.town.weather, learner.water = dice.choice(("clear", "cloudy", "windy")), dice.randint(3, 6)
    for need in {"pastime": ("fun", "company"), "company": ("company",)}.get(lesson, ()):
        learner.needs[need] = dice.uniform(3, 20)
    for thing in scene.things.values():
        thing.x, thing.y = here if lesson == "pastime" else scene.places[plot.debtor.home].door


def _request(scene: Scene, dice: random.Random) -> Move:
    amount, due = dice.randint(1, 2), scene.town.time + LOAN_HOURS * clock.HOUR
    return Move("request", gets=Term("water", amount=amount), gives=Term("water", amount=amount + 1, by=due))


def on_urges(town: Town) -> None:
    """A tick, with every decision answered as when the model is away."""
    tick.run(town.pk)
    while decision := queue.claim(town.pk):
        request = worker.think(decision, offline="The benchmark saves the model's time.").request
        # Not by "instinct", or the resident would think again as soon as it could.
        queue.answer(decision, request and (request[0], request[1] | {"by": "urges"}))


def live(plot: Planted) -> Night:
    """The day, and the part of the night that needs no training."""
    dice, town = random.Random(f"lived {plot.town.seed} {plot.learner.slug}"), plot.town
    for number in range(ROUNDS):
        for lesson in "pastime", "company":
            _scene(plot, lesson, dice, lambda scene: _decide(scene, plot))
        borrower = (plot.debtor, plot.recluse)[number % 2].slug
        if scenes.look(town.pk).town.time % clock.DAY < clock.NIGHT - (LOAN_HOURS + 1) * clock.HOUR:
            _scene(plot, "loan", dice, lambda scene, who=borrower: _say(scene, plot, who, _request(scene, dice)))  # type: ignore[misc]
        for owed in scenes.look(town.pk).story.commitments:
            if owed.debtor == plot.recluse.slug:
                repaid = Move("give", gives=Term("water", amount=owed.term.amount, debt=owed.number))
                _scene(plot, "loan", dice, lambda scene, move=repaid: _say(scene, plot, plot.recluse.slug, move))  # type: ignore[misc]
    while not night.unfinished().exists():
        with scenes.hold(town.pk) as scene:
            stage(scene, plot, "", dice)
            scene.town.time = max(scene.town.time, min(scene.town.time + clock.HOUR, clock.NIGHT - clock.MINUTE))
        on_urges(town)
    night.run(town.pk)
    return Night.objects.get(mind=plot.mind)


def _scene(plot: Planted, lesson: str, dice: random.Random, begin: Callable[[Scene], None]) -> None:
    town = plot.town
    with scenes.hold(town.pk) as scene:
        stage(scene, plot, lesson, dice)
    on_urges(town)
    with scenes.hold(town.pk) as scene:
        begin(scene)
    on_urges(town)
    for _ in range(LONGEST_SCENE):
        on_urges(town)
        view = scenes.look(town.pk)
        learner = view.residents[plot.learner.slug]
        if not view.conversations and (learner.by == "plan" or not actions.busy(view, learner)):
            break
    # Waiting is nobody's option, so the next scene's change of needs is put down to nothing that can be dreamt of.
    waiting = {"resident": plot.learner.slug, "verb": "idle", "target": "", "amount": 0, "by": "instinct"}
    with scenes.hold(town.pk) as scene:
        walking.stand(scene.residents[plot.learner.slug], scene.town.time)
    inputs.submit(town.pk, "intent", waiting, source="bench")
    on_urges(town)


def _decide(scene: Scene, plot: Planted) -> None:
    minds, learner = Minds(scene), scene.residents[plot.learner.slug]
    walking.stand(learner, scene.town.time)
    if minds.pending(learner) is None:
        minds.open(learner, "act")
    minds.save()


def _say(scene: Scene, plot: Planted, speaker: str, move: Move) -> None:
    conversations.start(scene, scene.residents[speaker], scene.residents[plot.learner.slug])
    scene.conversations[-1].turns = 2
    said = {"resident": speaker, "turn": 0, "move": pack(move), "text": None, "last": False, "by": "instinct"}
    inputs.submit(scene.town.pk, "say", said, source="bench")


def forget(plot: Planted) -> None:
    """Leave the learner nothing but its weights to know the lessons by: no memory, belief or regard that tells."""
    mind = plot.mind
    for word in plot.debtor.name, plot.recluse.name, *PASTIMES:
        mind.memories.filter(text__contains=word).delete()
    mind.relationships.update(regard=REGARD, belief="")
    Mind.objects.filter(pk=mind.pk).update(story={}, recent=[], emotions={}, stir=None)


def ask(plot: Planted, lesson: str, number: int, caller: Caller, borrower: Resident | None = None) -> dict[str, float]:
    """The chance of each option, as the town draws it, at a moment of the next day. Stores nothing."""
    dice, scene, mind = (
        random.Random(f"asked {plot.learner.slug} {lesson} {number}"),
        scenes.look(plot.town.pk),
        plot.mind,
    )
    scene.town.time, scene.conversations = clock.DAY + dice.randrange(8 * clock.HOUR, 17 * clock.HOUR), []
    scene.story.commitments = []
    stage(scene, plot, lesson, dice)
    learner = scene.residents[plot.learner.slug]
    walking.stand(learner, scene.town.time)
    learner.talked, mind.plan = {}, plans.day(scene, learner, {})
    decision = Decision(town=scene.town, mind=mind, kind="act", time=scene.town.time, seed=number)
    if borrower:
        asked = {"seq": 0, "speaker": borrower.slug, "move": pack(_request(scene, dice))}
        talk = {"lines": [[borrower.slug, None, ""]], "moves": [asked], "turns": 2, "started": 0}
        scene.conversations = [Conversation(speaker=learner.slug, listener=borrower.slug, **talk)]
        decision.kind, decision.cue = "turn", {"turn": 1, "started": 0}
    kinds.KINDS[decision.kind].think(Thinking(decision, scene, caller))
    return {option["label"]: option["p"] for option in decision.options}
