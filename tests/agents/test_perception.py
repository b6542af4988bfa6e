import pytest

from agents import perception
from agents.minds import Minds
from agents.models import Memory
from tests.support.hamlet import ask, edited, found
from tests.support.towns import arrange
from world import scene, things

pytestmark = pytest.mark.django_db


@pytest.fixture
def hamlet():
    """Zoë stands by the apple, and René too far off to see it."""
    town = found(edited("name: bell", "name: apple"))
    arrange(town, {"zoe": {"x": 3, "y": 5}, "rene": {"x": 12, "y": 1}})
    assert noticed(town) == []
    return town


def noticed(town, happen=lambda held: None):
    """What everyone takes in, standing where they are."""
    before = list(Memory.objects.values_list("pk", flat=True))
    with scene.hold(town.pk) as held:
        minds = Minds(held)
        happen(held)
        perception.perceive(minds)
        minds.save()
    fresh = Memory.objects.filter(kind="saw").exclude(pk__in=before)
    return sorted(fresh.values_list("mind__resident__slug", "text"))


def test_a_change_to_an_object_is_noticed_once_by_each_who_comes_in_sight(hamlet):
    ask(hamlet, "edit_object", object=1, x=4, y=7)
    assert noticed(hamlet) == [("zoe", "Someone has moved the apple.")]
    ask(hamlet, "remove_object", object=1)
    assert noticed(hamlet) == [("zoe", "Someone has taken the apple away.")]
    arrange(hamlet, {"rene": {"x": 5, "y": 4}})
    assert noticed(hamlet) == [("rene", "Someone has taken the apple from the red house.")]
    ask(hamlet, "place_object", type="bell", x=8, y=7)
    assert noticed(hamlet) == [(slug, "I noticed the apple at the fields.") for slug in ("rene", "zoe")]
    assert noticed(hamlet) == []


def test_carrying_an_object_is_no_surprise_but_losing_it_is(hamlet):
    def pick_up(held):
        held.things[1].holder = "zoe"

    def put_down(held):
        things.put_down(held.residents["zoe"], held.things[1])
        held.emit("put_down", resident="zoe", object=1, name="apple")

    arrange(hamlet, {"rene": {"x": 5, "y": 4}})
    assert noticed(hamlet, pick_up) == []
    arrange(hamlet, {"zoe": {"x": 6, "y": 5}})
    assert noticed(hamlet, put_down) + noticed(hamlet, pick_up) == []
    ask(hamlet, "remove_object", object=1)
    assert noticed(hamlet) == [("zoe", "I no longer have the apple that I was carrying.")]
