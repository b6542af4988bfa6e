"""The acts of talk, each with all that is the same whenever it is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext_noop as _

YES_OR_NO = ("accept", "refuse")


@dataclass(frozen=True)
class Act:
    tone: str
    salience: int
    answers: tuple[str, ...] = ()
    """If there are any, the listener's next move must be one of them."""
    binds: bool = False
    """Whether the move's terms are carried out."""
    claims: bool = False
    """Whether the move says that its fact is so."""
    gist: str = ""
    """What follows "I will" when the model chooses. It may name the listener (`name`) and a term (`thing`)."""
    caption: str = ""
    """The plain sentence, of speaker `a` and listener `b`. Those that depend on the move's terms are in `captions`."""
    regard: float = 0.3
    """What it does to the listener's regard for the speaker."""
    stirs: Mapping[str, float] = field(default_factory=dict)
    """What it does to the listener's feelings."""


ACTS = {
    "chat": Act("friendly", 3, regard=0.5, stirs={"contentment": 0.1}),
    "praise": Act(
        "warm",
        4,
        gist=_("compliment %(name)s"),
        caption=_("%(a)s pays %(b)s a compliment."),
        regard=3,
        stirs={"joy": 0.3},
    ),
    "mock": Act(
        "sharp", 5, gist=_("insult %(name)s"), caption=_("%(a)s makes fun of %(b)s."), regard=-4, stirs={"anger": 0.35}
    ),
    "thank": Act(
        "warm", 3, gist=_("thank %(name)s"), caption=_("%(a)s thanks %(b)s."), regard=1, stirs={"contentment": 0.2}
    ),
    "ask": Act(
        "neutral",
        4,
        ("tell", "confess", "deny", "shrug", "refuse"),
        gist=_("ask a question"),
        caption=_("%(a)s asks what %(b)s knows about %(words)s."),
    ),
    "shrug": Act("neutral", 3, gist=_("plead ignorance"), caption=_("%(a)s cannot tell %(b)s anything about it.")),
    "tell": Act("neutral", 5, claims=True),
    "doubt": Act(
        "teasing",
        4,
        gist=_("doubt it"),
        caption=_("%(a)s does not believe what %(b)s says."),
        regard=-1.5,
        stirs={"anger": 0.15},
    ),
    "accuse": Act(
        "hostile",
        8,
        ("deny", "confess"),
        claims=True,
        gist=_("accuse %(name)s"),
        caption=_("%(a)s confronts %(b)s: %(fact)s."),
        regard=-5,
        stirs={"anger": 0.4, "anxiety": 0.3},
    ),
    "deny": Act("sharp", 7, gist=_("deny it"), caption=_("%(a)s denies it to %(b)s's face.")),
    "confess": Act("worried", 8, claims=True, gist=_("confess"), caption=_("%(a)s admits to %(b)s that %(fact)s.")),
    "apologise": Act(
        "worried", 6, ("forgive", "refuse"), gist=_("apologise"), caption=_("%(a)s apologises to %(b)s."), regard=4
    ),
    "forgive": Act(
        "warm",
        7,
        binds=True,
        gist=_("forgive %(name)s"),
        caption=_("%(a)s forgives %(b)s."),
        regard=8,
        stirs={"gratitude": 0.6},
    ),
    "declare": Act(
        "warm", 9, YES_OR_NO, gist=_("offer friendship"), caption=_("%(a)s confesses to being in love with %(b)s.")
    ),
    "offer": Act("friendly", 6, (*YES_OR_NO, "counter"), gist=_("offer %(thing)s")),
    "counter": Act("teasing", 6, YES_OR_NO, gist=_("haggle with %(name)s")),
    "request": Act("worried", 5, (*YES_OR_NO, "counter"), gist=_("ask for %(thing)s")),
    "invite": Act(
        "friendly",
        4,
        YES_OR_NO,
        gist=_("invite %(name)s"),
        caption=_("%(a)s invites %(b)s to %(what)s (%(day)s)."),
        regard=1.5,
        stirs={"joy": 0.2},
    ),
    "canvass": Act(
        "friendly", 5, (*YES_OR_NO, "counter"), gist=_("ask for a vote"), caption=_("%(a)s asks for %(b)s's vote.")
    ),
    "demand": Act(
        "sharp", 7, ("give", "promise", "refuse"), gist=_("demand payment"), regard=-2, stirs={"anxiety": 0.35}
    ),
    "threaten": Act(
        "hostile",
        9,
        YES_OR_NO,
        claims=True,
        gist=_("threaten %(name)s"),
        caption=_("%(a)s threatens %(b)s: %(gets)s, or everyone will hear that %(fact)s."),
        regard=-14,
        stirs={"anxiety": 0.6, "anger": 0.4},
    ),
    "promise": Act("friendly", 5, binds=True, gist=_("promise %(thing)s"), regard=1, stirs={"hope": 0.3}),
    "give": Act("warm", 6, binds=True, gist=_("give %(thing)s"), regard=6, stirs={"gratitude": 0.6}),
    "accept": Act("friendly", 6, binds=True, gist=_("say yes to %(name)s"), regard=3, stirs={"joy": 0.35}),
    "refuse": Act("sharp", 5, gist=_("say no to %(name)s"), regard=-2.5, stirs={"sadness": 0.2, "anger": 0.15}),
}
