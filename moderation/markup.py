"""Chat markup, read as a person sees it: an emote is its name, a mention is somebody, and bold text is text."""

import re

# Discord's ids have 17 to 20 digits, so no telephone number fits in one.
ID = r"\d{17,20}"
EMOTE = re.compile(rf"<a?:(\w{{1,32}}):{ID}>|(?<![\w:]):([a-z]\w{{1,31}}):(?!\w)")
MENTION = re.compile(rf"<@[!&]?{ID}>")
CHANNEL = re.compile(rf"<#{ID}>")
MOMENT = re.compile(r"<t:1\d{9}(?::[a-z])?>")
# Marks that open inside a word are no emphasis: they star letters out.
EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3}|~~|\|\||`{1,3})(?![\s*])(.+?)(?<![\s*])\1(?!\*)")
NESTING = 3


def unmark(folded: str) -> str:
    """No word is dropped, so markup hides nothing from the rules. Takes lower-case text."""
    text = EMOTE.sub(lambda m: f" {(m[1] or m[2]).replace('_', ' ')} ", folded)
    text = MOMENT.sub(" then ", CHANNEL.sub(" #channel ", MENTION.sub(" @someone ", text)))
    for _ in range(NESTING):
        text = EMPHASIS.sub(r"\2", text)
    return " ".join(text.split())
