import contextlib
import re
import unicodedata
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents import cast, traits
from agents.models import Mind
from tests import ROOT
from tests.support.hamlet import HAMLET, edited, read
from world import curation, grid, needs, towns, weather
from world.models import Place, ThingType
from world.towns import layout, reading, schema, writing
from world.towns.problems import TownFileError

SAVED_AS = {
    "UTF-8 with a mark": HAMLET.encode("utf-8-sig"),
    "UTF-16": HAMLET.encode("utf-16"),
    "UTF-16, big-endian, no mark": HAMLET.encode("utf-16-be"),
    "UTF-16, no mark": HAMLET.encode("utf-16-le"),
    "UTF-32": HAMLET.encode("utf-32"),
    "Windows-1252 with CRLF": HAMLET.replace("\n", "\r\n").encode("cp1252"),
    "CR": HAMLET.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", HAMLET),
    "trailing blanks": HAMLET.replace("\n", " \t\n"),
    "no last newline": HAMLET.rstrip(),
    "blank lines": HAMLET.replace("\n", "\n\n"),
    "no-break spaces": HAMLET.replace(" ", "\u00a0"),
    "tabs for indents": HAMLET.replace("  ", "\t"),
    "a Markdown fence": f"```yaml\n{HAMLET}```\n",
    "document marks": f"%YAML 1.1\n---\n{HAMLET}...\n---\n",
    "keys in capitals": re.sub(r"\w+:", lambda key: key[0].upper(), HAMLET),
    "keys with spaces and hyphens": edited("social_need", "Social Need", "object_types", "object-types"),
    "words in capitals": edited("doubling", "Doubling", "kind: home", "kind: HOME", ": en", ": EN", "bun", "Bun"),
    "slugs in capitals, with accents": edited(
        "slug: zoe", "slug: Zoë", "{rene:", "{RENÉ:", "e: red-house", "e: Red House"
    ),
    "tiles in the other case": edited("T.......f....T", "t.......F....t"),
    "off for false": edited("false", "Off"),
    "no for false": edited("false", "NO"),
    "numbers in other spellings": edited("x: 3,", 'x: "03",', "0.6", ".60", "rene: 10", "rene: +10.0"),
    "a colour in capitals": edited('"#e0655a"', "E0655A"),
    "blank optional keys": edited("language: en", "language:\nseed: ~", "narrator: false", "narrator: false\n  pulse:"),
    "an anchor and a merge": edited(
        "  - slug: rene\n",
        "  - <<: {home: &home red-house}\n    slug: rene\n",
        "home: red-house\n    bio",
        "home: *home\n    bio",
    ),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(way):
    assert read(SAVED_AS[way]).definition == read().definition


def test_the_clean_file_means_what_it_says():
    town = read().definition
    assert (town.name, town.rules.well_rule, town.rules.narrator) == ("Café Hamlet", "doubling", False)
    assert town.residents[0].biography == "Zoë grows beans and distrusts the weather."
    assert town.residents[0].regards == {"rene": 10}


@pytest.mark.parametrize("name", ["No", "yes", "on", "007", "1e3", "12:30", "2026-01-01", "0x1F"])
def test_words_that_yaml_would_convert_stay_words(name):
    town = read(edited("name: Zoë", f"name: {name}", "language: en", "language: no")).definition
    assert (town.residents[0].name, town.language) == (name, "no")


def test_a_legacy_code_page_follows_the_language():
    korean = edited("language: en", "language: ko").replace("é", "e").replace("Zoë", "조은")
    assert read(korean.encode("cp949")).definition.residents[0].name == "조은"


MISTAKES = [
    ("biography: René", "biografy: René", 'Unknown key "biografy". Did you mean "biography"?'),
    ("narrator:", "narator:", 'Did you mean "narrator"?'),
    ("mood:", "moode:", 'Did you mean "mood"?'),
    ("hair_style", "hairstyle", 'Did you mean "hair_style"?'),
    ("kind: home", "kind: hone", '"kind" cannot be "hone". Did you mean "home"?'),
    ("doubling", "tripling", '"rules.well_rule" cannot be "tripling"'),
    ("false", "perhaps", 'must be true or false, not "perhaps"'),
    ("mood: 0.6", "mood: 6", '"baselines.mood" must be at most 1, not "6"'),
    ("mood: 0.6", "mood: nan", "must be a number"),
    ("x: 3,", "x: three,", 'must be a whole number, not "three"'),
    ("x: 3,", f"x: {'9' * 5000},", "must be a whole number"),
    ("name: Zoë", f"name: {'z' * 41}", "at most 40 characters"),
    ("name: Zoë", 'name: "Zo\\0"', "cannot contain the character U+0000"),
    ("name: Zoë", "name: Zo\x1b[2J", "control character U+001B"),
    ("name: Zoë", "name: !!python/object/apply:os.getcwd []", "Tags such as"),
    ("name: Zoë", "name: Zoë: the grower", "put text that contains a colon in quotes"),
    ("name: Zoë", "name: *nobody", 'No anchor named "nobody"'),
    ("name: Zoë", "name: &self [*self]", 'No anchor named "self"'),
    ("René owes me a bucket.", "René said: a bucket.", "in quotes, if it has a colon"),
    ("workplace: fields", "HOME: fields", '"HOME" is given twice: here and on line 25'),
    ("slug: hamlet", "slug: ../up", "must be 1 to 50 Latin letters"),
    ("language: en", "language: English", "must be a language code"),
    ("format: 1", "format: 2", 'reads format 1, not "2"'),
    ('{shirt: "#e0655a", hair_style: bun}', "{shirt: , hair_style: bun}", "must be a colour in quotes"),
    ("home: red-house", "home: red-horse", 'Did you mean "red-house"?'),
    ("workplace: fields", "workplace: mill", 'Zoë works at "mill", which is not a place'),
    ("{rene: 10}", "{zoe: 10}", "who is not another resident"),
    ("name: René", "name: ZOË", "Two residents are named"),
    ("type: bell", "type: belle", 'Did you mean "bell"?'),
    ("x: 3, y: 5", "x: 12, y: 6", "Nobody can walk to the bell at (12, 6)"),
    ("x: 3, y: 5", "x: 3", "either x and y, or a holder"),
    ("x: 3, y: 5", "holder: ann", 'There is no resident "ann"'),
    ("T.......f....T", "T.......?....T", '"?" at x 8 is not a tile'),
    ("T.......f....T", "T.......f...T", "has 13 tiles; the others have 14"),
    ("x: 4, y: 1, w: 3, h: 3", "x: 4, y: 2, w: 3, h: 3", '"red-house" is built on the road at (4, 4)'),
    ("x: 4, y: 1, w: 3", "x: 2, y: 1, w: 5", '"red-house" overlaps "well"'),
    ("x: 7, y: 6, w: 3", "x: 7, y: 6, w: 30", "reaches beyond the map"),
    ("door: [5, 4]", "door: [7, 2]", "must touch its south wall: x from 4 to 6, and y 4"),
    ("door: [7, 6]", "door: [8, 5]", "is blocked by a fence tile"),
    ("kind: fields", "kind: well", "A town has one well"),
]


@pytest.mark.parametrize(("old", "new", "cause"), MISTAKES, ids=[cause for _, _, cause in MISTAKES])
def test_a_mistake_is_reported_once_with_its_line_and_cause(old, new, cause):
    with pytest.raises(TownFileError) as caught:
        read(edited(old, new))
    [problem] = caught.value.problems
    assert cause in problem.cause
    assert str(caught.value).startswith(f"town.yaml, line {HAMLET[: HAMLET.index(old)].count(chr(10)) + 1}: ")


def test_all_mistakes_are_reported_together_in_order():
    with pytest.raises(TownFileError) as caught:
        read(edited("x: 3,", "x: -1,", "    name: René\n", "", "narrator", "narator"))
    assert [(problem.line, problem.cause[:18]) for problem in caught.value.problems] == [
        (7, 'Unknown key "narat'),
        (35, '"name" is missing.'),
        (45, '"x" must be at lea'),
    ]


def test_a_place_that_nobody_can_walk_to_is_refused():
    with pytest.raises(TownFileError, match=r'line 21: Nobody can walk from the well to the door of "fields"'):
        read(edited("T.......f....T", "TffffffffffffT"))


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
REFUSED = {
    "larger than 1 MB": HAMLET + "#" * (1 << 20),
    "nested more than 12 levels": "a: " + "[" * 500_000,
    "nested more than 12 levels deep": "- " * 200_000,
    "more than 50,000 values": BOMB,
    "counting what aliases repeat": f"a: &a {'x' * 500_000}\nb: [{'*a, ' * 1000}]",
    "The file is empty": "# nothing\n",
    "line 48: A second document": f"{HAMLET}---\n{HAMLET}",
    "must be a block of": "- a list",
    "word processor": b"PK\x03\x04\x14\x00",
    "line 24: This is not valid UTF-8": HAMLET.encode().replace("Zoë".encode(), "Zoë".encode("cp1252")),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_not_a_town_file_is_refused(cause):
    with pytest.raises(TownFileError, match=cause):
        read(REFUSED[cause])


PIECES = st.sampled_from([*"[]{}:,-?&*!|>'\"#%\n\t 0", "", "~", "<<: ", "-1", "1e999", "\\ud800", "&a ", "*a", ": x"])


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, len(HAMLET)), st.integers(0, 12), PIECES | st.text(max_size=3)), max_size=3))
def test_a_damaged_file_is_either_refused_or_survives_export(damage):
    text = HAMLET
    for start, length, piece in damage:
        text = text[:start] + piece + text[start + length :]
    town = None
    with contextlib.suppress(TownFileError):
        town = read(text).definition
    assert town is None or read(writing.write(town)).definition == town


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES | st.text(st.characters(exclude_categories=("Cc", "Cs")), max_size=9), max_size=20))
def test_any_text_survives_export(pieces):
    data = read().definition.model_dump(exclude_defaults=True)
    data["residents"][0] |= {"biography": "".join(pieces) * 3 + "x", "voice": "".join(pieces)}
    town = schema.Definition.model_validate(data)
    assert read(writing.write(town)).definition == town


@pytest.mark.parametrize("name", towns.shipped())
def test_a_shipped_town_has_no_building_on_a_road_and_every_place_in_reach(name):
    town = reading.read(towns.shipped()[name]).definition
    walls = [tile for place in town.places if place.plot.solid for tile in place.plot.tiles()]
    ground = layout.grid_of(town.map, town.places)
    assert len(walls) == len(set(walls))
    assert not [(x, y) for x, y in walls if town.map[y][x] == "="]
    assert all(ground.path(town.places[0].door, place.door) is not None for place in town.places)
    assert (town.slug, cast.check(town.residents)) == (name, [])


def test_the_example_in_the_docs_is_a_sound_town():
    page = (ROOT / "docs/towns.md").read_text()
    assert read(re.search(r"```yaml.*?```", page, re.DOTALL)[0]).definition.name == "The Hamlet"


def test_the_formats_words_are_those_the_town_uses():
    assert get_args(schema.Kind) == Place.KINDS
    assert get_args(schema.Sense) == ThingType.SENSES
    assert get_args(schema.Need) == needs.NAMES
    assert get_args(schema.Baseline) == Mind.BASELINES
    assert set(get_args(schema.Trait)) == set(traits.NAMES)
    assert get_args(curation.Weather.model_fields["weather"].annotation) == weather.KINDS
    assert layout.MARKS.keys() == grid.COSTS.keys() | grid.BLOCKED
