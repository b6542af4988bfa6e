"""Setting a scene, and making moves in it."""

from contextlib import contextmanager

from agents import perception
from agents.minds import Minds
from qcity.engine import townfiles
from world import conversations, scene, towns
from world.story import dealing
from world.story.threads import Observer
from world.towns import reading

QUICK = {"tick_seconds": 150, "walk_tiles": 8, "night_ticks": 10, "training": False}


def found(slug="qcity", source=None, rules=QUICK, **changes):
    file = reading.read_bytes(source or towns.shipped()["qcity"].read_bytes(), "town.yaml")
    changes |= {"slug": slug, "rules": file.definition.rules.model_copy(update=rules)}
    return townfiles.create(reading.TownFile(file.definition.model_copy(update=changes), file.source)).town


class Stage:
    def __init__(self, held):
        self.scene, self.story, self.minds, self.observer = held, held.story, Minds(held), Observer(held)

    def __getitem__(self, slug):
        return self.scene.residents[slug]

    def view(self, slug):
        return self.minds.outlook(self[slug])

    def sure(self, slug, fact):
        belief = self.view(slug).inner.belief(fact.key)
        return belief.sure if belief else 0

    def settle(self):
        perception.take_in_events(self.minds)
        self.observer.follow()

    def meet(self, opener, other, *bystanders):
        for talk in list(self.scene.conversations):
            conversations.leave(self.scene, self[talk.speaker], "done")
        for resident in self.scene.residents.values():
            resident.indoors = resident.slug not in (opener, other, *bystanders)
        for x, slug in enumerate((other, opener, *bystanders), 20):
            self[slug].x, self[slug].y = x, 20
        conversations.start(self.scene, self[opener], self[other])
        self.talk = self.scene.conversation(opener)
        self.talk.turns = 20
        return self.talk

    def say(self, *moves):
        for move in moves:
            turn = {"turn": len(self.talk.lines), "last": False, "by": "instinct"}
            conversations.take_turn(self.scene, self[self.talk.speaker], move, None, **turn)
            self.settle()

    def told(self, type, **data):
        return [e for e in self.scene.events if e.type == type and data.items() <= e.data.items()]


@contextmanager
def staged(town):
    """The town with its plots dealt, and nobody having moved."""
    with scene.hold(town.pk) as held:
        stage = Stage(held)
        dealing.deal(held)
        stage.settle()
        yield stage
        stage.settle()
        stage.observer.save()
        stage.minds.save()
    town.refresh_from_db()
