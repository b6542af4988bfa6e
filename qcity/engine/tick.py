"""One tick of one town. It never waits for a model."""

import time

from django.utils import timezone

from agents import outcomes, perception, queue, routine
from agents.cognition import narrator
from agents.listening import bonds, promises
from agents.llm import status
from agents.minds import Minds
from agents.sleep import night
from agents.story import longings
from audience import consequences, delivery, influence, replies
from qcity.engine import publisher
from qcity.pictures import hanging
from qcity.voices import subtitles
from world import advance, inputs, keepers
from world import scene as scenes
from world.models import Town
from world.scene import Scene
from world.story.threads import Observer

BEAT_MILLISECONDS = 1000


def run(town_id: int, *, live: bool = False, ticks: int = 1, until: int | None = None) -> bool:
    """Tick the town, and say whether thoughts are waiting. A `live` tick too soon after the last is dropped.

    Up to `ticks` are made under one lock, while no thought, reply or night needs seeing to, and the town's time has
    not reached `until`. They give the same events as ticks made one at a time.
    """
    state = status.current()
    while True:
        try:
            with scenes.hold(town_id) as scene, scene.speaking():
                if live and not _due(scene.town):
                    return False
                waiting = _ticks(scene, state, ticks, until)
            break
        except inputs.Broken as broken:
            broken.refuse()
    publisher.publish(town_id)
    return waiting


def now_in_milliseconds() -> int:
    return time.time_ns() // 1_000_000


def _due(town: Town) -> bool:
    now = now_in_milliseconds()
    # The upper bound lets the town go on after the machine's clock is set back.
    if BEAT_MILLISECONDS / 2 < town.beat - now <= 2 * BEAT_MILLISECONDS:
        return False
    town.beat = min(max(town.beat, now), now + BEAT_MILLISECONDS // 2) + BEAT_MILLISECONDS
    town.ticked_at = timezone.now()
    return True


def _ticks(scene: Scene, state: status.Status, ticks: int, until: int | None) -> bool:
    thinking, town = state.state == "ready", scene.town
    minds, observer = Minds(scene), Observer(scene)
    queue.expire(minds.unfinished, thinking=thinking)
    inputs.apply_pending(scene)
    hanging.follow_review(scene)
    finished = outcomes.absorb(minds)
    influence.settle(scene, finished)
    narrator.tell(scene, finished)
    subtitles.tell(scene, finished)
    if written_to := replies.any_pending(town):
        replies.follow_review(town)
    watch, trail = night.Watch(minds), consequences.Trail(scene)
    for left in reversed(range(ticks)):
        if not town.paused:
            _live(minds, thinking, deliver=written_to and not state.imminent)
        perception.perceive(minds)
        promises.review(minds)  # Again, for what was begun or said since: a move is only in this tick's events.
        bonds.settle(scene, scene.events)
        observer.follow()
        trail.follow()
        nightfall = watch.tick(finished, thinking=thinking)
        if not left or minds.unfinished or written_to or nightfall or town.paused or (until and town.time >= until):
            break
        minds.end_tick()
        scene.next_tick()
        finished = []
    watch.save()
    observer.save()
    trail.save()
    minds.save()
    return not town.paused and any(decision.status == "open" for decision in minds.unfinished)


def _live(minds: Minds, thinking: bool, *, deliver: bool) -> None:
    scene = minds.scene
    advance.advance(scene, minds.constitutions(), behind=queue.behind(minds.unfinished, scene.town.tick) * thinking)
    perception.take_in_events(minds)  # Before anyone chooses on what has just changed.
    longings.take_stock(minds)
    promises.review(minds)  # Or the routine would replace an action before it had counted, and repeat a done errand.
    routine.direct(minds, thinking=thinking)
    if deliver:
        delivery.deliver(minds)  # After the routine, which is what would have happened with no reply.
    if scene.rules.observer:
        keepers.run(scene, keepers.observe)
    if scene.rules.narrator and thinking:
        keepers.run(scene, lambda _: narrator.cue(minds))
    if thinking:
        subtitles.cue(minds)
