"""Reward, baselines and the exam's marks, as plain functions."""

import math
import random
from dataclasses import replace

import pytest

from agents.llm.seam import AdapterRef, Prompt, Scores, Usage
from agents.models import Experience, Mind
from agents.sleep import baselines, exam, examples, imitation, reward
from agents.sleep.exam import Manner, Marks
from agents.sleep.examples import Example

SOUND = Manner(variety=1.5, ear=0.6, speech=3)


def example(worth):
    return Example(0, worth, Prompt("", ""), ("a", "b"), 0)


def test_a_need_is_rewarded_only_if_it_was_wanted_and_really_met():
    start = {"thirst": 20, "hunger": 90, "fun": 30}
    assert reward.environmental(start, {"thirst": 40, "hunger": 10, "fun": 2}, 0, sheltered=False) == 0.3
    assert reward.environmental(start, {}, -0.3, sheltered=True) == pytest.approx(0.2)


def test_social_reward_follows_the_other_s_feeling_and_regard():
    assert reward.social({"joy": 0.4}, 1, 0.5) == pytest.approx(0.5 * 0.4 + 0.3)
    assert reward.social({"anger": 0.4}, -5, 0.5) == pytest.approx(0.5 * -0.9 - 1.5)
    assert reward.social({}, 1, 0.9) > reward.social({}, 1, 0.1)


def test_later_rewards_flow_back_five_steps_and_bad_ones_weigh_more():
    assert reward.with_aftermath([0, 0, 0, 0, 0, 0, 1]) == pytest.approx(
        [0, *(0.3 * 0.7**k for k in range(5, 0, -1)), 1]
    )
    assert reward.with_aftermath([0.2, -1]) == pytest.approx([0.2 - 0.3 * 0.7 * 1.5, -1.5])
    assert (reward.aged(1, 0), reward.aged(1, 73), reward.aged(1, 5000)) == (1, 0.8, 0.1)


@pytest.mark.parametrize(("sign", "safe"), [(1, True), (-1, False)])
def test_days_move_baselines_and_a_thousand_leave_none_stuck(sign, safe):
    dice, start = random.Random(1), Mind().baselines

    def day(sign):
        return [
            Experience(
                verb="talk", reward=sign * dice.random(), social=sign * dice.random(), feeling=sign * dice.random()
            )
            for _ in range(10)
        ]

    levels, usual = baselines.moved(start, {}, baselines.evidence(day(sign)))
    assert [levels[name] > start[name] for name in ("mood", "trust", "anxiety")] == [safe, safe, not safe]
    for _ in range(1000):
        levels, usual = baselines.moved(levels, usual, baselines.evidence(day(sign)))
    assert all(0.05 < level < 0.95 for level in levels.values())
    assert sign * (levels["mood"] - start["mood"]) > 0.05  # Nothing has pulled it back.
    after, _ = baselines.moved(levels, usual, baselines.evidence(day(-sign)))
    assert sign * (levels["mood"] - after["mood"]) > 0.02


@pytest.mark.parametrize(
    ("rewards", "kept"),
    [([0.3] * 5 + [0.1], 5), ([0.3] * 4 + [0.1, 0.06], 5), ([0.3] * 3 + [0.0] * 3, 6), ([0.3] * 4 + [-0.1] * 9, 0)],
)
def test_the_bar_is_lowered_until_there_are_five_examples(rewards, kept):
    assert len(examples.rewarded([example(worth) for worth in rewards])) == kept


@pytest.mark.parametrize(
    ("gain", "change", "fault"),
    [
        (0.0, {}, "likelier"),
        (0.1, {"variety": 0.9}, "narrowed"),
        (0.1, {"ear": 0.4}, "listening"),
        (0.1, {"speech": 1}, "speech"),
    ],
)
def test_each_loss_fails_the_exam(gain, change, fault):
    assert fault in Marks(1, gain, replace(SOUND, **change), SOUND).fault
    assert not Marks(1, 0.1, SOUND, SOUND).fault


def test_an_adapter_that_drowns_the_audience_is_served_at_a_lower_scale():
    class Drowning(exam.Examiner):
        def likelihood(self, examples, adapter):
            return adapter.scale if adapter else 0

        def manner(self, persona, adapter):
            return replace(SOUND, ear=0.6 - 0.2 * adapter.scale) if adapter else SOUND

    results = Drowning(None, "en").sit(AdapterRef(None, "new"), None, [example(1)])
    assert [(marks.scale, marks.fault) for marks in results] == [(1, "It stopped listening to viewers."), (0.5, "")]


def test_an_adapter_that_wants_one_thing_only_does_not_seem_to_have_learned_another():
    spread, narrow = (Scores(logprobs, (1, 1, 1, 1), Usage()) for logprobs in ((-1, -1, -1, -6), (-1, -30, -30, -30)))
    assert exam.log_likelihood(spread, 3) == pytest.approx(-4.5 - math.log(3 + math.exp(-4.5)))
    assert exam.log_likelihood(narrow, 3) == pytest.approx(-26.1)


def test_the_choice_counts_as_much_as_the_words_however_many_they_are():
    skip = imitation.IGNORED
    assert imitation.shares([7, 8, skip, skip, 1, 2, 3, 4]) == [0.25, 0.25, 0, 0, 0.125, 0.125, 0.125, 0.125]
    assert imitation.shares([7, 8]) == [0.5, 0.5]
