"""A town's premise, words and pronouns reach everything that is said in it, and its looks can all be drawn."""

import json
import re

import pytest
from django.utils import translation

from agents.cognition import fidelity, prompts, pronouns
from agents.models import Memory
from audience import log
from qcity.engine import headless, townfiles
from qcity.engine.transcript import Transcript
from qcity.staff.curation import castlist
from qcity.staff.curation.castlist import drafting
from tests.static.page import test_locale as catalogues
from tests.support.hamlet import edited, read
from world import scene, towns, vernacular, wardrobe
from world.models import Resident
from world.story import deeds, plain
from world.story.phrases import Phrases
from world.terms import Move, Term
from world.towns import reading
from world.towns.problems import TownFileError

USUAL = re.compile(
    r"(?i)(?<!%\()\b(?:(?:the|one|low|only) well|waters?|buckets?|cafe)\b|우물|동이|(?<![가-힣])물[ 을이은]"
)
WORDS = {"well": "the rum barrel", "cafe": "the Salty Dog", "water": "rum", "bucket": "glass", "village": "island"}
WORDS |= {"ko": {"well": "럼주 통", "water": "럼주", "bucket": "잔"}}


@pytest.fixture
def cove(db):
    return townfiles.create(drafting.draft(castlist.EXAMPLE.read_bytes(), "cove.txt").file).town


@pytest.mark.parametrize("language", ["en", "ko"])
def test_no_message_keeps_a_usual_word(language):
    with translation.override(language), vernacular.using(WORDS):
        for domain in catalogues.SOURCES:
            for pair in catalogues.written(domain).items():
                assert not USUAL.search(vernacular.reword(pair[language == "ko"])), pair


def test_every_module_with_such_a_message_rewords_it():
    fixed_probe = catalogues.ROOT / "agents/sleep/exam.py"
    patterns = [*catalogues.SOURCES["world/django"], *catalogues.SOURCES["agents/django"]]
    for path in {path for pattern in patterns for path in catalogues.ROOT.glob(pattern)} - {fixed_probe}:
        if USUAL.search(text := path.read_text()) and any(map(USUAL.search, catalogues.messages(path))):
            assert "from world.vernacular import gettext as _" in text, path


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Well Water has to pour 2 glasses of rum back into the rum barrel."),
        ("ko", "Well Water 씨가 럼주 2잔을 럼주 통에 도로 붓게 된다."),
    ],
)
def test_an_event_is_told_in_its_towns_words_and_names_are_left_alone(language, sentence):
    data = {"resident": "a", "amount": 2, "names": {"a": "Well Water"}, "vernacular": WORDS}
    with translation.override(language):
        assert plain.sentence("forfeit", data, 0, {}) == sentence
        assert "100" in plain.sentence("forfeit", data | {"vernacular": {"water": "100% %(a)s"}}, 0, {})


def test_a_morning_in_the_cove_has_no_well_and_no_water(cove, fake, client):
    events = list(headless.run(cove, cove.time + 360))
    transcript = "\n".join(map(Transcript(cove, actions=False).line, events))
    asked = " ".join(f"{prompt.system} {prompt.user}" for prompt in fake.prompts)
    remembered = " ".join(Memory.objects.values_list("text", flat=True))
    served = " ".join(event["data"].get("plain", "") for event in log.serve(events))
    page = client.get("/towns/skull-cove/stats/").text + client.get("/towns/skull-cove/").text
    catalog = client.get("/catalog.js?town=skull-cove").text
    for text in (transcript, asked, remembered, served, re.sub("<[^>]*>", "", page)):
        assert "rum" in text
        assert not USUAL.search(text)
    assert "lives in Skull Cove. A pirate cove where the rum is running out" in asked
    assert "Species: parrot. Pronouns: she/her. Polly is" in asked
    assert "A pirate cove where" in page
    assert json.dumps("%(name)s finds the rum barrel dry") in catalog


def test_finding_the_evidence_proves_a_secret(cove, monkeypatch):
    headless.step(cove.pk)
    monkeypatch.setattr(deeds, "FINDS", 1e9)
    with scene.hold(cove.pk) as held:
        held.residents["wren"].target = "grove"
        deeds.search(held, held.residents["wren"])
        [secret] = held.story.secrets.values()
    assert (secret.fact.words, secret.witnesses) == ("Jack sold the treasure map to the navy", ["wren"])


def test_only_a_town_that_is_short_of_water_is_told_so():
    ana = Resident(name="Ana", biography="Ana keeps bees.")
    assert prompts.persona(ana, "Q City", "en") == (
        "You are Ana, who lives in Q City, a village with one well and too little water. Ana keeps bees. "
        "Stay in character and speak as Ana."
    )
    rules = {name: reading.read(towns.shipped()[name]).definition.rules for name in ("qcity", "pearmain")}
    assert (rules["qcity"].scarce, rules["pearmain"].scarce) == (True, False)
    assert "well" not in prompts.persona(ana, "Pearmain", "en", scarce=False)


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("Two glasses of rum for that pipe, friend?", ""),
        ("Three glasses for that pipe, friend?", "had the wrong number"),
        ("I'll give you the pipe for two glasses.", "turned it round"),
    ],
)
def test_a_line_in_the_towns_words_is_checked_like_any_other(line, fault):
    move = Move("offer", gives=Term("water", amount=2), gets=Term("good", "pipe"))
    with vernacular.using(WORDS):
        assert fidelity.Test(move, "a", "b", Phrases({"pipe": "the pipe"}, 0), "", {}, "en").fault(line) == fault


@pytest.mark.parametrize(
    ("line", "sets", "wrong"),
    [
        ("Wren says he saw it.", ["they/them"], True),
        ("Wren says they saw it.", ["they/them"], False),
        ("Anne lost his map.", ["she/her"], True),
        ("Anne lost his map.", ["she/her", "he/they"], False),
        ("Anne lost his map.", ["she/her", ""], False),
    ],
)
def test_a_pronoun_that_fits_nobody_spoken_of_is_a_fault(line, sets, wrong):
    assert pronouns.mistaken(line, [Resident(pronouns=own) for own in sets]) == wrong


def test_what_cannot_be_drawn_warns_and_what_is_misplaced_is_explained():
    def warned(look):
        return [p.cause for p in townfiles.look_warnings(read(edited("hair_style: bun}", look)).definition)]

    assert warned("accessory: Eyepatch}\n    species: Arctic Fox") == []
    assert 'Did you mean "eyepatch"?' in warned("accessory: eye patch}")[0]
    assert "drawn as a human" in warned("}\n    species: octopus")[0]
    with pytest.raises(TownFileError, match='"species" belongs beside'):
        warned("species: fox}")


def test_the_wardrobe_lists_what_the_art_draws():
    art = (catalogues.ROOT / "static/town/art/wardrobe.js").read_text()
    tables = re.findall(r"export const (\w+) = \{(.*?)\n\};", art, re.DOTALL)
    drawn = {name: tuple(re.findall(r"(?m)^  (\w+):", body)) for name, body in tables}
    assert (drawn["HAIR"], drawn["FEATURES"]) == (wardrobe.HAIR_STYLES, tuple(wardrobe.SPECIES))
    assert ("none", *drawn["GARMENTS"], *drawn["TRIMMINGS"], *drawn["COSTUMES"]) == wardrobe.ACCESSORIES
