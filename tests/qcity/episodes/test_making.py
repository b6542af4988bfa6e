"""From a day that was lived to a cut, and from a cut to a file."""

import functools
import io
import json
import subprocess
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from io import StringIO
from pathlib import Path

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from agents.llm import registry
from qcity.bench import _listening
from qcity.engine import headless, takedown
from qcity.episodes import (
    arcs,
    editing,
    encoding,
    library,
    making,
    material,
    rendering,
    schedule,
    sound,
    timing,
)
from qcity.episodes.models import Episode
from qcity.episodes.scenes import compositing
from qcity.episodes.storyboard import board, prompts
from qcity.launcher import doctor
from qcity.voices import casting, synthesis
from tests.qcity.episodes.shelf import pump
from tests.support import dashscope
from tests.support.fakes import FakeBackend
from tests.support.lines import line
from tests.support.staging import found
from world import clock, snapshots
from world.story import acts

LIST = "/towns/qcity/episodes/"
ODD = 'It\'s 100% mine: %{pts} \\ "all", [x]; </script> $(id) ' + "w" * 300


@pytest.fixture(scope="module")
def lived(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        town = found()
        list(headless.run(town, clock.DAY + clock.HOUR))
        yield town, material.gather(town, 1)
        transaction.set_rollback(True)


@pytest.fixture
def town(lived, db):
    return lived[0]


@pytest.fixture
def day(lived, db):
    return lived[1]


@pytest.fixture
def worded(town, day):
    """An utterance that is now the words of the first move in the day's episode."""
    seq = next(each.seq for each in editing.cut(day).lines if each.seq and day.events[each.seq]["type"] == "move")
    said = line(ODD, "approve", kind="speech", author="resident:1")
    for thread in town.threads.all():
        thread.beats = [b | {"data": b["data"] | {"text": said.pk}} if b["seq"] == seq else b for b in thread.beats]
        thread.save()
    return said


@pytest.fixture
def studio(monkeypatch, tmp_path):
    """Renders nothing, at once. Whatever is put in the list is called half way."""
    meanwhile = []

    @contextmanager
    def render(town, cut, *, vertical, progress):
        for happen in meanwhile:
            happen()
        (file := tmp_path / "film.mp4").write_bytes(b"film")
        yield rendering.Film(file, file, timing.lay_out(cut, [2] * len(cut.lines)), "")

    monkeypatch.setattr(rendering, "render", render)
    return meanwhile


@pytest.mark.parametrize("follow", ["", "tomas", "sora", "liam"])
def test_a_cut_asks_each_question_before_it_shows_the_events_and_ends_on_an_open_one(town, day, follow):
    cut = editing.cut(day, follow)
    roles, played = [each.role for each in cut.lines], [each.seq for each in cut.lines if each.seq]
    assert roles[0] == "title" and cut.scenes[-1].lines[0].role == "cliffhanger"
    assert cut.questions == tuple(each.plain for each in cut.lines if each.role == "question") != ()
    assert len(played) == len(set(played)) >= 5
    logged = {event.seq: event for event in town.events.filter(seq__in=played)}
    assert logged.keys() == set(played)
    for scene in cut.scenes:
        seqs = [each.seq for each in scene.lines if each.seq]
        assert seqs == sorted(seqs) and (not seqs or not logged[seqs[0]].data.get("re"))
    assert all(each.plain["en"] and each.plain["ko"] != each.plain["en"] for each in cut.lines)
    if follow:
        assert sum(follow in each.cast for each in cut.lines if each.seq) > len(played) / 2
    assert cut == editing.cut(day, follow)


def test_a_story_that_ends_is_told_to_its_ending_through_what_brought_it_on(day):
    ended = [story for story in day.stories if story.ending and any(b["type"] == "move" for b in story.beats)]
    assert ended
    for story in ended:
        arc = arcs.arc(day, story, turns=1, told=set())
        assert arc.outcome[0] == story.ending and len(arc.turns) == 1
        assert arc.turns[0][-1]["tick"] == story.ending["tick"]
        assert arcs.arc(day, story, turns=3, told={story.ending["seq"]}) is None


@pytest.mark.parametrize("seconds", [0.1, 4, 12, 30])
def test_an_episode_lasts_one_to_three_minutes_however_its_voices_speak(day, seconds):
    cut = editing.cut(day)
    shots = timing.lay_out(cut, [seconds] * len(cut.lines))
    assert 60 <= shots[-1].end <= 180
    assert (shots[0].scene, shots[-1].scene) == (cut.scenes[0], cut.scenes[-1])
    assert [shot.start for shot in shots[1:]] == [shot.end for shot in shots[:-1]]


def test_a_day_with_no_threads_is_cut_from_its_talk_and_an_empty_one_is_refused(day):
    assert editing.cut(replace(day, stories=[])).title["en"] == "Talk of the town"
    with pytest.raises(editing.NoEpisode, match="Too little happened to Mina on day 1"):
        editing.cut(replace(day, stories=[], events={}), "mina")


def test_the_command_names_what_is_wrong_and_writes_nothing(town, tmp_path, monkeypatch):
    monkeypatch.setattr("os.setpriority", lambda *_: None)
    monkeypatch.setenv("PATH", "")
    file = tmp_path / "out" / "a.mp4"
    file.parent.mkdir()
    for arguments, why in {
        ("--day", 9, "-o", file): "no day 9 to replay. Its log holds days 1 to 2",
        ("--day", 1, "--follow", "zed", "-o", file): "no resident called 'zed'",
        ("--day", 1, "-o", tmp_path / "none" / "a.mp4"): "Could not write .*No such file",
        ("--day", 1, "-o", file): "apt install chromium ffmpeg",
        ("--day", 1, "--storyboard", file): "apt install chromium ffmpeg",
        ("--day", 1, "--storyboard", tmp_path): "is in the way",
        ("--day", 1, "--thread", 999, "--storyboard", file): r"Thread 999 has no scene on day 1. .*: \d+, ",
        ("--day", 1, "--scene"): "set QCITY_VIDEO_URL",
    }.items():
        with pytest.raises(CommandError, match=why):
            call_command("episode", *arguments)
    assert list(file.parent.iterdir()) == []
    assert doctor._episodes().level == "warning" and "apt install chromium ffmpeg" in doctor._episodes().detail
    call_command("episode", "--day", 1, "--cut", stdout=(printed := StringIO()))
    assert json.loads(printed.getvalue())["scenes"][0]["heading"]["en"] == "Q City, day 1"


def test_residents_say_their_own_words_and_the_narrator_the_rest(town, worded, monkeypatch):
    spoken = []
    monkeypatch.setattr(synthesis, "speak", lambda *given: spoken.append(given) or synthesis.as_wav(np.ones(9) / 2))
    cut = editing.cut(material.gather(town, 1))
    sound.record(town, cut, lambda share: None)
    speaker = town.residents.get(slug=next(each.cast[0] for each in cut.lines if each.speech))
    assert [given for given in spoken if given[1] != casting.NARRATOR] == [(ODD, casting.voice_of(speaker))]
    assert len(spoken) == len(cut.lines)


def test_a_shot_becomes_h264_and_aac_with_the_town_and_its_words_in_the_picture(town, worded, tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "ENLARGED", 2)
    cut = editing.cut(material.gather(town, 1))
    said, scene = next((each, scene) for scene in cut.scenes for each in scene.lines if each.speech)
    shots = [
        timing.Shot(cut.scenes[0], 0, (timing.TimedLine(cut.lines[0], 0.1, 0.2, 0.4),)),
        timing.Shot(scene, 0.4, (timing.TimedLine(said, 0.5, 1, 1.6),)),
    ]
    sound.mix(shots, {}, tmp_path / encoding.SOUND)
    rendering.shoot(town, cut, shots, tmp_path, False, (shares := []).append)

    def run(*command):
        return subprocess.run(
            [command[0], "-v", "error", *command[1:]], cwd=tmp_path, capture_output=True, check=True
        ).stdout

    video, audio = json.loads(run("ffprobe", "-show_streams", "-of", "json", encoding.VIDEO))["streams"]
    assert (video["codec_name"], video["pix_fmt"], video["nb_frames"], audio["codec_name"]) == (
        "h264",
        "yuv420p",
        "24",
        "aac",
    )
    raw = run("ffmpeg", "-i", encoding.VIDEO, "-vf", "scale=480:270", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    frames = np.frombuffer(raw, np.uint8).reshape(24, 270, 480, 3).astype(int)
    paper = (abs(frames[:, 200:] - (0xF7, 0xEF, 0xDA)).max(axis=3) < 16).mean(axis=(1, 2))
    assert paper[9] > 0.3 > paper[6] and frames[6].std() > 30
    assert shares[-1] == 1 and (tmp_path / encoding.POSTER).read_bytes().startswith(b"\x89PNG")


def test_a_shot_in_3d_is_drawn_twice_as_fine_under_the_same_words(town, tmp_path, monkeypatch):
    monkeypatch.setattr(encoding, "WIDE", encoding.Frame(160, 90))
    cut = editing.cut(material.gather(town, 1))
    scene = next(scene for scene in cut.scenes if scene.kind == "action")
    shots = [timing.Shot(scene, 0, (timing.TimedLine(scene.lines[0], 0.01, 0.1, 0.13),))]
    sound.mix(shots, {}, tmp_path / encoding.SOUND)
    rendering.shoot(town, cut, shots, tmp_path, False, lambda share: None, "3d")

    command = ["ffmpeg", "-v", "error", "-i", encoding.POSTER, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    raw = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    poster = np.frombuffer(raw, np.uint8).reshape(360, 640)
    assert (poster[::2] == poster[1::2]).all() and (poster[::4] != poster[2::4]).mean() > 0.05


def test_every_story_has_an_excerpt_that_parts_no_answer_from_its_move_and_is_directed_without_free_text(town, day):
    assert {act.tone for act in acts.ACTS.values()} <= prompts.MANNERS.keys()
    state = snapshots.current(town)
    for story in (story for story in day.stories if story.thread in editing.cut(day).threads):
        cut = editing.excerpt(day, story.thread, most=board.MOST_SHOTS)
        beats = {event.seq: event.public() for event in town.events.filter(seq__in=[s.seq for s in cut.scenes])}
        seqs = [each.seq for each in cut.lines]
        assert 1 <= len(seqs) <= board.MOST_SHOTS and seqs == sorted(beats) and not beats[seqs[0]]["data"].get("re")
        assert not story.ending or seqs[-1] == story.ending["seq"]
        for each in cut.lines:
            prompt = prompts.direct(replace(each, speech=ODD), beats[each.seq], state, close=False).prompt
            assert (
                len(prompt) < prompts.LONGEST and "mine" not in prompt.split() and prompt.startswith(each.plain["en"])
            )


def test_a_scene_goes_from_its_thread_through_the_service_and_a_moderator_to_the_episodes_page(
    town, service, studio, client, staff, monkeypatch, tmp_path, django_capture_on_commit_callbacks
):
    monkeypatch.setattr(board, "MOST_SHOTS", 2)
    monkeypatch.setattr(encoding, "ENLARGED", 2)
    monkeypatch.setattr(compositing, "SCALE", 1 / 2)
    monkeypatch.setattr(compositing, "RATE", 4)
    monkeypatch.setattr(synthesis, "speak", lambda *_: synthesis.as_wav(np.sin(np.arange(synthesis.RATE) / 9) / 2))
    service.film = functools.partial(dashscope.zoom, size="320x180", rate=2)
    day = material.gather(town, 1)
    excerpts = (editing.excerpt(day, number, most=2) for number in editing.cut(day).threads)
    thread = next(cut.threads[0] for cut in excerpts if day.events[cut.lines[0].seq]["type"] == "move")
    spoken, row = editing.excerpt(day, thread, most=2).lines[0].seq, town.threads.get(number=thread)
    said = line("It's all mine.", "approve", kind="speech", author="resident:1")
    row.beats = [b | {"data": b["data"] | {"text": said.pk}} if b["seq"] == spoken else b for b in row.beats]
    row.save()
    episode, cy, mo = client.post(LIST, {"day": 1}).url, staff("Curator"), staff("Moderator")
    making.work()

    cy.post("/staff/scenes/", {"episode": Episode.objects.get().pk, "thread": thread})
    making.work(), pump(3)
    drawn = zipfile.ZipFile(io.BytesIO(default_storage.open(town.scenes.get().board).read()))
    with registry.override(FakeBackend(lines=["Two people stand on a path.", "Go to example.com for more."] * 2)):
        making.work()
    scene, paid = town.scenes.get(), len(service.tasks)
    review, url = f"/staff/scenes/{scene.pk}/", scene.get_absolute_url()
    assert (scene.status, scene.looked, scene.objected) == ("held", 2 * paid, paid)
    assert "Two people stand on a path" in mo.get(review).text and url not in client.get(episode).text
    assert "all mine" in drawn.read(board.SUBTITLES).decode()
    assert "all mine" not in str([task.body for task in service.tasks.values()])
    mo.post(review, {"action": "approve", "video": scene.video, "overruling": "on"})
    assert url in client.get(episode).text and "all mine" in client.get(url).text

    (file := tmp_path / "scene.mp4").write_bytes(video := client.get(f"{url}video.mp4").content)
    command = ["ffmpeg", "-v", "error", "-i", file, "-f", "rawvideo", "-pix_fmt", "rgb24", "-", "-f", "s16le", "a.raw"]
    frames = np.frombuffer(subprocess.check_output(command, cwd=tmp_path), np.uint8).reshape(-1, 270, 480, 3)
    heard = abs(np.fromfile(tmp_path / "a.raw", "<i2") / 32768)
    paper = (abs(frames[2, 210:].astype(int) - (0xF7, 0xEF, 0xDA)).max(axis=2) < 16).mean()
    assert abs(len(frames) / 4 - scene.seconds) < 1 and paper > 0.15 and frames[2, 40:200].std() > 20
    # Silent but for our voice, which begins at 0.7 s: the model's own sound is gone, like its metadata.
    assert heard[:22050].max() < 0.01 < 0.3 < heard[44100:66150].max() and b"theirs" not in video

    with django_capture_on_commit_callbacks(execute=True):
        takedown.retract([said.pk], by="mo", reason="rude")
    assert client.get(f"{url}video.mp4").status_code == 404 and not default_storage.exists(scene.video)
    assert "mine" not in str(town.scenes.values().get())

    # Trying again pays for nothing but a take that cannot be played.
    monkeypatch.setattr(board, "write", lambda *given, view: drawn.extractall(given[3]) or board.read(given[3]))
    Path(default_storage.path(scene.takes.get(shot=1).file)).write_bytes(dashscope.STUB)
    cy.post("/staff/scenes/", {"retry": scene.pk})
    making.work(), pump()
    assert (town.scenes.get().trouble, len(service.tasks)) == ("unplayable", paid)
    assert "Try again, for 5 s" in cy.get("/staff/scenes/").text


def test_a_viewer_asks_within_limits_and_follows_the_episode_until_it_is_ready(
    town, client, studio, settings, monkeypatch
):
    settings.AUDIENCE_LIMITS = settings.AUDIENCE_LIMITS | {"episodes_per_address": "2/hour"}
    for bad in ({}, {"day": 2}, {"day": "9" * 30}, {"day": 1, "follow": "zed"}, {"day": 1, "follow": "\0"}):
        assert client.post(LIST, bad).status_code == 400
    url = client.post(LIST, {"day": 1}).url
    assert client.post(LIST, {"day": 1}).url == url != (other := client.post(LIST, {"day": 1, "follow": "tomas"}).url)
    assert client.get(f"{other}progress/").json() == {"status": "waiting", "percent": 0, "ahead": 1}
    refused = client.post(LIST, {"day": 1, "vertical": "on"})
    assert refused.status_code == 429 and "Your network" in refused.text and int(refused["Retry-After"]) > 60
    monkeypatch.setattr(library, "MOST_WAITING", 2)
    assert (
        "Too many episodes are waiting" in client.post(LIST, {"day": 1, "vertical": "on"}, REMOTE_ADDR="10.0.0.2").text
    )

    Episode.objects.filter(follow="tomas").update(status="rendering", tries=making.MOST_TRIES)
    making.work()
    assert client.get(f"{url}video.mp4").content == b"film" and "Who will be mayor?" in client.get(url).text
    assert client.get(f"{other}progress/").json()["status"] == "failed"


@pytest.mark.parametrize("when", ["during", "after"])
def test_a_takedown_withdraws_an_episode_and_the_next_does_without_the_line(
    town, worded, client, studio, when, django_capture_on_commit_callbacks
):
    def take_down():
        takedown.retract([worded.pk], by="mo", reason="rude")

    url = client.post(LIST, {"day": 1}).url
    with django_capture_on_commit_callbacks(execute=True):
        studio += [take_down] * (when == "during")
        making.work()
        if when == "after":
            assert "100% mine" in client.get(url).text
            take_down()
    assert (client.get(url).status_code, client.get(f"{url}video.mp4").status_code) == (410, 404)
    assert default_storage.listdir(library.FOLDER)[1] == [] and "mine" not in str(Episode.objects.values().get())

    again = client.post(LIST, {"day": 1}).url
    making.work()
    assert again != url and "video.mp4" in client.get(again).text and "100% mine" not in client.get(again).text


def test_the_best_day_is_made_unasked_every_few_hours_and_so_is_a_followed_residents(town, day, monkeypatch):
    assert schedule.due() == []
    town.events.filter(seq=1).update(created_at=timezone.now() - timedelta(hours=4))
    town.episodes.create(day=9, follow="tomas", asked=True, status="ready")
    days = {1: replace(day, stories=[]), 2: day, 3: replace(day, stories=[], events={})}
    monkeypatch.setattr(material, "days", lambda town, air: range(1, 4))
    monkeypatch.setattr(material, "gather", lambda town, number: days[number])
    schedule.plan()
    assert set(town.episodes.filter(status="waiting").values_list("day", "follow")) == {(2, ""), (2, "tomas")}
    assert schedule.due() == []


def test_a_word_counts_as_heard_only_in_its_place():
    assert _listening.unheard(["tomas", "owes", "wren", "4"], ["thomas", "owes", "wren", "uh", "4"]) == ["tomas"]
    assert _listening.windows([(1, 20, "a"), (20, 27, "b"), (27, 31, "c")]) == [(0, 27, "a b"), (26.8, 31, "c")]
