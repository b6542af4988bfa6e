"""The tick takes in finished thoughts. Workers never write a mind themselves, so no update is lost."""

from agents.cognition import kinds
from agents.minds import Minds
from agents.models import Decision
from world import chance
from world.models import Input


def absorb(minds: Minds) -> list[Decision]:
    """Finish the decisions that were answered before this tick applied its inputs, and return them."""
    scene = minds.scene
    decided = [decision for decision in minds.unfinished if decision.status == "decided"]
    if not decided:
        return []
    requests = Input.objects.in_bulk([decision.input_id for decision in decided if decision.input_id])
    residents = {minds[resident].pk: resident for resident in scene.residents.values()}
    finished = []
    for decision in sorted(decided, key=lambda decision: chance.number(scene.town.tick, decision.seed)):
        decision.input = requests.get(decision.input_id or 0)
        if decision.input and decision.input.status == "pending":
            continue
        finished.append(decision)
        minds.close(decision)
        if resident := residents.get(decision.mind_id or 0):
            minds.feel(resident, decision.effects.get("feelings", {}))
            if (kind := kinds.KINDS.get(decision.kind)) and kind.absorb:
                kind.absorb(minds, resident, decision, decision.effects)
    Decision.objects.filter(pk__in=[decision.pk for decision in finished]).update(status="done")
    return finished


def applied(decision: Decision) -> bool:
    return decision.input is not None and decision.input.status == "applied"
