"""Reading an order as one of a resident's everyday actions, with its place, person or object. English only."""

from collections.abc import Callable

from agents.cognition.hearing.requests import Barred, Order
from agents.inner import Errand
from world.actions import ON_BUSINESS, Action

Builder = Callable[[Order], Errand | None]


def _at(verb: str, kind: str) -> Builder:
    def build(order: Order) -> Errand | None:
        place = order.view.scene.first(kind)
        return Errand(Action(verb, place.slug)) if place else None

    return build


def _talk(order: Order) -> Errand | None:
    whom = order.whom() or (order.anyone() if order.said.says(r"some\w+|any\w+|people|sociali[sz]e|mingle") else "")
    return Errand(Action("talk", whom, ON_BUSINESS)) if whom else None


def _go(order: Order) -> Errand | None:
    if order.place in ("", order.view.me.home):
        return _home(order) if order.place else None
    return Errand(Action("go", order.place))


def _home(order: Order) -> Errand | None:
    return Errand(Action("rest", order.view.me.home))


def _draw(order: Order) -> Errand | None:
    scene, lots = order.view.scene, order.said.amount > 1 or order.said.says("lots|plenty|as much|stock|load|buckets")
    well = scene.first("well")
    return Errand(Action("draw", well.slug, scene.rules.draw_limit if lots else 1)) if well else None


def _rest(order: Order) -> Errand | None:
    if order.said.says("sleep|bed|shut eye"):
        return Errand(Action("sleep", order.view.me.home))
    if order.said.says("home|nap|snooze|lie down"):
        return _home(order)
    return Errand(Action("rest", order.place)) if order.place else _at("rest", "grove")(order) or _home(order)


def _work(order: Order) -> Errand | None:
    scene, me = order.view.scene, order.view.me
    named = scene.places.get(order.place)
    fields = scene.first("fields") if order.said.says(r"farm\w*|crops?|harvest|weed\w*") else None
    place = named.slug if named and named.kind != "home" else fields.slug if fields else me.workplace
    return Errand(Action("work", place)) if place else None


def _use(order: Order) -> Errand | None:
    said, me = order.said, order.view.me
    if (thing := said.thing) is None:
        return None
    target, use = str(thing.number), "use" if thing.type.use else "pick_up"
    if thing.holder not in ("", me.slug):
        raise Barred("taken", Errand(Action(use, target)))
    if thing.holder and said.says("put down|drop"):
        return Errand(Action("put_down", target))
    if not thing.holder and thing.type.portable and said.says("pick up|carry|hold|keep"):
        return Errand(Action("pick_up", target))
    return Errand(Action("read" if thing.note is not None else use, target))


BUILDERS: dict[str, Builder] = {
    "talk": _talk,
    "go": _go,
    "home": _home,
    "draw": _draw,
    "drink": lambda order: Errand(Action("drink")),
    "eat": _at("eat", "cafe"),
    "wash": lambda order: Errand(Action("wash", order.view.me.home)),
    "rest": _rest,
    "work": _work,
    "use": _use,
    "post": lambda order: Errand(Action("post")),
}
"""For each everyday purpose, what makes its errand. None if the message does not say enough."""
