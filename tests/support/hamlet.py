"""A small town file, and ways to vary it."""

from qcity.engine import curating, townfiles
from world.towns import reading

HAMLET = """\
format: 1
slug: hamlet
name: Café Hamlet
language: en
rules:
  well_rule: doubling
  narrator: false
map: |
  TTTTTTTTTTTTTT
  T............T
  T............T
  T............T
  T============T
  T.......f....T
  T......,,,.~~T
  T......,,,.~~T
  TTTTTTTTTTTTTT
places:
  - {slug: well, name: the well, kind: well, x: 1, y: 2, w: 2, h: 2, door: [1, 4]}
  - {slug: red-house, name: the red house, kind: home, x: 4, y: 1, w: 3, h: 3, door: [5, 4]}
  - {slug: fields, name: the fields, kind: fields, x: 7, y: 6, w: 3, h: 2, door: [7, 6]}
residents:
  - slug: zoe
    name: Zoë
    home: red-house
    workplace: fields
    biography: >-
      Zoë grows beans and
      distrusts the weather.
    look: {shirt: "#e0655a", hair_style: bun}
    baselines: {mood: 0.6, social_need: 0.4}
    regards: {rene: 10}
    memories:
      - René owes me a bucket.
  - slug: rene
    name: René
    home: red-house
    biography: René writes songs about the sea, which he has never seen.
object_types:
  - slug: bell
    name: bell
    use: ring the bell
    effects: {fun: 5}
    senses: {hearing: A bell tinkles.}
objects:
  - {type: bell, x: 3, y: 5, note: Ring for the café.}
"""


def edited(*pairs, text=HAMLET):
    """The file with each old piece of text replaced, once, by the new one after it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def read(text=HAMLET):
    return reading.read_bytes(text if isinstance(text, bytes) else text.encode(), "town.yaml")


def found(text=HAMLET):
    return townfiles.create(read(text)).town


def ask(town, kind, /, **payload):
    outcome = curating.ask(town, kind, payload, source="staff:1")
    town.refresh_from_db()
    return outcome
