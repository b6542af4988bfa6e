"""Whom a line of chat is addressed to, and what they hear."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audience.bridges import addressing, chat
from world.models import Resident

CAST = [
    Resident(slug="mina", name="Mina"),
    Resident(slug="isabella-rodriguez", name="Isabella Rodriguez", nicknames=["Izzy", "the Quiet One"]),
    Resident(slug="jack", name="Jack"),
    Resident(slug="zoe", name="Zoë O’Brien"),
    Resident(slug="jurgen", name="Dr. Jürgen Łoś"),
    Resident(slug="ann", name="Ann Lee"),
    Resident(slug="bo", name="Bo Lee"),
    Resident(slug="sunja", name="순자"),
    Resident(slug="mansu", name="김만수"),
]
ISABELLA = "isabella-rodriguez"


def heard(text):
    return {resident.slug: words for resident, words in addressing.addressees(CAST, text)}


@pytest.mark.parametrize(
    ("slug", "names"),
    [
        (ISABELLA, ["Isabella", "RODRÍGUEZ", "IsabellaRodriguez", "isabella_rodriguez", "Isabella Rodriguez"]),
        (ISABELLA, [ISABELLA, "izzy", "the quiet one", "İsabella", "ısabella", "Ｉｓａｂｅｌｌａ", "Isa\u200bbella"]),
        ("zoe", ["zoe", "Zoe\u0308", "O'Brien", "obrien", "O´Brien"]),
        ("jurgen", ["Juergen", "los", "Dr. Jurgen Los"]),
        ("sunja", ["순자", "순자야", "순자님", "순자 언니", "순자에게", unicodedata.normalize("NFD", "순자야")]),
        ("mansu", ["김만수", "만수씨", "만수 씨", "만수한테"]),
        ("mina", ["Mina야", "Minaさん"]),
    ],
)
def test_every_way_to_type_a_name_works_with_every_way_to_call_it(slug, names):
    forms = ["@{} hi", "@{}, hi", "@{}: hi", "@{}! hi", "@{} - hi", "!{} hi", "{}, hi", "{}: hi", "{},hi", "{}! hi"]
    forms += ["＠{}\u3000hi", "{}，hi", "{}、hi", "！{} hi", " @{} hi \u034f", "@{} hi \U000e0000", "\u200b@{}\xa0hi"]
    for text in (form.format(name) for form in forms for name in names):
        assert heard(text) == {slug: "hi"}, text


def test_a_name_that_is_part_of_the_sentence_stays_in_it():
    for text, expected in {
        "@Mina's hat is nice": {"mina": "Mina's hat is nice"},
        "@mina’s hat is nice": {"mina": "Mina’s hat is nice"},
        "@순자는 어디 가?": {"sunja": "순자는 어디 가?"},
        "@만수씨가 최고": {"mansu": "김만수씨가 최고"},
        "well done (@jack) ❤️": {"jack": "well done (Jack) ❤️"},
        "hey Mina how are you": {"mina": "hey Mina how are you"},
        "how are you, Mina?": {"mina": "how are you, Mina?"},
        "순자야 우물에 가 봐": {"sunja": "우물에 가 봐"},
        "우물에 가 봐 순자야": {"sunja": "우물에 가 봐 순자야"},
        "@Mina :) hello": {"mina": ":) hello"},
        "Mina, Jack is lying": {"mina": "Jack is lying"},
        "@Mina Jack hides a barrel": {"mina": "Jack hides a barrel"},
        "@Mina, Jack and Ann are thieves": {"mina": "Jack and Ann are thieves"},
        "@Mina Jack and Ann are thieves": {"mina": "Jack and Ann are thieves"},
        "@Mina Jack, the baker, is lying": {"mina": "Jack, the baker, is lying"},
    }.items():
        assert heard(text) == expected, text


def test_everyone_who_is_called_hears():
    for text in ("@Mina and @Jack go", "@Mina @Jack go", "@mina, @jack: go", "Mina and Jack, go", "@Mina & Jack go"):
        assert heard(text) == {"mina": "go", "jack": "go"}, text
        assert chat.addressee(CAST, text) == (CAST[0], "go")
    assert heard("@순자랑 @만수야 가자") == {"sunja": "가자", "mansu": "가자"}
    assert heard("@Mina ask @Jack") == {"mina": "ask Jack", "jack": "Mina ask Jack"}
    assert heard("hi @Mina and @Jack and @mina") == dict.fromkeys(("mina", "jack"), "hi Mina and Jack and Mina")


def test_talk_about_a_resident_is_not_to_them():
    about = ["I think mina is the best one", "Mina is great", "Mina's hat", "MINA!!!", "Mina", "Mina :)", "순자는 착해"]
    others = ["@minado hi", "@mina_fan hi", "@mina2 hi", "me@mina hi", "x.tv/@mina", "!minami", "@dr hi", "@순자팬 hi"]
    for text in (*about, *others, "Mina and Jack are nice", "my best are Jack, Mina", "wow !mina", "hi Mina's fans"):
        assert chat.addressee(CAST, text) is None, text


def test_a_name_that_two_share_reaches_neither():
    found = addressing.read(CAST, "@Lee hello")
    assert not found.heard and [resident.slug for resident in found.unclear] == ["ann", "bo"]
    assert heard("@Bo Lee hello") == {"bo": "hello"}


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text(), st.lists(st.text(max_size=8) | st.sampled_from(["@", "Mina", "순자", ", ", "ß", "ﷺ", "'s"])))
def test_no_name_or_message_breaks_it(name, pieces):
    cast = [*CAST, Resident(slug="odd", name=name)]
    addressing.read(cast, f"@{name} {''.join(pieces)}")
    assert addressing.addressees(CAST, "@Jack, so " + "".join(pieces))[0][1].startswith("so")
