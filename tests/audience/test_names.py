"""What a viewer may be called, and changing it."""

from audience.bridges import chat
from audience.models import Viewer
from moderation import gate, review
from moderation.models import Utterance
from tests.support.towns import arrange, step, told
from tests.support.visitors import API, FRIENDLY, Visitor, refusal

ME = f"{API}/viewers/me/"


def rename(visitor, name):
    return visitor.patch(ME, {"name": name}, content_type="application/json")


def senders(town):
    names = [heard["viewer"] for heard in told(town, "heard")]
    return [gate.visible(filter(None, names)).get(name) for name in names]


def test_a_residents_name_is_refused_however_it_is_disguised(ana):
    disguises = ("Mina", " mINA! ", "M1na", "M\u0456na", "Mi\u200bna", "M i n a", "Mína", "\uff2dina", "ldris", "@Bea")
    for name in disguises:
        assert refusal(Visitor().send(f"{API}/viewers/", name=name)) == (400, "name_taken"), name
    assert "Tomas" in rename(ana, "tomás").json()["detail"]
    for name in ("Mina K", "Liam99", "Minami", "🌧"):
        assert rename(ana, name).json()["name"] == name


def test_whoever_has_a_residents_name_anyway_airs_as_a_stranger(town, ana, minds):
    arrange(town, {"wren": {"name": "Ana"}})
    assert ana.read(ME)["name_status"] == "taken"
    ana.reply()
    chat.say(town, f"@liam {FRIENDLY}", account="twitch:1", name="mina_", message="twitch:a")
    step(town, 3)
    assert senders(town) == [None, None]


def test_a_new_name_goes_on_later_messages_only(town, ana, minds):
    ana.reply()
    step(town, 3)
    assert refusal(rename(ana, "x" * 41)) == (400, "too_long")
    assert rename(ana, "Anabel").json() == ana.read(ME) == {"name": "Anabel", "name_status": "approved", "barred": None}
    ana.reply(to="liam")
    step(town, 3)
    assert senders(town) == ["Ana", "Anabel"]


def test_renaming_is_no_way_round_moderators(ana, limit):
    limit(names_per_viewer="2/hour")
    viewer = Viewer.objects.get()
    review.take_down([viewer.name_id], by="test", reason="")
    assert [rename(ana, name).json()["name_status"] for name in ("Ana", "Ann", "Ann")] == ["held"] * 3
    assert Utterance.objects.get(status="held").text == "Ann"
    assert refusal(rename(ana, "Annie")) == (429, "viewer_limit")

    review.ban(viewer.author, by="test", minutes=10)
    assert ana.read(ME)["barred"] == {"minutes": 10}
    review.ban(viewer.author, by="test")
    assert ana.read(ME)["barred"] == {"minutes": None}
    assert refusal(rename(ana, "Annie")) == (403, "banned")
