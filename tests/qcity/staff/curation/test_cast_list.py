"""A town from a few plain lines."""

import io

import pytest
from django.core.management import CommandError, call_command

from qcity.engine import townfiles
from qcity.staff.curation import castlist
from qcity.staff.curation.castlist import drafting
from tests import ROOT
from world.models import Town
from world.towns import reading, writing
from world.towns.problems import TownFileError

COVE = castlist.EXAMPLE.read_text()
TRIO = "Ana Lopez (she): Shy and curious.\nBen: A greedy miller.\nCal (they): Chatty.\n"


def drafted(text, seed=1):
    return drafting.draft(text if isinstance(text, bytes) else text.encode(), "list.txt", seed).file.definition


def wants(town):
    return {(want.who, *want.aim) for want in town.wants}


def test_the_manuals_cove_has_its_people_places_secret_and_rivalry():
    assert COVE in (ROOT / "docs/casting.md").read_text()
    town = drafted(COVE)
    anne, polly = town.residents[0], town.residents[-1]
    assert (anne.pronouns, anne.nicknames, anne.role, anne.home) == ("she/her", ["Cap", "Red"], "captain", "black-gull")
    assert (anne.look.accessory, anne.regards, polly.species) == ("eyepatch", {"morgan": -40}, "parrot")
    looks = {place.look: place.kind for place in town.places if place.look}
    assert looks == {"ship": "home", "tavern": "cafe", "barrel": "well"}
    [secret] = town.secrets
    assert (secret.about, secret.says, secret.known_by) == ("jack", "Jack sold the treasure map to the navy", [])
    assert wants(town) >= {("anne-flint", "grudge", "morgan"), ("morgan", "grudge", "anne-flint")}
    assert ("wren", "uncover", secret.slug) in wants(town)
    assert town.election.office == "captain"
    assert reading.read_bytes(writing.write(town).encode(), "cove.yaml").definition == town


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("Ana and Ben are rivals.", {("ana-lopez", "grudge", "ben"), ("ben", "grudge", "ana-lopez")}),
        ("RIVALRY: lopez vs Ben over the golden key", {("ben", "own", "golden-key")}),
        ("Rivals: Ana and Ben, for Cal", {("ana-lopez", "love", "cal"), ("ben", "love", "cal")}),
        ("Rivals: Ana and Ben, to be the mayor", {("ana-lopez", "stand_for", "law"), ("ben", "stand_for", "law-2")}),
        ("- Cal loves Ben", {("cal", "love", "ben")}),
        ("Secret: Ben hides the flour at the market.\n  hunted by: Cal", {("cal", "uncover", "ben-secret")}),
    ],
)
def test_a_plot_in_one_line_becomes_wants(line, wanted):
    assert wants(drafted(TRIO + line)) >= wanted


@pytest.mark.parametrize(
    "saved",
    [
        COVE.replace("\n", "\r\n").encode("utf-16"),
        "".join(f"    {line}\n" for line in COVE.splitlines()),
        COVE.replace("\nMorgan (he, first mate, tricorn):", "\n2. **Morgan** (He/Him; first mate; Tricorn) -"),
        COVE.replace(" She has not", "\n\tShe has not").replace("\nAnne Flint", "\nCast:\n# aboard\nAnne Flint"),
    ],
)
def test_a_list_reads_the_same_however_it_was_typed(saved):
    assert drafted(saved) == drafted(COVE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Secret: Dora forged the will", "line 4: This must name one of the cast"),
        ("Secrte: Ana forged the will", 'line 4: "Secrte" is nearly a label. Did you mean "secret:"?'),
        ("Ana forged the will, and nobody knows it.", 'line 4: "Ana forged the will, and nobody knows it..." is not'),
        ("Ben: Again.", 'line 4: Two residents are named "Ben"'),
        ("  lives: the moon", 'line 4: There is no place "the moon"'),
        (f"Secret: Ana {'really ' * 30}did it", 'line 4: "says" may be at most 140'),
        ("x" * 3000, "line 4: A line is at most 2,000"),
    ],
)
def test_a_mistake_is_named_with_its_line(line, cause):
    with pytest.raises(TownFileError) as refusal:
        drafted(TRIO + line)
    assert cause.removesuffix('..." is not') in str(refusal.value)


@pytest.mark.parametrize(("people", "ships"), [(1, 0), (2, 8), (7, 1), (40, 3), (200, 0)])
def test_any_cast_gets_a_map_that_can_be_lived_in(people, ships):
    listed = [f"Ship: Boat {n}" for n in range(ships)] + [f"김{chr(ord('가') + 28 * n)}" for n in range(people)]
    town = drafted("\n".join(listed), seed=people)
    assert len({resident.home for resident in town.residents}) == people
    assert len({resident.look for resident in town.residents}) == people
    assert "fields" in {resident.workplace for resident in town.residents}


@pytest.mark.django_db
def test_the_command_founds_the_town_or_writes_its_file(tmp_path):
    said = io.StringIO()
    call_command("town", "new", "cove", stdout=said)
    assert "Suspects: Anne Flint. On the trail: Wren." in said.getvalue()
    assert townfiles.describe(Town.objects.get(slug="skull-cove")) == drafted(COVE)
    with pytest.raises(CommandError, match="already a town"):
        call_command("town", "new", "cove")
    call_command("town", "new", "cove", "-o", tmp_path / "cove.yaml", stdout=said)
    assert reading.read(tmp_path / "cove.yaml").definition == drafted(COVE)


def test_a_korean_list_makes_a_korean_town():
    town = drafted(
        "마을: 해적섬\nLanguage: Korean\n우물: 럼주 통\n물: 럼주\n"
        "민지 (선장): 고집이 세다.\n준호: 욕심이 많다.\n하나: 수다스럽다.\n"
        "비밀: 준호가 지도를 팔았다\n라이벌: 민지와 준호, for 선장"
    )
    assert (town.language, town.slug, town.secrets[0].about) == ("ko", "haejeogseom", "junho")
    assert {"럼주 통", "식당", "민지 씨의 집"} <= {place.name for place in town.places}
    assert town.laws[1].name == "럼주를 마음껏 쓸 자유"
    assert ("minji", "grudge", "junho") in wants(town)
