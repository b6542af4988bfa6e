from audience import broadcast
from audience.models import Viewer
from audience.polls import endings
from moderation.models import Sanction
from qcity.engine import takedown
from qcity.lab.saves import restoring
from tests.support.towns import arrange, step
from tests.support.visitors import TOWN, Visitor, age, refusal
from world import clock, scene
from world.story import chronicle, commitments
from world.story.threads import Observer
from world.terms import Term


def observed(town, happen):
    with scene.hold(town.pk) as held:
        observer = Observer(held)
        happen(held)
        observer.follow()
        observer.save()
    town.refresh_from_db()


def debt(town):
    """Returns the number of a new thread, with a deadline in four hours."""
    term = Term("water", amount=2, by=town.time + 4 * clock.HOUR)
    observed(town, lambda held: commitments.make(held, "liam", "mina", term, []))
    return town.threads.latest("number").number


def settle(town, *, kept):
    observed(town, lambda held: commitments.settle(held, held.story.commitments[-1], kept=kept))


def predict(visitor, thread, choice):
    return visitor.send(f"{TOWN}/predictions/", thread=thread, choice=choice)


def calls(visitor):
    return {each["thread"]: each for each in visitor.read(f"{TOWN}/predictions/")["results"]}


def table(visitor):
    return [
        (row["rank"], row["name"], row["points"], row["me"]) for row in visitor.read(f"{TOWN}/standings/")["results"]
    ]


def test_what_was_decided_behind_the_delay_can_be_neither_predicted_nor_seen(town, ana):
    bo, late = Visitor().sign_up("Bo"), Visitor().sign_up("Cy")
    broadcast.set_delay(town, 100, by="mo")
    thread = debt(town)
    assert not calls(ana) and refusal(predict(ana, thread, "paid")) == (400, "unknown_thread")
    age(town, 100)
    assert [predict(ana, thread, "paid").status_code for _ in range(2)] == [201, 201]
    assert refusal(predict(ana, thread, "defaulted")) == (400, "already_chosen")
    assert refusal(predict(bo, thread, "together")) == (400, "unknown_choice")
    predict(bo, thread, "defaulted")

    before = calls(ana)
    settle(town, kept=True)
    assert refusal(predict(late, thread, "paid")) == (400, "too_late")
    assert calls(ana) == before and not table(ana)

    age(town, 100)
    assert [calls(ana)[thread][key] for key in ("status", "ending", "points")] == ["decided", "paid", 2]
    assert table(ana) == [(1, "Ana", 2, True), (2, "Bo", -1, False)]
    assert restoring.fork(town, "copy").threads.get(number=thread).predictions.count() == 2

    first, second = Viewer.objects.order_by("pk")[:2]
    takedown.retract([first.name_id], by="mo", reason="")
    Sanction.objects.create(author=second.author, by="mo")
    assert table(late) == [(1, None, 2, False)]


def test_the_countdown_is_by_the_clock_on_air_and_ends_when_the_town_reaches_it(town, ana):
    start, thread = town.time, debt(town)
    assert calls(ana)[thread]["locks"] == start + 3 * clock.HOUR
    broadcast.set_delay(town, 100, by="mo")
    arrange(town, time=start + clock.HOUR)
    assert calls(ana)[thread]["locks"] == start + 2 * clock.HOUR
    arrange(town, time=start + 3 * clock.HOUR)
    assert not calls(ana) and refusal(predict(ana, thread, "defaulted")) == (400, "too_late")


def test_a_debt_that_is_void_counts_for_nobody(town, ana):
    thread = debt(town)
    predict(ana, thread, "paid")
    observed(town, lambda held: commitments.pardon(held, held.story.commitments[-1], status="void"))
    assert calls(ana)[thread]["points"] == 0 and not table(ana)


def test_an_election_is_called_between_those_who_have_stood(town, ana):
    def record(type, **data):
        observed(town, lambda held: chronicle.record(held, type, 7, office="mayor", **data))

    record("election", place="plaza", at=town.time + clock.DAY)
    thread = town.threads.get(kind="election").number
    record("stands", resident="tomas", law="")
    assert not calls(ana) and refusal(predict(ana, thread, "tomas-elected")) == (400, "too_early")
    record("stands", resident="mina", law="")
    assert [each["label"] for each in calls(ana)[thread]["choices"]] == ["Tomas", "Mina"]
    predict(ana, thread, "mina-elected")
    record("ballot", resident="mina", winner="mina", votes={"mina": 5, "tomas": 3}, by_lot=False)
    assert table(ana) == [(1, "Ana", 1, True)]


def test_the_default_town_opens_with_stories_to_predict_and_every_ending_has_a_label(town, ana):
    step(town, 2)
    assert len(calls(ana)) >= 3
    assert {ending for known in endings.ENDINGS.values() for ending in known} == endings.labels().keys()
