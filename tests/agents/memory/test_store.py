import pytest

from agents.llm import embedder
from agents.memory import forgetting, importance, store, words
from agents.memory.store import Note
from agents.models import Memory

ROUTINE = [
    ("did", "I drank some water."),
    ("did", "I worked in the fields."),
    ("did", "I washed at home."),
    ("saw", "I saw Liam at the cafe."),
    ("heard", "Good morning! Lovely weather, isn't it?"),
    ("heard", "I'll see you around."),
    ("did", "우물에서 물을 길었다."),
]
MOMENTOUS = [
    ("heard", "I promise to bring you water tomorrow."),
    ("heard", "Come to my party at the cafe tonight!"),
    ("said", "You're selfish, Liam, and you lied about the water."),
    ("heard", "My mother died last winter."),
    ("news", "Odile is standing for mayor."),
    ("reflection", "I rely on Liam more than I admit."),
    ("heard", "내일 저녁 파티에 초대할게요."),
]


def test_routine_is_rated_low_and_what_changes_lives_high():
    assert max(importance.rate(*memory) for memory in ROUTINE) <= 3
    assert min(importance.rate(*memory) for memory in MOMENTOUS) >= 5


def test_trouble_outranks_routine_of_the_same_kind():
    assert importance.rate("saw", "The well ran dry.") >= importance.rate("saw", "The well is half full.") + 2


@pytest.mark.parametrize("kind", Memory.Kind.values)
def test_every_kind_is_rated_from_1_to_10(kind):
    everything = " ".join(text for _, text in MOMENTOUS) * 100
    assert 1 <= importance.rate(kind, "") < importance.rate(kind, everything) <= 10


def test_stems_ignore_case_accents_endings_and_stop_words():
    assert words.stems("The CAFÉ's wells were running", "en-GB") == words.stems("cafe well run", "en")


def test_remembering_is_one_insert_with_no_model(mind, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(embedder, "for_language", lambda language: pytest.fail("The tick must not wait for a model."))
    notes = [Note(mind, *MOMENTOUS[0], 30, sources=(7, 3, 7), teller="liam"), Note(mind, "saw", "rain", 60, 99)]
    with django_assert_num_queries(1):
        promise, rain = store.remember(notes)
    promise.refresh_from_db()
    assert (promise.importance, promise.sources, promise.teller) == (importance.rate(*MOMENTOUS[0]), [3, 7], "liam")
    assert rain.importance == 10


def test_an_unknown_kind_is_refused_and_nothing_is_stored(mind):
    with pytest.raises(ValueError, match="'dreamt' is not a kind of memory"):
        store.remember([Note(mind, "saw", "rain", 0), Note(mind, "dreamt", "snow", 0)])
    assert not Memory.objects.exists()


def test_text_taken_down_while_it_is_embedded_leaves_no_vector(mind, monkeypatch):
    store.remember([Note(mind, "reply", "something awful", 0)])
    model = embedder.for_language("en")
    embed = model.embed

    def taken_down_meanwhile(texts):
        Memory.objects.update(text="")
        return embed(texts)

    monkeypatch.setattr(model, "embed", taken_down_meanwhile)
    store.embed_pending(mind, "en")
    assert Memory.objects.get().embedding is None


def test_the_least_important_and_then_the_stalest_are_forgotten(minds):
    mine, other = minds
    store.remember(
        [
            Note(mine, "saw", "old and vital", 0, 9),
            Note(mine, "saw", "fresh", 90, 3),
            Note(mine, "saw", "stale", 30, 3),
            Note(mine, "reply", "trivial, with a bonus", 120, 2, bonus=2),
            Note(other, "saw", "someone else's", 0, 1),
        ]
    )
    assert forgetting.forget(mine, 2) == 2
    assert forgetting.forget(mine, 2) == 0
    assert set(Memory.objects.values_list("text", flat=True)) == {"old and vital", "fresh", "someone else's"}
