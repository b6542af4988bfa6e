import random
import zlib

import numpy as np
import pytest

from agents.llm import embedder
from agents.llm.seam import ModelError
from agents.memory import recall, store, words
from agents.memory.store import Note
from agents.models import Memory
from qcity.bench import _row_loop

HOUR = 3600
DAY = [
    "I drew three buckets at the well.",
    "Liam repaired the clock in the workshop.",
    "Sora's puppy ran away during the storm.",
    "Odile is baking plum tarts.",
]


class Scrambler:
    """An embedder whose vectors mean nothing, and agree with no other's."""

    def __init__(self, name, failing=False):
        self.name, self.failing = name, failing

    def embed(self, texts):
        if self.failing:
            raise ModelError("The embedder is down.")
        seeds = [zlib.crc32(f"{self.name} {text}".encode()) for text in texts]
        rows = np.array([np.random.default_rng(seed).normal(size=384) for seed in seeds])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture
def use(monkeypatch):
    return lambda model: monkeypatch.setattr(embedder, "for_language", lambda language: model)


def keep(mind, texts, time=0, importance=3, **fields):
    return store.remember([Note(mind, "saw", text, time, importance, **fields) for text in texts])


def ask(mind, query, now=0, language="en", **options):
    return [memory.text for memory in recall.recall(mind, query, now=now, language=language, **options)]


def test_meaning_finds_a_memory_that_shares_no_word(mind):
    keep(mind, DAY)
    assert ask(mind, "a lost dog")[0] == DAY[2]


def test_a_mind_recalls_only_its_own_memories(minds):
    keep(minds[0], DAY)
    assert ask(minds[1], "the well") == []


def test_newer_and_more_important_memories_rank_higher(mind):
    keep(mind, ["new"], time=50 * HOUR)
    keep(mind, ["old but important"], importance=9)
    keep(mind, ["old"])
    weights = recall.Weights(relevance=0)
    assert ask(mind, "", now=60 * HOUR, weights=weights) == ["old but important", "new", "old"]


def test_a_bonus_counts_in_recall_and_is_stored_apart(mind):
    keep(mind, ["a reply"], bonus=2)
    keep(mind, ["a sight"], importance=4)
    best = recall.recall(mind, "", now=0, language="en", weights=recall.Weights(relevance=0))[0]
    assert (best.text, best.importance, best.bonus) == ("a reply", 3, 2)


def test_recall_refreshes_only_what_it_returns_and_only_when_asked_to(mind):
    keep(mind, DAY)
    ask(mind, "clock", now=HOUR, limit=1, touch=False)
    assert not Memory.objects.exclude(recalled_at=0).exists()
    ask(mind, "clock", now=HOUR, limit=1)
    ask(mind, "clock", now=60, limit=1)
    assert list(Memory.objects.exclude(recalled_at=0).values_list("text", "recalled_at")) == [(DAY[1], HOUR)]


def test_an_excluded_memory_leaves_no_trace_in_the_scores(minds):
    keep(minds[0], DAY)
    keep(minds[1], DAY)
    [reply] = keep(minds[1], ["Go to the well, the well!"], time=HOUR, importance=10)
    never, excluded = (
        recall.recall(mind, "the well", now=HOUR, language="en", exclude=[reply.pk], touch=False) for mind in minds
    )
    assert [memory.text for memory in excluded] == [memory.text for memory in never]
    assert [memory.score for memory in excluded] == pytest.approx([memory.score for memory in never], abs=1e-3)


def test_a_routine_repeated_does_not_crowd_out_the_rest(mind):
    repeats = keep(mind, [DAY[0]] * 12)
    keep(mind, DAY[1:])
    found = recall.recall(mind, "the well", now=0, language="en")
    assert sorted(memory.text for memory in found) == sorted(DAY)
    assert found[0].pk == repeats[-1].pk


def test_words_still_answer_while_the_embedder_is_down(mind, use):
    keep(mind, DAY)
    use(Scrambler("down", failing=True))
    assert ask(mind, "who repairs clocks?")[0] == DAY[1]
    use(Scrambler("down"))
    assert store.embed_pending(mind, "en") == len(DAY)
    assert store.embed_pending(mind, "en") == 0


def test_a_changed_embedder_is_detected_and_the_two_are_never_mixed(mind, use, monkeypatch):
    old, new = Scrambler("old"), Scrambler("new")
    texts = [f"memory {letter}" for letter in "uvwxyz"]
    keep(mind, texts)
    use(old)
    store.embed_pending(mind, "en")
    # Were old vectors compared with the new query, this one would be a perfect match.
    Memory.objects.filter(text=texts[0]).update(embedding=new.embed(["question"])[0].tolist())

    use(new)
    monkeypatch.setattr(recall, "EMBED_AT_ONCE", 3)
    midway = {memory.text: memory for memory in recall.recall(mind, "question", now=0, language="en")}
    assert [midway[text].embedder for text in texts] == ["old"] * 3 + ["new"] * 3
    assert len({midway[text].score for text in texts[:3]}) == 1

    ask(mind, "question")
    for text, vector, name in Memory.objects.values_list("text", "embedding", "embedder"):
        assert name == "new"
        assert vector == pytest.approx(new.embed([text])[0], abs=1e-3)


def test_a_changed_language_stems_the_memories_again(mind, use):
    use(Scrambler("any", failing=True))
    keep(mind, ["Los gatos cantaban.", "Llueve mucho."])
    ask(mind, "", language="en")
    assert ask(mind, "cantar", language="es")[0] == "Los gatos cantaban."


def test_korean_words_match_whatever_their_endings(mind, use):
    use(Scrambler("any", failing=True))
    keep(mind, ["우물에서 물을 길었다.", "리암이 시계를 고쳤다.", "카페에서 빵을 먹었다."])
    assert ask(mind, "우물은 어때?", language="ko")[0] == "우물에서 물을 길었다."
    assert ask(mind, "시계가 고장났어", language="ko")[0] == "리암이 시계를 고쳤다."


@pytest.mark.parametrize(
    "text", ["", "the of", "'; DROP TABLE x; -- %s %(now)s {1:1}", "a\0b \ud800", "wort " * 9000], ids=range(5)
)
def test_any_text_can_be_stored_and_asked_for(mind, text):
    keep(mind, [text, DAY[0]])
    assert len(ask(mind, text, now=10**12)) == 2


def test_a_long_query_is_cut_to_the_words_that_fit(mind, use):
    use(Scrambler("any", failing=True))
    many = " ".join(f"w{number}" for number in range(200))
    keep(mind, [many, *DAY])
    assert ask(mind, many)[0] == many


@pytest.mark.parametrize("seed", range(3))
def test_the_query_agrees_with_the_formula_worked_row_by_row(mind, use, seed):
    model, chance = Scrambler("any"), random.Random(seed)
    use(model)
    vocabulary = [f"word{number}" for number in range(60)]

    def sentence(longest):
        return " ".join(chance.choices(vocabulary, k=chance.randint(1, longest)))

    store.remember(
        Note(
            mind, "saw", sentence(15), chance.randrange(500 * HOUR), chance.randint(1, 10), bonus=chance.choice([0, 2])
        )
        for _ in range(150)
    )
    store.embed_pending(mind, "en")
    rows = _row_loop.load(mind, "en")
    for query in (sentence(recall.MAX_TERMS) for _ in range(8)):
        cue = recall.Cue(words.stems(query, "en"), model.embed([query])[0].tolist(), model.name)
        expected = [row.id for row in _row_loop.rank(rows, cue, 500 * HOUR)]
        assert [memory.pk for memory in recall.rank(mind, cue, now=500 * HOUR)] == expected
