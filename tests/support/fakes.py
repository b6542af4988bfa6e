"""A stand-in for a language model, for tests of everything around the model."""

import random

from agents.llm.seam import Scores, Text, Usage

WORDS = """apple barrel candle daisy engine feather garden harbour island jacket kettle ladder meadow needle orchard
pebble quilt river saddle timber valley wagon yarn anchor basket cellar drum ember fiddle goose hammer""".split()  # noqa: SIM905


class FakeBackend:
    """Scores every option alike, bar `favourite`. Says `lines` in order, then seeded nonsense. Keeps every prompt."""

    name = "fake"

    def __init__(self, favourite=None, lines=(), before_call=None):
        self.favourite, self.lines, self.before_call = favourite, list(lines), before_call
        self.calls = []

    @property
    def prompts(self):
        return [prompt for prompt, _call in self.calls]

    def _called(self, prompt, call):
        self.calls.append((prompt, call))
        if self.before_call:
            self.before_call(prompt, call)

    def score(self, prompt, options, call):
        self._called(prompt, call)
        logprobs = tuple(-1.0 if self.favourite and self.favourite in option else -9.0 for option in options)
        return Scores(logprobs, (1,) * len(options), Usage(evaluated=self.count(prompt.user)))

    def generate(self, prompt, sampling, call):
        self._called(prompt, call)
        if self.lines:
            text = self.lines.pop(0)
        else:
            one, two, three = random.Random(call.seed).sample(WORDS, 3)
            text = f" the {one} is beside a {two} and a {three}."
        return Text(text, True, Usage(evaluated=self.count(prompt.user), generated=self.count(text)))

    def see(self, prompt, jpeg, sampling, call):
        return self.generate(prompt, sampling, call)

    def count(self, text):
        return len(text.split())
