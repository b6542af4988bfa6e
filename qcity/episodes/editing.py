"""Cutting a day into an episode: a title, a few stories each told whole, and one that is left open."""

import re
from collections import Counter
from dataclasses import replace

from django.utils.translation import gettext as _

from audience.threads import Beat
from qcity.episodes import arcs, titles
from qcity.episodes.arcs import Arc, Exchange
from qcity.episodes.cut import Cut, Kind, Line, NoEpisode, Role, Scene, Words, in_language, words
from qcity.episodes.material import Day, Story
from world import clock
from world.story import patterns, plain

TURNS = (4, 3, 3, 2, 2)
"""The most that each story gets, the best story first."""
LETTERS_A_SECOND = {"ko": 7.0}
SECONDS = {"least": 35, "enough": 75, "most": 125}
"""Of stories, as estimated from their letters. The title and the cliffhanger add about fifteen."""
SAME_KIND = 3
"""What a story loses for each one of its kind that is in the episode already."""
SAME_SCENE = 15 * clock.MINUTE
FILLERS = 12


def cut(day: Day, follow: str = "") -> Cut:
    """The same day always gives the same cut. Raises NoEpisode."""
    if follow and follow not in day.names:
        raise NoEpisode(f"{day.town} has no resident called {follow[:50]!r}. It has {', '.join(sorted(day.names))}.")
    chosen = _choose(day, follow)
    hanging = _hanging(day, chosen, follow)
    # It opens on the best story and builds up again from the weakest. The one that is left open comes last.
    others = [arc for arc in chosen if arc.story is not hanging]
    order = [*others[:1], *reversed(others[1:]), *(arc for arc in chosen if arc.story is hanging)]
    scenes = [scene for arc in order for scene in _chapter(day, arc, last=arc.story is hanging)]
    padding = _meanwhile(day, chosen, follow, SECONDS["enough"] - seconds(scenes, day.language))
    scenes = padding + scenes if order and order[-1].story is hanging else scenes + padding
    if seconds(scenes, day.language) < SECONDS["least"]:
        whom = f" to {day.names[follow]}" if follow else ""
        raise NoEpisode(f"Too little happened{whom} on day {day.number} to make an episode.")

    title = words(lambda: titles.of_story(chosen[0].story, day) if chosen else titles.of_plain_day(day, follow))
    stars = tuple(dict.fromkeys([*filter(None, [follow]), *(chosen[0].story.cast[:3] if chosen else ())]))[:3]
    dateline = words(lambda: titles.dateline(day.town, day.number, day.names.get(follow, "")))
    first = Scene("card", day.morning, dateline, (Line("title", title, cast=stars),))
    last = [_cliffhanger(day, hanging, scenes)] if hanging else []
    return Cut(
        day=day.number,
        language=day.language,
        follow=follow,
        title=title,
        questions=tuple(_question(day, arc.story).plain for arc in order),
        scenes=(first, *scenes, *last),
        score=round(sum(arc.score / 2**rank for rank, arc in enumerate(chosen)), 1),
        threads=tuple(arc.story.thread for arc in order),
    )


def excerpt(day: Day, thread: int = 0, follow: str = "", *, most: int) -> Cut:
    """One story's height, in at most `most` shots of one line each: by default the episode's first story.

    Its ending comes first in the choosing, with what brought it on. Then whole exchanges, the best first.
    """
    thread = thread or next(iter(cut(day, follow).threads), 0)
    shaped = {story.thread: arcs.arc(day, story, turns=TURNS[0], told=set()) for story in day.stories}
    if (arc := shaped.get(thread)) is None:
        others = ", ".join(str(number) for number, each in shaped.items() if each) or "none"
        which = f"Thread {thread} has no" if thread else "No story has a"
        raise NoEpisode(f"{which} scene on day {day.number}. Threads that have one: {others}.")
    ending = arc.outcome[:1]
    climax, turns = (arc.turns[-1:], arc.turns[:-1]) if ending else ([], arc.turns)
    shown: list[Beat] = []
    for exchange in (*climax, ending, *sorted(turns, key=lambda each: -arcs.merit(each, arc.story.cast[:2]))):
        shown += exchange * (len(shown) + len(exchange) <= most)
    question = _question(day, arc.story)
    parts: list[tuple[Role, Exchange]] = [
        ("outcome" if beat in ending else "turn", [beat]) for beat in sorted(shown, key=lambda beat: beat["seq"])
    ]
    scenes = [scene for part in parts for scene in _scenes(day, question.plain, [part])]
    # The question is on screen throughout, so a takedown of what it quotes must find the excerpt.
    first = scenes[0].lines[0]
    scenes[0] = replace(scenes[0], lines=(replace(first, utterances=(*first.utterances, *question.utterances)),))
    return Cut(day.number, day.language, follow, question.plain, (question.plain,), tuple(scenes), arc.score, (thread,))


def reading_seconds(text: str, language: str) -> float:
    return len(text) / LETTERS_A_SECOND.get(language, 15.0) + 0.5


def seconds(scenes: list[Scene], language: str) -> float:
    said = (line.speech or in_language(line.plain, language) for scene in scenes for line in scene.lines)
    return sum(reading_seconds(text, language) + 0.3 for text in said) + 0.7 * len(scenes)


def _choose(day: Day, follow: str) -> list[Arc]:
    """The best first. Each is shaped anew once the last is known, so that nothing is told twice."""
    chosen: list[Arc] = []
    length = 0.0
    for turns in TURNS:
        told = {beat["seq"] for arc in chosen for beat in arc.beats}
        kinds = Counter(arc.story.kind for arc in chosen)
        untold = [story for story in day.stories if all(story is not arc.story for arc in chosen)]
        shaped = filter(None, (arcs.arc(day, story, turns=turns, told=told, follow=follow) for story in untold))
        ranked = sorted(shaped, key=lambda arc: SAME_KIND * kinds[arc.story.kind] - arc.score)
        timed = ((arc, seconds(_chapter(day, arc), day.language)) for arc in ranked)
        fitting = next(((arc, more) for arc, more in timed if length + more <= SECONDS["most"]), None)
        if fitting is None:
            break
        chosen.append(fitting[0])
        if (length := length + fitting[1]) >= SECONDS["enough"]:
            break
    return chosen


def _hanging(day: Day, chosen: list[Arc], follow: str) -> Story | None:
    """The open story that the viewer has most cause to come back for."""

    def pull(story: Story) -> tuple[bool, float]:
        return follow in story.cast, story.weight * (1.5 if any(arc.story is story for arc in chosen) else 1)

    return max((story for story in day.stories if story.weight), key=pull, default=None)


def _chapter(day: Day, arc: Arc, *, last: bool = False) -> list[Scene]:
    story, question = arc.story, _question(day, arc.story)
    parts: list[tuple[Role, Exchange]] = [("setup", [arc.setup] if arc.setup else []), ("setup", arc.flashback)]
    parts += [("turn", turn) for turn in arc.turns]
    parts.append(("outcome", arc.outcome))
    scenes = _scenes(day, question.plain, parts)
    end = scenes[-1].lines
    if not story.ending and not last:
        end += (Line("standing", _standing(story), cast=end[-1].cast),)
    if credited := {name: message for name, message in story.credits.items() if name in day.texts}:
        names = ", ".join(day.texts[name] for name in credited)
        note = words(lambda: _("With a hand from %(names)s") % {"names": names})
        end = (*end[:-1], replace(end[-1], note=note, utterances=(*end[-1].utterances, *credited, *credited.values())))
    scenes[-1] = replace(scenes[-1], lines=end)
    return [Scene("card", scenes[0].seq, {}, (question, *_premise(day, arc)), scenes[0].place), *scenes]


def _question(day: Day, story: Story) -> Line:
    data, time = story.opening["data"], story.opening["time"]
    asked = words(lambda: plain.question(story.kind, data, time, day.texts))
    faces = story.cast[: 3 if story.kind == "election" else 2]
    return Line("question", asked, cast=faces, utterances=_quoted(day, data, "quote"))


def _premise(day: Day, arc: Arc) -> list[Line]:
    """What a stranger must know first, if no scene shows it."""
    story = arc.story
    if story.opening["type"] in ("want", "election") and any(story.stakes_at_dawn.values()):
        standing = any(beat["type"] == "stands" for beat in arc.beats)
        return [] if standing else [Line("setup", story.stakes_at_dawn)]
    if arc.setup or story.opening["type"] == "want":
        return []
    return [replace(_line(day, "setup", story.opening), seq=0, cast=(), note={})]


def _standing(story: Story) -> Words:
    news = _news(story.stakes, [story.stakes_at_dawn]) if story.kind in ("project", "repair", "debt") else {}
    return news if any(news.values()) else words(lambda: _("To be continued."))


def _news(stakes: Words, known: list[Words]) -> Words:
    """Without the sentences that are known already."""
    return {
        language: " ".join(
            sentence
            for sentence in re.split(r"(?<=\.) ", text)
            if not any(sentence in each.get(language, "") for each in known)
        )
        for language, text in stakes.items()
    }


def _cliffhanger(day: Day, story: Story, scenes: list[Scene]) -> Scene:
    lines = [replace(_question(day, story), role="cliffhanger")]
    if any((news := _news(story.stakes, [line.plain for scene in scenes for line in scene.lines])).values()):
        lines.append(Line("standing", news))
    if any((due := words(lambda: titles.due(story, day))).values()):
        lines.append(Line("standing", due))
    return Scene("card", day.evening, words(lambda: _("Next time")), tuple(lines))


def _meanwhile(day: Day, chosen: list[Arc], follow: str, wanted: float) -> list[Scene]:
    """The best of what belongs to no story, for a day whose stories leave the episode short."""
    told = {beat["seq"] for arc in chosen for beat in (*arc.beats, arc.story.opening)}
    today = (event for _seq, event in sorted(day.events.items()) if event["time"] >= day.start)
    found = arcs.exchanges(
        event for event in today if event["seq"] > day.earliest and event["type"] not in arcs.REPEATS
    )
    free = [arcs.trimmed(each) for each in found if told.isdisjoint(beat["seq"] for beat in each)]
    free = [each for each in free if (follow in arcs.people(each) if follow else arcs.people(each))]
    heading, scenes = words(lambda: _("Around town")), list[Scene]()
    for count in range(1, FILLERS + 1):
        if seconds(scenes, day.language) >= wanted - SECONDS["least"] / 2:
            break
        picked = arcs.best(free, count, [follow], [turn for arc in chosen for turn in arc.turns])
        scenes = _scenes(day, heading, [("turn", each) for each in picked])
    return scenes


def _scenes(day: Day, heading: Words, parts: list[tuple[Role, Exchange]]) -> list[Scene]:
    """A new shot begins wherever the time or the people change."""
    scenes: list[Scene] = []
    before: Beat | None = None
    for role, beat in ((role, beat) for role, exchange in parts for beat in exchange):
        line, data = _line(day, role, beat), beat["data"]
        if before and beat["time"] - before["time"] <= SAME_SCENE and data.get("resident") in arcs.people([before]):
            scenes[-1] = replace(
                scenes[-1], lines=(*scenes[-1].lines, line if role == "outcome" else replace(line, note={}))
            )
        else:
            prop = next((f"{key}:{data[key]}" for key in ("project", "good") if key in data), "")
            kind: Kind = "action" if beat["time"] >= day.start else "flashback"
            scenes.append(Scene(kind, beat["seq"], heading, (line,), data.get("place", ""), prop))
        before = beat
    return scenes


def _line(day: Day, role: Role, beat: Beat) -> Line:
    data = beat["data"]
    return Line(
        role,
        words(lambda: plain.sentence(beat["type"], data, beat["time"], day.texts)),
        seq=beat["seq"],
        cast=tuple(dict.fromkeys(patterns.cast(beat["type"], data)[:2])),
        speech=day.texts.get(data.get("text") or 0, "") if beat["type"] == "move" else "",
        note=words(lambda: titles.aside(beat, day)),
        lie=bool(data.get("lie")),
        utterances=_quoted(day, data, "text", "quote"),
    )


def _quoted(day: Day, data: dict[str, int], *keys: str) -> tuple[int, ...]:
    return tuple(data[key] for key in keys if data.get(key) in day.texts)
