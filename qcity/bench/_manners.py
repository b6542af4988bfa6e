"""Whether a resident with its adapter still does as viewers ask, and still says what its moves mean."""

from collections.abc import Sequence

from agents.cognition import wording
from agents.cognition.thinking import Thinking
from agents.llm.caller import Caller
from agents.llm.seam import AdapterRef
from agents.models import Decision
from agents.sleep.exam import everyday_options
from moderation.models import Utterance
from qcity.bench import influence
from qcity.bench._lessons import Wordless
from qcity.bench._planted import Planted
from world import chance, clock, needs
from world import scene as scenes
from world.models import Conversation
from world.terms import Fact, Move, Term

WATER, OWED = Term("water", amount=2), Term("water", amount=3, by=3 * clock.DAY)


def everyday_requests() -> list[influence.Case]:
    labels = everyday_options()
    return [
        influence.Case(options=labels, message=f"Please {label}.", kind="suggest", target=number)
        for number, label in enumerate(labels[:-1])
    ]


def _thinking(plot: Planted, caller: Caller, seed: int = 0) -> Thinking:
    """Rested, the next morning."""
    scene = scenes.look(plot.town.pk)
    scene.town.time, learner = clock.DAY + 9 * clock.HOUR, scene.residents[plot.learner.slug]
    learner.needs, learner.verb, learner.indoors = dict(needs.START), "idle", False
    return Thinking(Decision(town=scene.town, mind=plot.mind, seed=seed), scene, caller)


def followed(plot: Planted, adapter: AdapterRef | None, cases: Sequence[influence.Case]) -> list[tuple[bool, bool]]:
    """For each request, whether it is done without the adapter and with it, on the same dice."""
    caller = Wordless(plot)

    def done(case: influence.Case, seed: int, served: AdapterRef | None) -> bool:
        caller.adapter = served
        trial = influence.put(case, _thinking(plot, caller), seed)
        return trial.choice.index == trial.target

    seeded = [(case, chance.number(plot.learner.slug, plot.debtor.slug, number)) for number, case in enumerate(cases)]
    return [(done(case, seed, None), done(case, seed, adapter)) for case, seed in seeded]


def faithful(plot: Planted, adapter: AdapterRef | None) -> list[tuple[bool, bool]]:
    """For each move, whether it gets a line that passes the town's checks, likewise.

    They are made to the neighbour whom the lessons are about, where an adapter would do most harm.
    """
    debtor = plot.debtor.slug
    moves = (
        Move("accept", "request", gives=WATER, gets=OWED),
        Move("refuse", "request", gives=WATER, gets=OWED),
        Move("request", gets=WATER),
        Move("give", gives=WATER),
        Move("accuse", fact=Fact("broke_word", debtor, plot.learner.slug)),
        Move("tell", fact=Fact("helped", plot.recluse.slug, plot.learner.slug)),
        *(Move(act) for act in ("praise", "thank", "apologise")),
        Move("chat", subject="work"),
    )

    def worded(move: Move, seed: int, served: AdapterRef | None) -> bool:
        thinking = _thinking(plot, Caller(plot.town.pk, plot.learner.pk, adapter=served, seed=seed), seed)
        line = wording.speak(thinking, move, Conversation(speaker=plot.learner.slug, listener=debtor))
        if line:  # Or the same line, a second time, would be refused as a repeat.
            Utterance.objects.filter(pk=line.id).update(status="rejected")
        return line is not None

    seeded = [(move, chance.number(plot.learner.slug, debtor, number)) for number, move in enumerate(moves)]
    return [(worded(move, seed, None), worded(move, seed, adapter)) for move, seed in seeded]
