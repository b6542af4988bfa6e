"""What residents can do, driven by inputs with no minds involved."""

import pytest

from tests.support.towns import arrange, told
from world import advance, clock, inputs, keepers, options, pulse, scene, senses, things
from world.actions import VERBS


def live(town, ticks=1):
    with scene.hold(town.pk) as held:
        for _ in range(ticks):
            inputs.apply_pending(held)
            advance.advance(held, {})
    town.refresh_from_db()
    return held


def intend(town, who, verb, target="", amount=0):
    payload = {"resident": who, "verb": verb, "target": target, "amount": amount, "by": "model"}
    return inputs.submit(town.pk, "intent", payload, source=f"mind:{who}")


@pytest.fixture(autouse=True)
def quiet(town):
    arrange(town, rules={"weather_keeper": False, "object_keeper": False})


def test_a_resident_walks_to_the_well_draws_and_drinks(town):
    arrange(town, {"mina": {"needs": {"thirst": 40}}}, well_level=10)
    intend(town, "mina", "draw", "well", 3)
    mina = live(town, 20).residents["mina"]
    assert (town.well_level, mina.water, mina.drawn) == (7, 2, 3)
    assert mina.needs["thirst"] > 85
    assert told(town, "drew") == [{"resident": "mina", "amount": 3, "level": 7}]


def test_a_dry_well_gives_nothing(town):
    arrange(town, well_level=0.5)
    intend(town, "mina", "draw", "well", 1)
    assert live(town, 20).residents["mina"].water == 0
    assert told(town, "well_dry") == [{"resident": "mina"}]


def test_a_parched_resident_is_slow_and_cannot_work(town):
    arrange(town, {"liam": {"needs": {"thirst": 5}}})
    work = intend(town, "liam", "work", "fields")
    intend(town, "liam", "go", "market")
    intend(town, "bea", "go", "market")
    held = live(town)
    work.refresh_from_db()
    assert (work.status, work.reason) == ("refused", "Liam is too weak to work.")
    assert [len(held.residents[slug].trail) for slug in ("liam", "bea")] == [1, 2]


@pytest.mark.parametrize(("water", "harvests"), [(3, 1), (0, 0)])
def test_crops_need_water_as_well_as_work(town, water, harvests):
    arrange(town, {"liam": {"water": water}}, moisture=0, growth=96, food=0)
    intend(town, "liam", "work", "fields")
    live(town, 100)
    assert len(told(town, "harvest")) == harvests
    assert town.food == 16 * harvests


@pytest.mark.parametrize(("food", "fed"), [(1, True), (0, False)])
def test_the_cafe_serves_only_what_was_grown(town, food, fed):
    arrange(town, {"mina": {"needs": {"hunger": 30}}}, food=food)
    intend(town, "mina", "eat", "cafe")
    assert (live(town, 15).residents["mina"].needs["hunger"] > 80) == fed
    assert (town.food, len(told(town, "no_food"))) == (0, not fed)


def test_water_can_be_given_and_washed_with(town):
    arrange(town, {"mina": {"water": 2, "needs": {"hygiene": 10}}, "tomas": {"needs": {"thirst": 10}}})
    intend(town, "mina", "give", "tomas")
    assert live(town, 12).residents["tomas"].needs["thirst"] > 55
    intend(town, "mina", "wash", "home-mina")
    mina = live(town, 12).residents["mina"]
    assert (mina.water, mina.indoors, mina.needs["hygiene"] > 85) == (0, True, True)


def test_hands_hold_two_objects_and_no_two_alike(town):
    with scene.hold(town.pk) as held:
        tile = held.residents["mina"].tile
        numbers = [things.place(held, held.types[kind], tile).number for kind in ("ball", "ball", "kite", "book")]
    for number in numbers:
        intend(town, "mina", "pick_up", str(number))
        held = live(town, 3)
    assert [thing.type.slug for thing in things.held_by(held, held.residents["mina"])] == ["ball", "kite"]
    intend(town, "mina", "put_down", str(numbers[0]))
    assert live(town, 2).things[numbers[0]].holder == ""


def test_only_so_many_objects_lie_about(town):
    with scene.hold(town.pk) as held:
        for _ in range(16 - len(held.things)):
            things.place(held, held.types["ball"], (24, 20))
        with pytest.raises(inputs.Refused, match="At most 16"):
            things.place(held, held.types["ball"], (24, 20))


def test_every_offered_option_can_be_begun_and_together_they_cover_the_verbs(town):
    wanting = {"thirst": 20, "hunger": 20, "hygiene": 20}
    arrange(town, {"mina": {"x": 20, "y": 19, "water": 2, "needs": wanting}}, time=21 * clock.HOUR)
    with scene.hold(town.pk) as held:
        things.place(held, held.types["ball"], (20, 19)).holder = "mina"
        offered = options.legal(held, held.residents["mina"], {"liam", "2"})
    for option in offered:
        intend(town, "mina", option.action.verb, option.action.target, option.action.amount)
    live(town)
    assert {option.action.verb for option in offered} == set(VERBS) - {"idle", *options.DEEDS}
    assert set(town.inputs.values_list("status", flat=True)) == {"applied"}


@pytest.mark.parametrize(("verb", "target"), [("go", "atlantis"), ("talk", "mina"), ("use", "99"), ("fly", "")])
def test_an_impossible_intent_is_refused_with_a_reason(town, verb, target):
    request = intend(town, "mina", verb, target)
    assert live(town).residents["mina"].verb == "idle"
    request.refresh_from_db()
    assert request.status == "refused"
    assert request.reason


@pytest.mark.parametrize(("company", "event"), [(50, "talk_started"), (95, "rebuffed")])
def test_a_talk_needs_both_to_want_company(town, company, event):
    arrange(town, {"tomas": {"needs": {"company": company}}})
    intend(town, "mina", "talk", "tomas")
    live(town, 10)
    assert told(town, event) == [{"resident": "mina", "to": "tomas"}]


def test_all_five_senses_are_composed_from_what_is_near(town):
    here = {"x": 24, "y": 19}
    arrange(town, {"mina": here | {"needs": {"thirst": 5}}, "bea": here}, weather="rainy", well_level=0)
    with scene.hold(town.pk) as held:
        for kind in ("lantern", "fiddle"):
            things.place(held, held.types[kind], (25, 19))
        felt = senses.sense(held, held.residents["mina"])
    assert felt.sight[:2] == ["I can see Bea.", "The well is dry."]
    assert felt.hearing == ["The fiddle's strings hum."]
    assert felt.touch == ["Rain is falling on me."]
    assert felt.warmth == ["The lantern gives a little heat."]
    assert felt.taste == ["My mouth is dry as dust."]


def test_one_keeper_failing_leaves_the_others(town, monkeypatch):
    arrange(town, rules={"weather_keeper": True, "object_keeper": True}, time=8 * clock.HOUR - 1)
    monkeypatch.setattr(keepers, "keep_weather", lambda held: 1 / 0)
    monkeypatch.setattr(keepers, "STRAY_CHANCE", 1)
    live(town)
    assert town.things.filter(stray=True).count() == 1


def test_the_pulse_enters_as_an_input_and_only_past_five_points(town):
    for percent in (40, 44, 46, 43, 39):
        pulse.sample(town, percent)
    live(town)
    assert told(town, "pulse") == [{"change": 6}, {"change": -7}]
