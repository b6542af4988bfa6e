"""How strongly body, habit and character pull toward each action, in nats.

With no model, instinct alone picks. With one, these urges are added to the model's scores, because a small model
reads "I am very thirsty" and goes to the market.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from agents import plans, traits
from agents.models import Mind
from agents.traits import Traits
from world import actions, clock, needs
from world.actions import Action
from world.models import Resident
from world.scene import Scene
from world.story import elections

URGENT = 6.0
PLANNED = 2.0
APPOINTED = 4.0
CARRY_ON = 2.0
REPEATED = -1.6
FRESH = 4 * clock.HOUR
"""How long having done a thing makes it less appealing."""
RESERVE = 2
"""Units of water a farmer wants in hand before work."""


@dataclass(frozen=True)
class Pull:
    """One resident's state, as instinct sees it."""

    scene: Scene
    resident: Resident
    traits: Traits

    def need(self, name: str) -> float:
        level: float = self.resident.needs[name]
        return 9 * (1 - level / 100) ** 3 + (URGENT if name in needs.BODILY and level < needs.URGENT else 0)

    def draw(self, action: Action) -> float:
        resident = self.resident
        if crops_want_water(self.scene, resident):
            return 3.5 + self.need("thirst") * (not resident.water) if action.amount > 1 else 0.0
        greed = 4 * (0.5 - self.traits.generosity)
        if resident.water:
            return greed - 2.5 - 0.4 * resident.water
        return self.need("thirst") + 0.5 * self.need("hygiene") - 0.7 + (greed if action.amount > 1 else 0)

    def toward(self, action: Action) -> float:
        town, resident, character = self.scene.town, self.resident, self.traits
        place = self.scene.places.get(action.target)
        match action.verb:
            case "draw":
                return self.draw(action)
            case "drink":
                return self.need("thirst") + 0.5
            case "give":
                thirst: float = self.scene.residents[action.target].needs["thirst"]
                return 6 * character.generosity - 1.5 - thirst / 25 - self.need("thirst") * (resident.water == 1)
            case "eat":
                return self.need("hunger") - 1 if town.food else -1.0
            case "wash":
                return self.need("hygiene") - 1 - self.need("thirst") * (resident.water == 1)
            case "sleep":
                return self.need("energy") + 4 * max(0.0, clock.hour(town.time) - actions.BEDTIME)
            case "rest":
                shelter = town.weather == "rainy" and action.target == resident.home
                return self.need("energy") + 0.3 * self.need("fun") - 1.5 + 3 * shelter * character.weather_sensitivity
            case "work" if action.target == resident.workplace:
                return 2 * character.diligence - 1 - 2 * (clock.hour(town.time) >= 18)
            case "work":
                famine = place is not None and place.kind == "fields" and town.food < len(self.scene.residents) / 2
                return character.diligence - 2.5 + 3 * famine
            case "talk":
                return 0.6 * self.need("company") + 2.5 * character.sociability - 2.4
            case "use":
                effects = self.scene.things[int(action.target)].type.effects
                return 0.5 * sum(self.need(name) for name, points in effects.items() if points > 0) - 1.2
            case "read" | "pick_up":
                return 2 * character.curiosity - (1.5 if action.verb == "read" else 3)
            case "post":
                return 2.5 * character.sociability + 0.8
            case "go":
                return 0.3 * self.need("fun") - 1.2
        return -2.5


def scruple(character: Traits) -> float:
    """The urge against drawing more than one may."""
    return 0.5 + 3.5 * character.scruples


def crops_want_water(scene: Scene, resident: Resident) -> bool:
    workplace = scene.places.get(resident.workplace)
    farms = workplace is not None and workplace.kind == "fields" and clock.hour(scene.town.time) < 16
    return farms and resident.water < RESERVE and scene.town.moisture < 40


def urges(
    scene: Scene,
    resident: Resident,
    mind: Mind,
    choices: Sequence[Action],
    wanted: Mapping[Action, float] | None = None,
) -> list[float]:
    """`wanted` is the pull of the resident's wants on some of the choices."""
    time = scene.town.time
    pull = Pull(scene, resident, traits.of(resident))
    step = plans.current(mind.plan, time)
    doing = Action(resident.verb, resident.target, resident.amount) if actions.busy(scene, resident) else None

    def urge(action: Action) -> float:
        total = max(pull.toward(action), (wanted or {}).get(action, -99))
        if action.verb == "draw" and elections.over_ration(scene, resident, action.amount):
            total -= 1 if scene.story.law and scene.story.law.toll else scruple(pull.traits)
        if step and action == plans.action(step):
            total += APPOINTED if step["appointment"] else PLANNED
        elif action != doing:
            lately = [when for verb, target, when in mind.recent if (verb, target) == (action.verb, action.target)]
            total += REPEATED * sum(time - when < FRESH for when in lately)
        return total + CARRY_ON * (action == doing)

    return [urge(action) for action in choices]


def pick(
    scene: Scene,
    resident: Resident,
    mind: Mind,
    choices: Sequence[Action],
    wanted: Mapping[Action, float] | None = None,
) -> Action:
    """The strongest urge, with a little seeded whim. Nobody posts by instinct: there would be no words."""
    choices = [action for action in choices if action.verb != "post"]
    dice = scene.dice(resident.slug, "whim")
    weighed = [urge + dice.uniform(0, 1.5) for urge in urges(scene, resident, mind, choices, wanted)]
    return choices[weighed.index(max(weighed))]
