import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.models import Memory, Mind
from qcity.engine import curating, townfiles
from tests.support.hamlet import ask, edited, found, read
from tests.support.towns import step
from world import curation, inputs, scene, snapshots

pytestmark = pytest.mark.django_db

ZOE = {"slug": "zoe", "name": "Zoë", "home": "red-house", "biography": "Zoë has taken up the sea."}
SHED = {"slug": "shed", "name": "the shed", "kind": "workshop", "x": 2, "y": 5, "w": 3, "h": 2, "door": [3, 7]}


@pytest.fixture
def hamlet():
    return found(edited(", note: Ring for the café.", ""))


REFUSALS = [
    ("speed", {"speed": 1000}, "at most 10"),
    ("weather", {"weather": "rain"}, 'Did you mean "rainy"'),
    ("rules", {"rules": {"draw_limit": 0}}, "at least 1"),
    ("rules", {"rules": {"talk_turns_min": 9}}, "cannot be more than talk_turns_max"),
    ("rules", {"rules": {"loose_limit": 0}}, "Remove some first"),
    ("map", {"map": ["..."]}, "beyond the map"),
    ("place_object", {"type": "bell", "x": 5, "y": 2}, "Nobody can walk to (5, 2)"),
    ("place_object", {"type": "gong", "x": 5, "y": 5}, "no object type"),
    ("remove_object", {"object": 10**30}, "no longer in the town"),
    ("add_place", SHED | {"y": 4, "door": [3, 6]}, "built on the road"),
    ("add_place", SHED | {"slug": "well"}, "Two places have the slug"),
    ("edit_place", SHED | {"slug": "red-house"}, "not a place of kind home"),
    ("remove_place", {"slug": "red-house"}, "home or workplace of Zoë, René"),
    ("remove_place", {"slug": "well"}, "needs a place of kind well"),
    ("add_resident", ZOE, "Two residents have the slug"),
    ("edit_resident", ZOE | {"baselines": {"mood": 1}}, "baselines were set at creation"),
    ("edit_resident", ZOE | {"memories": ["I am the queen."]}, "memories were set at creation"),
    ("edit_resident", ZOE | {"verb": "sleep"}, 'Unknown key "verb"'),
    ("return_resident", ZOE, "No retired resident"),
    ("retire_resident", {"slug": "zoey"}, 'Did you mean "zoe"'),
]


def test_a_refused_input_says_why_and_changes_nothing(hamlet):
    before = townfiles.export(hamlet), snapshots.current(hamlet)
    for kind, payload, reason in REFUSALS:
        outcome = ask(hamlet, kind, **payload)
        assert (kind, outcome.status) == (kind, "refused")
        assert reason in outcome.reason
    assert (townfiles.export(hamlet), snapshots.current(hamlet)) == before


def test_a_paused_towns_tick_applies_a_curators_input(hamlet):
    ask(hamlet, "pause", paused=True)
    inputs.submit(hamlet.pk, "weather", {"weather": "rainy"}, source="staff:1")
    step(hamlet, 1)
    assert snapshots.current(hamlet)["weather"] == "rainy"


def test_a_building_raised_over_people_and_things_moves_them_to_open_ground(hamlet):
    with scene.hold(hamlet.pk) as held:
        held.residents["zoe"].x, held.residents["zoe"].y = 3, 6
    assert ask(hamlet, "add_place", **SHED).status == "applied"
    now = scene.look(hamlet.pk)
    assert {now.residents["zoe"].tile, now.things[1].tile} <= now.grid.reachable(now.places["well"].door)
    assert snapshots.at(hamlet, hamlet.seq) == snapshots.current(hamlet)


def test_a_resident_keeps_its_mind_through_an_edit_retirement_and_return(hamlet):
    step(hamlet, 2)
    mind = Mind.objects.get(resident__slug="zoe")
    memories = set(Memory.objects.filter(mind=mind).values_list("id", "text"))
    assert memories
    assert ask(hamlet, "edit_resident", **ZOE).status == "applied"
    assert scene.look(hamlet.pk).residents["zoe"].biography == "Zoë has taken up the sea."
    assert ask(hamlet, "retire_resident", slug="zoe").status == "applied"
    assert "at least one resident" in ask(hamlet, "retire_resident", slug="rene").reason
    step(hamlet, 2)
    assert "Bring them back" in ask(hamlet, "add_resident", **ZOE, baselines={"mood": 1}).reason
    assert ask(hamlet, "return_resident", **ZOE).status == "applied"
    step(hamlet, 2)
    assert Mind.objects.get(resident__slug="zoe").baselines == mind.baselines
    assert memories <= set(Memory.objects.filter(mind=mind).values_list("id", "text"))


def test_a_newcomer_is_born_with_its_baselines(hamlet):
    ask(hamlet, "add_resident", **ZOE | {"slug": "ana", "name": "Ana", "baselines": {"trust": 0.33}})
    step(hamlet, 1)
    assert Mind.objects.get(resident__slug="ana").trust == 0.33


def test_removing_a_type_removes_its_objects(hamlet):
    assert ask(hamlet, "remove_object_type", slug="bell").status == "applied"
    assert snapshots.at(hamlet, hamlet.seq)["objects"] == []


TILE = st.integers(0, 13)
SLUG = st.sampled_from(["zoe", "rene", "ana", "shed", "fields", "red-house", "well", "bell"])
PLACES = st.builds(
    lambda slug, kind, x, y: SHED | {"slug": slug, "kind": kind, "x": x, "y": y, "door": [x, y + 2]},
    SLUG, st.sampled_from(["home", "cafe", "fields"]), TILE, st.sampled_from([1, 2, 5]),
)  # fmt: skip


def inputs_of(kinds, payloads):
    return st.tuples(st.sampled_from(kinds.split()), payloads)


NONSENSE = st.dictionaries(
    st.sampled_from(["rules", "name", "map", "town", "speed"]), st.none() | TILE | st.lists(TILE)
)
INPUTS = st.one_of(
    inputs_of("add_place edit_place", PLACES),
    inputs_of("add_resident edit_resident return_resident", SLUG.map(lambda slug: ZOE | {"slug": slug, "name": slug})),
    inputs_of("remove_place retire_resident remove_object_type", st.fixed_dictionaries({"slug": SLUG})),
    inputs_of("place_object", st.fixed_dictionaries({"type": st.just("bell"), "x": TILE, "y": TILE})),
    inputs_of("edit_object remove_object", st.fixed_dictionaries({"object": TILE}, optional={"x": TILE, "y": TILE})),
    inputs_of(" ".join(sorted(curation.KINDS)), NONSENSE),
)


@settings(max_examples=12, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(INPUTS, min_size=12, max_size=12))
def test_after_any_inputs_the_town_still_runs_and_exports(hamlet, asked):
    for kind, payload in asked:
        inputs.submit(hamlet.pk, kind, payload, source="staff:1")
    step(hamlet, 1, think=False)
    assert not hamlet.inputs.filter(reason__contains="could not be applied").exists()
    assert snapshots.at(hamlet, hamlet.seq) == snapshots.current(hamlet)
    assert read(townfiles.export(hamlet)).definition == townfiles.describe(hamlet)


def test_asking_for_what_is_no_curators_input_ends_without_a_tick(town):
    assert curating.ask(town, "overhear", {"resident": "nobody"}, source="lab").status == "refused"
