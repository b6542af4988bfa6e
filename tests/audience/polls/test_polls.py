from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from agents.models import Mind
from audience import broadcast
from audience.polls import hosting
from audience.polls.models import Poll, Vote
from moderation.models import Sanction
from qcity.engine import tasks
from qcity.lab.saves import restoring
from qcity.ops import retention
from tests.support.towns import arrange, step, told
from tests.support.visitors import TOWN, Visitor, age, refusal, staff
from world import clock, scene
from world.story import boons


def vote(visitor, choice, poll=1):
    return visitor.send(f"{TOWN}/votes/", poll=poll, choice=choice)


def shown(visitor):
    return next(iter(visitor.read(f"{TOWN}/polls/")["results"]), None)


def wait(town, seconds):
    age(town, seconds)
    Poll.objects.update(created_at=F("created_at") - timedelta(seconds=seconds))
    hosting.keep(town.pk)


def test_a_poll_gives_its_whole_countdown_behind_a_delay_and_its_result_changes_the_world(town, ana):
    bo, cy, dee = (Visitor().sign_up(name) for name in ("Bo", "Cy", "Dee"))
    broadcast.set_delay(town, 100, by="mo")
    hosting.open_poll(town, ["rain", "feast"], 60, by="host")
    assert shown(ana) is None and refusal(vote(ana, "rain")) == (400, "unknown_poll")

    wait(town, 100)
    assert shown(ana)["status"] == "open" and shown(ana)["seconds_left"] <= 60
    assert [vote(ana, "rain").status_code for _ in range(2)] == [201, 201]
    assert refusal(vote(ana, "feast")) == (400, "already_chosen")
    assert refusal(vote(bo, "drought")) == (400, "unknown_choice")
    assert refusal(vote(Visitor(), "rain"))[0] == 401
    assert vote(bo, "feast").status_code == vote(cy, "feast").status_code == 201
    for viewer in Vote.objects.filter(choice="feast").values_list("viewer", flat=True):
        Sanction.objects.create(author=f"viewer:{viewer}", by="mo")
    assert refusal(vote(bo, "feast")) == (403, "banned")

    wait(town, 60)
    step(town)
    assert refusal(vote(dee, "feast")) == (400, "too_late")
    assert (shown(ana)["status"], shown(ana)["winner"]) == ("counting", None)
    wait(town, 100)
    poll = shown(ana)
    assert (poll["status"], poll["winner"], poll["mine"]) == ("closed", "rain", "rain")
    assert town.inputs.get(kind="poll", status="applied").payload["tally"] == {"rain": 1, "feast": 0}
    assert [event["causes"] for kind in ("fortune", "weather") for event in told(town, kind)] == [[poll["seq"]]] * 2
    assert "Viewers have voted: Rain on the fields." in str(ana.read(f"{TOWN}/events/?story=1"))


@pytest.mark.parametrize("kind", boons.KINDS)
def test_what_a_poll_brings_names_it_as_the_cause_and_touches_no_mind(town, kind):
    step(town)
    arrange(town, weather="clear", food=0)
    minds = list(Mind.objects.order_by("pk").values())
    with scene.hold(town.pk) as held:
        hosting.carry_out(held, {"poll": 1, "tally": {kind: 2, "unheard-of": 9}, "opened": 1, "cancelled": False})
        result, *effects = held.events
        changed = {"rain": held.town.weather == "rainy", "feast": held.town.food > 0, "thaw": held.story.flow > 1}
        changed |= {"drought": held.story.flow < 1, "pedlar": any(g.for_sale for g in held.story.goods.values())}
    assert [name for name in changed if changed[name]] == [kind]
    assert effects and all(event.data["causes"] == [result.seq] for event in effects)
    assert list(Mind.objects.order_by("pk").values()) == minds


def test_the_timer_runs_beside_live_ticks_alone_and_a_poll_without_votes_changes_nothing(town):
    arrange(town, tick=20 * 60, time=9 * clock.HOUR)
    step(town, 2)
    copy = restoring.fork(town, "copy")
    assert not Poll.objects.exists()
    tasks.tick()
    tasks.tick()
    poll = Poll.objects.get()
    assert poll.town == town and len(poll.choices) == 3 and not told(copy, "poll")
    wait(town, poll.seconds)
    step(town)
    hosting.keep(town.pk)
    assert [(event["status"], event.get("choice")) for event in told(town, "poll")] == [
        ("opened", None),
        ("closed", None),
    ]
    assert not told(town, "fortune")
    hosting.set_timer(town, 0, by="host")
    arrange(town, tick=10**6)
    hosting.keep(town.pk)
    assert Poll.objects.count() == 1


def test_a_curator_opens_one_poll_at_a_time_and_ends_only_the_one_they_saw(town, ana, limit):
    curator = staff("Curator")

    def press(**fields):
        return curator.post("/staff/polls/", {"town": town.slug, **fields}, follow=True).text

    assert staff("Moderator").get("/staff/polls/").status_code == 403
    assert "at least two choices" in press(choices=["rain"])
    assert "Poll 1 is open." in press(choices=["rain", "drought"], seconds=600)
    assert "Poll 1 is still open." in press(choices=["rain", "drought"])
    limit(votes_per_viewer="1/hour")
    assert vote(ana, "drought").status_code == 201 and refusal(vote(ana, "drought")) == (429, "viewer_limit")
    assert "Poll 1 is cancelled." in press(cancel=1)
    press(choices=["rain", "feast"])
    assert "Poll 1 is not open." in press(end=1)
    step(town)
    assert shown(ana)["status"] == "open" and not told(town, "fortune")


def test_a_fork_has_its_own_poll_and_voters_and_old_polls_are_pruned(town, ana, settings):
    for number in (1, 2):
        hosting.open_poll(town, ["rain", "feast"], by="host")
        vote(ana, "feast", number)
        if number == 1:
            hosting.end_now(town, 1, cancel=False, by="host")
    copy = restoring.fork(town, "copy")
    ours, theirs = (Vote.objects.get(poll__town=each, poll__number=2) for each in (town, copy))
    assert ours.viewer != theirs.viewer and not theirs.viewer.token_hash
    step(copy)
    assert [poll.winner for poll in (copy.polls.get(number=1), town.polls.get(number=1))] == ["feast", ""]

    hosting.end_now(town, 2, cancel=False, by="host")
    Poll.objects.update(created_at=timezone.now() - timedelta(days=settings.QCITY_KEEP["replies"] + 1))
    retention.run()
    assert [poll.number for poll in town.polls.all()] == [2] and not Vote.objects.filter(poll__town=town)
