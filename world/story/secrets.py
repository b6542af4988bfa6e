"""Wrongs that are not yet common knowledge, and what it costs when they come out."""

from collections.abc import Iterable, Sequence

from world import clock
from world.ledger import Secret
from world.scene import Scene
from world.story import chronicle, goods
from world.terms import Fact

DAYS = 3
"""How long a secret stays worth finding out, unless the town file says."""


def make(
    scene: Scene,
    fact: Fact,
    causes: Iterable[int] = (),
    *,
    witnesses: Sequence[str] = (),
    suspecting: Sequence[str] = (),
    days: float = DAYS,
) -> None:
    """Doing the same wrong again is the same secret, perhaps with more witnesses."""
    secret = scene.story.secrets.get(fact.key)
    if secret and not {*witnesses} - {*secret.witnesses}:
        return
    who = {"resident": fact.who, "witnesses": list(witnesses), "suspecting": list(suspecting)}
    until, status = (secret.until, "seen") if secret else (scene.town.time + int(days * clock.DAY), "made")
    event = chronicle.record(scene, "secret", 6, causes, status=status, fact=fact, until=until, **who)
    if secret is None:
        secret = scene.story.secrets[fact.key] = Secret(fact, until, event.seq)
    secret.witnesses = sorted({*secret.witnesses, *witnesses})


def has_proof(scene: Scene, slug: str, fact: Fact) -> bool:
    secret = scene.story.secrets.get(fact.key)
    return secret is not None and slug in secret.witnesses


def show(scene: Scene, fact: Fact, hearers: Iterable[str], cause: int) -> None:
    """A witness has spoken. Once half the town has it from one, it is out."""
    secret = scene.story.secrets[fact.key]
    secret.shown = sorted({*secret.shown, *hearers} - {fact.who})
    if 2 * len({*secret.shown, *secret.witnesses}) > len(scene.residents):
        close(scene, fact.key, "exposed", [cause])


def close(scene: Scene, key: str, status: str, causes: Iterable[int] = ()) -> None:
    """`status` is exposed, confessed or kept."""
    secret = scene.story.secrets.pop(key)
    fact, causes = secret.fact, [*causes, secret.seq]
    salience = 5 if status == "kept" else 9
    event = chronicle.record(scene, "secret", salience, causes, status=status, fact=fact, resident=fact.who)
    good = scene.story.goods.get(fact.what)
    if status != "kept":
        _make_good(scene, fact, event.seq)
    elif good and good.holder == fact.who:
        good.owner, good.hidden = fact.who, False


def _make_good(scene: Scene, fact: Fact, cause: int) -> None:
    """Hoarded water goes back to the well, a stolen good to its owner, and a lawbreaker pays the fine."""
    story, culprit, good = scene.story, scene.residents[fact.who], scene.story.goods.get(fact.what)
    forfeit = 0
    if good and good.holder == fact.who:
        good.hidden = False
        if good.owner != fact.who and good.owner in scene.residents:
            goods.hand_over(scene, fact.what, scene.residents[good.owner], [cause])
        else:
            forfeit, good.water = good.water, 0
    elif fact.kind == "broke_law" and story.law:
        forfeit = goods.spend(scene, culprit, story.law.fine)
    goods.receive(scene, culprit, spare := goods.pour_back(scene, forfeit))
    if forfeit > spare:
        chronicle.record(scene, "forfeit", 7, [cause], resident=fact.who, amount=forfeit - spare, fact=fact)


def lapse(scene: Scene) -> None:
    for key, secret in list(scene.story.secrets.items()):
        if secret.until <= scene.town.time:
            close(scene, key, "kept")
