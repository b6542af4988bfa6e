import pytest

from agents import cast
from world.towns.schema import ResidentSpec


def resident(name="Ana", biography="Ana keeps bees and quarrels with the baker.", **baselines):
    return ResidentSpec(slug=name, name=name, home="home", biography=biography, baselines=baselines)


@pytest.mark.parametrize(
    ("baselines", "warning"),
    [
        ({"social_need": 0.85, "trust": 0.3}, "tends to freeze"),
        ({"mood": 0.9, "anxiety": 0.1, "energy": 0.71}, "3 baselines outside 0.3 to 0.7 (mood, anxiety, energy)"),
    ],
)
def test_a_temperament_that_stalls_is_warned_of(baselines, warning):
    [concern] = cast.check([resident(**baselines)])
    assert warning in concern.text


@pytest.mark.parametrize(
    "baselines", [{}, {"social_need": 0.85}, {"trust": 0.2}, {"mood": 0.9, "anxiety": 0.1, "energy": 0.7, "trust": 0.3}]
)
def test_a_workable_temperament_is_not(baselines):
    assert cast.check([resident(**baselines)]) == []


def test_near_duplicate_biographies_are_warned_of_whatever_the_names():
    copy = resident("Bartholomew", "Bartholomew keeps bees, and often quarrels with the baker!")
    other = resident("Cy", "Cy keeps goats and has never spoken to the baker.")
    assert [concern.residents for concern in cast.check([resident(), other, copy])] == [("ana", "bartholomew")]
