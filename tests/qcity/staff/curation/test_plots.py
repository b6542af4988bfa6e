"""Plots in town files, in updates, and on the curator's screens."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from agents.models import Memory, Mind
from qcity.engine import townfiles
from tests import ROOT
from tests.qcity.staff.curation.forms import Form, of, submit, url
from tests.support.hamlet import ask, edited, found, read
from tests.support.towns import step, told
from world import clock, scene, towns
from world.models import Ledger, Resident, Town
from world.towns import plots, reading, writing
from world.towns.problems import TownFileError

MANUAL = (ROOT / "docs/stories.md").read_text()
BAKEOFF = re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1]
WANT, SECRET = "{who: cal, build: oven}", "hides: recipe, clue: the missing recipe"
VOTE = "election: {office: judge, place: bakery}\nlaws: [{slug: open, name: open ovens}]\nwants:"

MISTAKES = [
    (WANT, "{who: cal, build: ovne}", 'no project "ovne". Did you mean "oven"?'),
    (WANT, "{who: cal, build: the new oven}", 'Use its slug, "oven".'),
    (WANT, "{who: cal, own: oven}", "under `projects`, not `goods`"),
    (WANT, "{who: cal, bild: oven}", 'Did you mean "build"?'),
    (WANT, "{who: cal, build: oven, love: ben}", "exactly one of"),
    (WANT, "{who: cal, love: cal}", "their own want"),
    (WANT, "{who: ana, own: bricks}", "already owns"),
    (WANT, "{who: ana, uncover: theft}", "own secret"),
    (WANT, "{who: cal, uncover: theft, day: 9}", "safe after day 7"),
    (WANT, "{who: ben, uncover: theft}", "already has this want"),
    (WANT, "{who: cal, stand_for: mayor}", "not the office"),
    (WANT, "{who: cal, build: oven, weight: 80}", "at most 1"),
    (SECRET, "clue: the missing recipe", "either `hides`"),
    (SECRET, "says: I stole it, clue: it", 'write "Ana" instead of "I"'),
    (SECRET, "hides: bricks, clue: it", "needs `owner: ana` and `hidden_at`"),
    ("suspected_by: [cal]", "suspected_by: [ana]", "knows their own secret"),
    ("suspected_by: [cal]", "suspected_by: [cal], known_by: cal", "listed twice"),
    ("needs: [bricks]", "needs: [bricks, bricks]", "listed twice"),
    ("owner: ana, worth: 4", "worth: 4", "an owner, or a place"),
    ("owner: ana, worth: 4", "owner: ana, for_sale: yes", "pedlar's"),
    ("slug: tasting", "slug: orchard", "already belongs to a place"),
    ("hour: 18", "hour: 6pm", "a whole number"),
    ("workplace: bakery", "wants: [fame]", "a section of its own"),
    ("gatherings:", "laws: [{slug: open, name: open ovens}]\ngatherings:", "need an `election`"),
    ("gatherings:", "election: [{office: judge, place: bakery}]\ngatherings:", "a block of `key: value`"),
    ("gatherings:", "debts: [{who: ben, to: ben, water: 2}]\ngatherings:", "themself"),
]


@pytest.mark.parametrize(("old", "new", "cause"), MISTAKES)
def test_a_mistake_in_a_plot_is_one_error_that_names_its_line(old, new, cause):
    with pytest.raises(TownFileError) as raised:
        read(edited(old, new, text=BAKEOFF))
    [problem] = raised.value.problems
    assert cause in problem.cause
    assert problem.line == BAKEOFF[: BAKEOFF.index(old)].count("\n") + 1


def test_a_list_of_slugs_needs_no_brackets():
    town = read(edited("suspected_by: [cal]", 'suspected_by: "Cal, ben"', text=BAKEOFF)).definition
    assert town.secrets[0].suspected_by == ["cal", "ben"]


def test_the_manual_has_every_key():
    reference = MANUAL.partition("## Reference")[2]
    keys = {key for kind in plots.Entry.__subclasses__() for key in kind.model_fields} | {*plots.SECTIONS}
    assert {key for key in keys if f"`{key}`" not in reference} == set()


@pytest.mark.parametrize("name", towns.shipped())
def test_a_shipped_towns_plots_read_back_the_same(name):
    town = reading.read(towns.shipped()[name]).definition
    assert town.wants
    assert read(writing.write(town)).definition == town


def test_larkspurs_news_has_only_talk_to_spread_it_for_two_days():
    town = reading.read(towns.shipped()["larkspur"]).definition
    assert town.election.day >= 3
    assert not town.gatherings


def wants_of(town, slug):
    return [want["aim"] for want in Mind.objects.get(resident__town=town, resident__slug=slug).story.get("wants", [])]


@pytest.mark.django_db
def test_the_manuals_story_opens_its_threads_and_exports_as_written():
    town = found(BAKEOFF)
    step(town, 2)
    assert set(town.threads.values_list("kind", flat=True)) == {"secret", "gathering", "project", "quest"}
    assert read(townfiles.export(town)).definition == read(BAKEOFF).definition


@pytest.mark.django_db
def test_an_entry_waits_for_what_it_names_and_follows_a_new_day():
    town = found(edited("hours: 6", "hours: 6, day: 5", text=BAKEOFF))
    step(town, 2)
    waiting = scene.look(town.pk).story.waiting
    assert clock.day(waiting["want:cal:build:oven:1"]) == clock.day(waiting["project:oven"]) == 5
    assert wants_of(town, "cal") == []
    townfiles.update(read(BAKEOFF))
    step(town, 2)
    assert {"kind": "build", "what": "oven"} in wants_of(town, "cal")


@pytest.mark.django_db
def test_a_town_from_before_stories_takes_the_default_plots_and_keeps_its_hosts_edits():
    default = towns.shipped()["qcity"].read_text()
    town = found(edited("name: Q City", "name: Our Town", text=default.partition("\ngoods:")[0]))
    step(town, 2)
    Ledger.objects.filter(town=town).delete()
    ask(town, "retire_resident", slug="wren")
    ask(town, "place_good", slug="pipe", name="the lead pipe", owner="bea")
    before, memories = townfiles.describe(town), set(Memory.objects.values_list("pk", "text"))

    def take():
        call_command("town", "load", "qcity", "--plots", stdout=(output := io.StringIO()), stderr=output)
        return output.getvalue()

    output = take()
    assert "bring in the project pump" in output
    assert re.search(r"line \d+: Left out wren's debt to tomas", output)
    assert townfiles.describe(town).model_copy(update=before.sections()) == before
    step(town, 2)
    assert memories <= set(Memory.objects.values_list("pk", "text"))
    assert {"kind": "build", "what": "pump"} in wants_of(town, "sora")
    assert scene.look(town.pk).story.goods["pipe"].name == "the lead pipe"
    assert "no plots that are new to Our Town" in take()


@pytest.mark.django_db
def test_a_curator_places_a_good_and_calls_a_drought_that_residents_notice(admin_client):
    town = found(edited("name: The Bake-off", "name: The Bake-off\nrules: {fortune_keeper: false}", text=BAKEOFF))
    cup = {"name": "a <b>silver</b> cup", "slug": "cup", "place": "field"}
    desk = submit(admin_client, of(town, "good"), **cup).text
    assert "a &lt;b&gt;silver&lt;/b&gt; cup" in desk
    for kind, answer in [("drought", "Applied: call a drought."), ("drought", "already"), ("pedlar", "needs a market")]:
        assert answer in admin_client.post(of(town, "control"), {"fortune": kind}, follow=True).text
    step(town, 2)
    assert len(told(town, "fortune")) == 1
    assert Memory.objects.filter(text__contains="A drought sets in").count() == 3
    assert sum(event.data["aim"].get("what") == "cup" for event in town.events.filter(type="want")) == 2
    assert "already had a good" in submit(admin_client, of(town, "good"), **cup).text


@pytest.mark.django_db
def test_a_curator_gives_wants_to_a_newcomer_and_to_nobody_else(admin_client):
    town = found(edited("wants:", VOTE, text=BAKEOFF))
    step(town, 2)
    dee = {"name": "Dee", "slug": "dee", "home": "house", "biography": "Dee judges pies for the county."}
    form = Form(admin_client, url(Resident, "add"))
    assert "get to the bottom of the missing recipe" in form.text
    assert "Applied" in form.send(**dee, want_1="stand_for:open", want_2="grudge:ana").text
    step(town, 2)
    assert [aim["kind"] for aim in wants_of(town, "dee")] == ["office", "grudge"]

    before = townfiles.describe(town).wants
    assert "want_1" not in Form(admin_client, of(town.residents.get(slug="ben"))).values
    eve, smuggled = dee | {"name": "Eve", "slug": "eve"}, [{"who": "ben", "grudge": "cal"}]
    assert "minds are their own" in ask(town, "add_resident", **eve, wants=smuggled).reason
    assert ask(town, "edit_resident", **dee, wants=smuggled).status == "refused"
    file = SimpleUploadedFile("town.yaml", (townfiles.export(town) + "  - {who: ben, grudge: cal}\n").encode())
    assert "Ben already has a mind" in admin_client.post(url(Town, "add"), {"file": file}).text
    assert townfiles.describe(town).wants == before
