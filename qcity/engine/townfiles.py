"""Loading and exporting town files: the world's part, joined to the gate and the cast check."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from django.db import IntegrityError, transaction

from agents import cast
from agents.llm import embedder, registry
from agents.llm.seam import ModelError
from moderation import gate, policy
from moderation.models import Policy, Utterance
from qcity.engine import curating, notes
from world import population, scene, wardrobe
from world.loading import founding, rows
from world.models import Town
from world.story import dealing
from world.towns import differences, reading, writing
from world.towns.plots import SECTIONS
from world.towns.problems import Problem, quote, suggest
from world.towns.reading import TownFile
from world.towns.schema import BORN_WITH, Definition

AUTHOR = "staff:file"
LONGEST_NAME = 80


@dataclass(frozen=True)
class Loaded:
    town: Town
    warnings: list[Problem]
    changes: list[str]


def load_new(path: Path) -> Town:
    return create(reading.read(path)).town


def adapted(
    file: TownFile, *, slug: str | None = None, name: str | None = None, **overrides: str | int | None
) -> TownFile:
    """The file with some of its values replaced. A copy under another slug does not take another town's name."""
    written = file.definition
    if slug and slug != written.slug and not name:
        taken = Town.objects.filter(name=written.name).exclude(slug=slug).exists()
        name = f"{written.name[: LONGEST_NAME - len(slug) - 3]} ({slug})" if taken else None
    chosen = {
        key: value for key, value in (overrides | {"slug": slug, "name": name}).items() if value not in (None, "")
    }
    return TownFile(written.model_copy(update=chosen), file.source)


def create(file: TownFile) -> Loaded:
    """Found the town in the file. Raises TownFileError, having changed nothing."""
    wanted = file.definition
    hint = "Add --update to apply the differences, --plots to take only the plots, or --as SLUG for another town."
    exists = file.source.error([Problem(("slug",), f"There is already a town {quote(wanted.slug)}. {hint}")])
    if Town.objects.filter(slug=wanted.slug).exists():
        raise exists
    try:
        with moderated(file):
            verdicts = check_notes(file, {})
            with transaction.atomic():
                town = founding.found(wanted, {text: record(wanted, text, v).pk for text, v in verdicts.items()})
    except IntegrityError:
        raise exists from None
    return Loaded(town, [*cast_warnings(wanted), *note_warnings(wanted, verdicts)], [])


def changes(town: Town, wanted: Definition) -> list[str]:
    """What `update` would do, in words."""
    present = describe(town)
    wanted = wanted.model_copy(update={"moderation": wanted.moderation or present.moderation})
    spilt = population.spill(town, wanted.rules, len(wanted.residents))
    spills = [f"spill {spilt} units that the well cannot hold"] * bool(spilt)
    return [*differences.between(present, wanted), *spills, *lost_pictures(town, wanted)]


def lost_pictures(town: Town, wanted: Definition) -> Iterator[str]:
    """An object keeps its picture if the file has it in the same place, or with the same note."""
    pictured = list(town.things.exclude(picture="").select_related("type"))
    texts = {pk: note.text for pk, note in notes.standing(pictured).items()}
    for thing in pictured:
        note = texts.get(thing.note or 0, "")
        alike = (spec for spec in wanted.objects if spec.type == thing.type.slug)
        if not any(spec.note == note or spec == rows.object_spec(thing, spec.note) for spec in alike):
            yield f"delete the picture on the {thing}"


def update(file: TownFile, *, by: str = AUTHOR) -> Loaded:
    """Make the town of that slug match the file, through one input. Minds are left as they are."""
    wanted = file.definition
    town = Town.objects.filter(slug=wanted.slug).first()
    if town is None:
        cause = f"There is no town {quote(wanted.slug)} to update. Leave out --update to create it."
        raise file.source.error([Problem(("slug",), cause)])
    wanted = wanted.model_copy(update={"moderation": wanted.moderation or policy.uncovered(town.slug)})
    file = TownFile(wanted, file.source)
    warnings = [*cast_warnings(wanted), *mind_warnings(town, wanted)]
    if not (changed := changes(town, wanted)):
        return Loaded(town, warnings, [])
    known = {note.text: pk for pk, note in notes.standing(town.things.all()).items()}
    with moderated(file):
        verdicts = check_notes(file, known)
        recorded = {text: record(wanted, text, verdict) for text, verdict in verdicts.items()}
        known |= {text: note.pk for text, note in recorded.items()}
        payload = {
            "town": wanted.model_dump(mode="json", exclude_defaults=True, exclude={"objects": {"__all__": {"note"}}}),
            "notes": [known.get(thing.note) for thing in wanted.objects],
        }
        outcome = curating.ask(town, "redefine", payload, source=by)
        if outcome.status == "refused":
            notes.discard(recorded.values())
            raise file.source.error([Problem((), outcome.reason)])
    return Loaded(town, [*warnings, *note_warnings(wanted, verdicts)], changed)


def take_plots(file: TownFile) -> Loaded:
    """Add the file's plots to the town of that slug, and change nothing else. The town's own entries stay."""
    offered = file.definition
    town = Town.objects.filter(slug=offered.slug).first()
    if town is None:
        cause = f"There is no town {quote(offered.slug)} to take these plots. Name one with --as SLUG."
        raise file.source.error([Problem(("slug",), cause)])
    present = describe(town)
    cast, places = [r.slug for r in present.residents], [place.slug for place in present.places]
    own = {entry.key for entry in present.entries()}
    taken = {*cast, *places, *(getattr(entry, "slug", "") for entry in present.entries())} - {""}
    fitting = present.joined(offered.without(taken)).among(cast, places)
    kept = {entry.key for entry in fitting.entries()}
    warnings = [
        Problem(
            (name,) if name == "election" else (name, index),
            f"Left out {entry.title}: {town.name} lacks something that it names, or has another use for its slug.",
        )
        for name in SECTIONS
        for index, entry in enumerate(offered.section(name))
        if entry.key not in kept
    ]
    if changed := [f"bring in {entry.title}" for entry in fitting.entries() if entry.key not in own]:
        outcome = curating.ask(town, "add_plots", fitting.stored(), source=AUTHOR)
        if outcome.status == "refused":
            raise file.source.error([Problem((), outcome.reason)])
    return Loaded(town, warnings, changed)


def intrusions(town: Town, wanted: Definition) -> list[Problem]:
    """The file's new wants for residents who already have minds of their own."""
    present = scene.look(town.pk)
    names, known = dict(town.residents.values_list("slug", "name")), dealing.written(present).wants
    cause = "A curator may give wants only to a newcomer, and {} already has a mind. The host can load this file."
    return [
        Problem(("wants", index), cause.format(names[want.who]))
        for index, want in enumerate(wanted.wants)
        if want.who in names and want not in known and present.story.waiting.get(want.key) != 0
    ]


def describe(town: Town) -> Definition:
    present = scene.look(town.pk)
    texts = {pk: note.text for pk, note in notes.standing(present.things.values()).items()}
    return rows.describe(present, texts).model_copy(update={"moderation": policy.uncovered(town.slug)})


def export(town: Town) -> str:
    left_out = "# Objects' pictures are not in this file. `qcity town save` keeps them.\n"
    return writing.write(describe(town)) + left_out * town.things.exclude(picture="").exists()


def require_loadable(file: TownFile) -> None:
    """The checks that depend on this installation."""
    if problems := [*moderation_problems(file.definition), *model_problems(file.definition)]:
        raise file.source.error(problems)


def model_problems(wanted: Definition) -> Iterator[Problem]:
    for index, resident in enumerate(wanted.residents):
        try:
            if resident.model and resident.model not in (names := registry.names()):
                cause = f"No model named {quote(resident.model)} is configured. {suggest(resident.model, names)}"
                yield Problem(("residents", index, "model"), cause)
        except ModelError as error:
            yield Problem(("residents", index, "model"), str(error))


def moderation_problems(wanted: Definition) -> Iterator[Problem]:
    """A language that the classifier cannot read makes the host choose how the town is checked."""
    choices = "".join(f"\n  {choice:<7} {label}" for choice, label in policy.UNCOVERED_CHOICES.items())
    if wanted.moderation and wanted.moderation not in policy.UNCOVERED_CHOICES:
        yield Problem(("moderation",), f'"moderation" cannot be {quote(wanted.moderation)}. Choose from:{choices}')
    elif not wanted.moderation and not policy.covers(wanted.language):
        cause = (
            f"The abuse classifier cannot read {quote(wanted.language)}. Choose how this town's text is checked, "
            f"with --moderation CHOICE or a line `moderation: CHOICE`:{choices}"
        )
        yield Problem(("language",), cause)


@contextmanager
def moderated(file: TownFile) -> Iterator[None]:
    """Set the town's policy, and put it back if the load fails. Not a transaction: checking notes may call a model."""
    require_loadable(file)
    wanted = file.definition
    stored = Policy.objects.filter(scope=wanted.slug)
    before = stored.values_list("uncovered", flat=True).first()
    if wanted.moderation != (before or ""):
        policy.set_uncovered(wanted.slug, wanted.language, wanted.moderation or None)
    try:
        yield
    except BaseException:
        if before is None:
            stored.delete()
        else:
            stored.update(uncovered=before)
        raise


def check_notes(file: TownFile, known: dict[str, int]) -> dict[str, gate.Verdict]:
    wanted = file.definition
    texts = dict.fromkeys(thing.note for thing in wanted.objects if thing.note and thing.note not in known)
    if texts and policy.covers(wanted.language):
        with suppress(ModelError):  # The gate then holds the notes, and checks them again later.
            embedder.prepare_english()
    verdicts = {text: notes.check(text, wanted.slug, wanted.language) for text in texts}
    if rejected := note_warnings(wanted, verdicts, "reject"):
        raise file.source.error(rejected)
    return verdicts


def record(wanted: Definition, text: str, verdict: gate.Verdict) -> Utterance:
    return notes.record(text, verdict, wanted.slug, wanted.language, author=AUTHOR)


def note_warnings(wanted: Definition, verdicts: dict[str, gate.Verdict], outcome: str = "hold") -> list[Problem]:
    return [
        Problem(("objects", index, "note"), notes.explain(verdicts[thing.note]))
        for index, thing in enumerate(wanted.objects)
        if thing.note in verdicts and verdicts[thing.note].verdict == outcome
    ]


def cast_warnings(wanted: Definition) -> list[Problem]:
    slugs = [resident.slug for resident in wanted.residents]
    concerns = [
        Problem(("residents", slugs.index(concern.residents[-1]), concern.key), concern.text)
        for concern in cast.check(wanted.residents)
    ]
    return [*concerns, *look_warnings(wanted)]


def look_warnings(wanted: Definition) -> Iterator[Problem]:
    for index, resident in enumerate(wanted.residents):
        for key, drawn in (("hair_style", wardrobe.HAIR_STYLES), ("accessory", wardrobe.ACCESSORIES)):
            if (word := getattr(resident.look, key)) and word not in drawn:
                cause = f"There is no picture of {quote(word)}, so {resident.name} gets another {key}."
                yield Problem(("residents", index, "look", key), f"{cause} {suggest(word, drawn)}")
        if resident.species and wardrobe.features(resident.species) is None:
            cause = f"The others know that {resident.name} is {quote(resident.species)}, but it is drawn as a human."
            yield Problem(("residents", index, "species"), f"{cause} These are drawn: {', '.join(wardrobe.SPECIES)}.")


def mind_warnings(town: Town, wanted: Definition) -> Iterator[Problem]:
    known = {resident.slug: resident for resident in town.residents.all()}
    staying = [resident.slug for resident in wanted.residents]
    for index, resident in enumerate(wanted.residents):
        born = rows.resident_spec(known[resident.slug], staying) if resident.slug in known else resident
        for key in sorted(BORN_WITH.intersection(differences.changed_keys(born, resident))):
            yield Problem(("residents", index, key), f"{resident.name}'s {key} are kept: they are read only once.")
