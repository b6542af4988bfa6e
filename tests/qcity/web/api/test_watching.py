import pytest
from drf_spectacular.validation import validate_schema
from jsonschema import Draft202012Validator

from agents.models import Decision, Memory, Mind, Relationship
from audience import broadcast
from moderation.models import AuditEntry
from qcity.web.api import urls
from tests.support.photos import hung
from tests.support.towns import arrange, decide_now, step
from tests.support.visitors import API, TOWN, Visitor, age, everything_public, line, public_reads, refusal, say, staff
from world import clock, snapshots


def remember(town, slug, text, importance=5, kind="saw", time=None, **more):
    time = town.time if time is None else time
    mind = Mind.objects.get(resident__town=town, resident__slug=slug)
    return Memory.objects.create(
        mind=mind, kind=kind, text=text, time=time, recalled_at=time, importance=importance, **more
    )


def test_replay_at_a_seq_equals_what_was_live_then(town, ana):
    arrange(town, rules={"snapshot_ticks": 5})
    live = [ana.read(f"{TOWN}/")]
    for _ in range(12):
        step(town)
        live.append(ana.read(f"{TOWN}/"))
    assert [ana.read(f"{TOWN}/?seq={then['seq']}") for then in live] == live

    state, page, seen = live[0], f"{TOWN}/events/?after={live[0]['seq']}&limit=7", []
    while page:
        answer = ana.read(page)
        for event in answer["results"]:
            state = snapshots.apply(state, event)
            seen.append(event)
        page = answer["next"]
    assert state == live[-1]
    assert [event["seq"] for event in seen] == list(range(live[0]["seq"] + 1, town.seq + 1))
    story = ana.read(f"{TOWN}/events/?after={live[0]['seq']}&story=1")["results"]
    assert story == [event for event in seen if event["type"] != "state"] != []

    assert [ana.read(f"{TOWN}/seek/?time={then['time']}")["seq"] for then in live] == [then["seq"] for then in live]
    town.snapshots.earliest("seq").delete()
    first = town.snapshots.earliest("seq")
    assert refusal(ana.get(f"{TOWN}/?seq=1")) == (404, "too_old")
    assert ana.read(f"{TOWN}/seek/?time=0")["seq"] == first.seq
    assert ana.read(f"{TOWN}/timeline/")["first"] == {"seq": first.seq, "time": first.time}


def test_the_schema_is_valid_covers_every_route_and_describes_real_answers(town, ana, minds):
    schema = ana.read(f"{API}/schema/")
    validate_schema(schema)
    assert len(schema["paths"]) == len(urls.urlpatterns) - 2  # Not itself, nor the catch-all.
    assert ana.get(f"{API}/schema/?format=yaml").content.startswith(b"openapi: 3")

    reply, key = ana.reply().json()["id"], hung(town)
    step(town, 6)
    remember(town, "mina", "I like it here.", kind="reflection")
    for path, operations in schema["paths"].items():  # The lab, files and sounds have tests of their own.
        if "get" in operations and "/lab/" not in path and "." not in path and "{seq}" not in path:
            response = ana.get(path.format(town="qcity", slug="mina", day=1, id=reply, key=key), {"time": 0})
            shape = operations["get"]["responses"]["200"]["content"]["application/json"]["schema"]
            Draft202012Validator(shape | {"components": schema["components"]}).validate(response.json())
            assert "no-store" in response["Cache-Control"]


def test_watching_changes_nothing(town, minds, django_assert_max_num_queries):
    step(town, 4)
    with django_assert_max_num_queries(400) as captured:
        everything_public(Visitor(), town)
    assert all(query["sql"].startswith("SELECT") for query in captured)


def test_the_card_shows_the_mind_and_only_staff_see_baselines(town, ana, minds):
    assert ana.read(f"{TOWN}/residents/mina/")["last_decision"] is None
    decide_now(town, "mina")
    step(town, 2)
    fact = remember(town, "mina", "The well was low.")
    remember(town, "mina", "Water is scarce.", kind="reflection", evidence=[fact.pk, 10**9])

    card = ana.read(f"{TOWN}/residents/mina/")

    decision = Decision.objects.filter(mind=fact.mind, kind="act", status="done").latest("pk")
    assert card["last_decision"]["chosen"] == decision.options[decision.chosen]["label"]
    assert card["last_decision"]["by"] == "model"
    assert [memory["id"] for memory in card["last_decision"]["memories"]] == decision.recalled != []
    assert card["memories"][0]["text"] == "The well was low."
    assert card["reflections"][0]["evidence"] == ["The well was low."]
    assert card["relationships"] and "baselines" not in card
    assert staff("Curator").read(f"{TOWN}/residents/mina/")["baselines"] == fact.mind.baselines

    Decision.objects.update(fallback="http://model.internal refused the key")
    card = ana.read(f"{TOWN}/residents/mina/")
    assert (card["last_decision"]["by"], card["last_decision"]["fallback"]) == ("instinct", True)


def test_nothing_made_from_unapproved_text_is_shown(town, ana, minds):
    ana.reply()
    step(town, 3)
    secret = line("pomegranate", "hold", "reply").pk
    fact = remember(town, "mina", "pomegranate", 10, sources=[secret])
    remember(town, "mina", "An insight.", kind="reflection", evidence=[fact.pk])
    Relationship.objects.update(belief="pomegranate", sources=[secret])
    Decision.objects.update(voice="pomegranate", sources=[secret], recalled=[fact.pk])
    appointment = {"start": 0, "verb": "go", "target": "", "label": "pomegranate", "appointment": True}
    Mind.objects.update(intention=secret, plan=[appointment | {"sources": [secret]}])
    assert "pomegranate" not in everything_public(ana, town)


def test_a_recap_tells_the_top_memories_once_each_and_finds_their_scene(town, ana):
    arrange(town, rules={"tick_seconds": 300})
    step(town, 10)
    noon = town.time - 20 * clock.MINUTE
    Memory.objects.all().delete()
    remember(town, "liam", "Tomas emptied the well.", 9, time=noon, seq=5)
    remember(town, "mina", "I saw Tomas empty the well.", 8, time=noon, seq=5)
    for minute in range(3):
        remember(town, "sora", f"Sora's thing {minute}.", 7 - minute, time=noon - 60 * (minute + 1))
    remember(town, "bea", "Long ago.", 10, time=clock.OPENING)

    recap = ana.read(f"{TOWN}/days/1/")

    assert [moment["text"] for moment in recap["moments"]] == [
        "Sora's thing 1.",
        "Sora's thing 0.",
        "Tomas emptied the well.",
    ]
    scene = recap["top_scene"]
    start, end = (ana.read(f"{TOWN}/?seq={scene[edge]}")["time"] for edge in ("from_seq", "to_seq"))
    assert scene["resident"] == "liam" and start < noon < end
    assert [moment["resident"] for moment in ana.read(f"{TOWN}/previously/")["moments"]] == ["bea", "sora", "liam"]
    assert (recap["days"], ana.get(f"{TOWN}/days/2/").status_code) == (1, 404)


def test_stats_and_timeline_follow_the_log(town, ana):
    step(town)
    opening = ana.read(f"{TOWN}/")["well"]["level"]
    arrange(town, {"tomas": {"drawn": 9}}, well_level=4, time=town.time + clock.HOUR)
    speech = say(town, "Who did this?")
    arrange(town, well_level=6)
    stats = ana.read(f"{TOWN}/stats/")
    assert [point["level"] for point in stats["well"]] == [opening, 4, 6, 6]
    assert {"slug": "tomas", "name": "Tomas", "total": 9} in stats["drawn"]
    assert len(stats["relationships"]) == Relationship.objects.count() > 0
    timeline = ana.read(f"{TOWN}/timeline/")
    assert timeline["last"] == {"seq": town.seq, "time": town.time}
    assert speech.seq in [mark["seq"] for mark in timeline["marks"]]


def test_off_air_closes_every_public_read(town, ana, minds):
    sent = ana.reply()
    step(town, 3)
    assert ana.follow(sent)["answer"]
    broadcast.set_off_air(town, True, by="host")
    assert {refusal(ana.get(path)) for path in public_reads(town)} == {refusal(ana.reply())} == {(503, "off_air")}
    assert ana.follow(sent)["answer"] is None
    assert refusal(ana.get(f"{TOWN}/?live=1"))[0] == refusal(staff("Curator").get(f"{TOWN}/?live=1"))[0] == 403
    assert staff("Moderator").read(f"{TOWN}/?live=1")["seq"] == town.seq
    broadcast.set_off_air(town, False, by="host")
    assert ana.read(f"{TOWN}/")["seq"] == town.seq
    assert list(AuditEntry.objects.filter(by="host").order_by("pk").values_list("action", flat=True)) == [
        "off air",
        "on air",
    ]


def test_the_delay_holds_back_every_route(town, ana, minds):
    step(town, 2)
    before = ana.read(f"{TOWN}/")
    broadcast.set_delay(town, 300, by="host")
    sent = ana.reply("Have you ever grown a pomegranate?")
    step(town, 3)
    say(town, "A pomegranate!")

    assert ana.read(f"{TOWN}/") == before
    assert "pomegranate" not in everything_public(ana, town)
    assert ana.read(f"{TOWN}/seek/?time=99999")["seq"] == ana.read(f"{TOWN}/timeline/")["last"]["seq"] == before["seq"]
    assert refusal(ana.get(f"{TOWN}/?seq={town.seq}")) == (404, "not_yet")
    assert (ana.follow(sent)["status"], ana.follow(sent)["answer"]) == ("queued", None)
    assert "pomegranate" in str(staff("Moderator").read(f"{TOWN}/events/?live=1"))

    age(town, 301)
    assert ana.read(f"{TOWN}/")["seq"] == town.seq
    assert "pomegranate" in str(ana.read(f"{TOWN}/residents/mina/"))
    assert ana.follow(sent)["status"] == "heard"
    broadcast.set_delay(town, 600, by="host")
    assert ana.read(f"{TOWN}/")["seq"] == town.seq, "what has aired stays aired"
    with pytest.raises(ValueError, match="from 0 to 600"):
        broadcast.set_delay(town, 601, by="host")
