"""Every place where a row names an utterance by its id. Takedown, retention and saves all read this one list.

Foreign keys are not here: those are found from the models. A path is a column, then keys within it, and `*` is every
entry of a list or a dict.
"""

from dataclasses import dataclass

from world.models import Event


@dataclass(frozen=True)
class Reference:
    keeps: str = ""
    """Paths whose utterances retention must keep, or a takedown would lose the trail. Here `*` is of lists only."""
    names: str = ""
    """The other paths. What they name is kept for another reason, or may go."""
    withdraw: str = ""
    """The function that a takedown gives its ids to. None is needed where text is looked up whenever it is shown."""

    @property
    def paths(self) -> list[list[str]]:
        return [path.split(".") for path in f"{self.keeps} {self.names}".split()]


_FORGET = "qcity.engine.forgetting"

REFERENCES = {
    "world.Thing": Reference(names="note description"),
    "world.Conversation": Reference(names="lines.*.1 moves.*.move.quote"),
    "world.Input": Reference(names="payload.text payload.note payload.notes.* payload.move.quote"),
    "world.Ledger": Reference(names="state.feed.*.text state.feed.*.quote"),
    "world.Thread": Reference(names="beats.*.data.text beats.*.data.quote"),
    "world.Event": Reference("utterances.*", " ".join(f"data.{key}" for key in ("utterances.*", *Event.TEXT_KEYS))),
    "moderation.Utterance": Reference("sources.*"),
    "agents.Memory": Reference("sources.*", withdraw=f"{_FORGET}.memories"),
    "agents.Relationship": Reference("sources.*", withdraw=f"{_FORGET}.relationships"),
    "agents.Remark": Reference("text", withdraw=f"{_FORGET}.remarks"),
    "agents.Message": Reference("text post answer", "speaker"),
    "agents.Decision": Reference(
        "sources.* line", "effects.steps.*.sources.* effects.insights.*.text", f"{_FORGET}.decisions"
    ),
    "agents.Mind": Reference(
        "intention plan.*.sources.*",
        "story.beliefs.*.evidence.*.source story.wants.*.source story.intentions.*.sources.*",
        f"{_FORGET}.minds",
    ),
    "agents.Adapter": Reference("sources.*", withdraw="agents.sleep.adapters.revoke"),
    "audience.Reply": Reference("answer", withdraw="audience.replies.retract"),
    "audience.Consequence": Reference("event.data.quote"),
    "lab.Experiment": Reference(names="sources.*", withdraw="qcity.lab.records.withdraw"),
    "episodes.Episode": Reference("utterances.*", withdraw="qcity.episodes.library.withdraw"),
    "pictures.Picture": Reference("utterance description", withdraw="qcity.pictures.hanging.withdraw"),
    "episodes.AnimatedScene": Reference(
        "utterances.* descriptions.*", "frames.*.description", "qcity.episodes.scenes.library.withdraw"
    ),
}
"""By model, in the order in which a takedown locks their rows."""
