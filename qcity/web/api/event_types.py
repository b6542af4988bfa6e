"""Every type of event and of socket frame, as the schema describes them."""

from typing import Any

from agents.listening.receipt import Receipt

Schema = dict[str, Any]

NUMBER: Schema = {"type": "number"}
WHOLE: Schema = {"type": "integer"}
WORD: Schema = {"type": "string"}
FLAG: Schema = {"type": "boolean"}
THING: Schema = {"type": "object"}
MAYBE_WORD: Schema = {"type": ["string", "null"]}
TEXT: Schema = {"type": ["integer", "null"]}


def _many(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _by_name(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


_RECEIPT = Receipt.model_json_schema()["properties"]

FIELDS: dict[str, tuple[Schema, str]] = {
    **{name: ({"type": field["type"]}, field["description"]) for name, field in _RECEIPT.items()},
    "about": (WHOLE, "The `seq` of the event concerned."),
    "act": (WORD, "The kind of move. Answers are acts, and free talk is `chat`."),
    "again": (FLAG, "The resident had already agreed to it."),
    "aim": (THING, "What is wanted, as typed arguments."),
    "amount": (NUMBER, "Buckets of water, or for a harvest, meals."),
    "asked": (_by_name(NUMBER), "Buckets asked for, by resident."),
    "at": (WHOLE, "When, in simulated seconds."),
    "block": (WORD, "morning, afternoon, evening or night."),
    "by": (WORD, "What made the choice: model, plan or instinct."),
    "by_lot": (FLAG, "A tie was settled by lot."),
    "cast": (_many(WORD), "Residents' slugs."),
    "causes": (_many(WHOLE), "The `seq` of each event that this rested on."),
    "change": (NUMBER, "In points of the well's capacity."),
    "choice": (MAYBE_WORD, "The winner, or null if nothing changes."),
    "choices": ({"type": ["array", "object"]}, "A poll's choices, or a ballot's votes by voter."),
    "commitment": (WHOLE, "The promise's id."),
    "day": (WHOLE, "From 1."),
    "deed": (WORD, "What was asked or dreamt of, in words."),
    "because": (WORD, "What counted most in a dream: needs, water, regard, luck, promise or want."),
    "gain": (NUMBER, "What the deed was worth in the dream, in nats."),
    "was": (NUMBER, "The deed's chance at one real moment, before the night."),
    "now": (NUMBER, "The same, after it."),
    "echo": (FLAG, "An alike message, heard with this one, has an event before it."),
    "fact": (THING, "Who did what to whom, as typed arguments."),
    "failed": (FLAG, "A gamble did not pay."),
    "gathering": (WORD, "Its slug."),
    "gets": (THING, "What the speaker would get."),
    "gives": (THING, "What the speaker would give."),
    "good": (WORD, "Its slug."),
    "guests": (_many(WORD), "Those who came."),
    "kind": (WORD, "See the type's description."),
    "language": (WORD, "Its code."),
    "law": (WORD, "Its slug."),
    "lent": (FLAG, "It is to be given back."),
    "level": (NUMBER, "What is left in the well."),
    "lie": (FLAG, "The speaker knows better."),
    "listened": (WHOLE, "The `seq` of the `listened` event, which what follows names among its `causes`."),
    "listener": (WORD, "A resident's slug."),
    "message": (TEXT, "The viewer's message, as a key of `texts`."),
    "move": (WHOLE, "The `seq` of the move that this words."),
    "name": (WORD, "Of the object, resident or debt."),
    "names": (_by_name(WORD), "The names that its slugs had at the time."),
    "object": (WHOLE, "Its id in the snapshot."),
    "office": (WORD, "Its name."),
    "opening": (THING, "The data of the thread's first event."),
    "outcome": (WORD, "How it ended, or what the resident made of a message."),
    "overheard": (_many(WORD), "Who else heard."),
    "passing": (FLAG, "A small want, soon over."),
    "place": (WORD, "Its slug."),
    "plain": (WORD, "The event as a sentence, made by code."),
    "poll": (WHOLE, "Its number."),
    "post": (TEXT, "The `seq` of the post that the message answered."),
    "project": (WORD, "Its slug."),
    "proof": (FLAG, "The speaker saw it."),
    "question": (WORD, "The thread as a question."),
    "quote": (TEXT, "The words that the fact was learned from, as a key of `texts`."),
    "re": (WORD, "The act that this answers."),
    "reason": (WORD, "Why."),
    "repair": (FLAG, "The work is a repair."),
    "reply": (WORD, "The id that was given to the message when it was sent."),
    "resident": (WORD, "A resident's slug."),
    "residents": (_many(WORD), "Residents' slugs."),
    "revised": (FLAG, "It replaces the day's earlier plan."),
    "ruthless": (FLAG, "The resident may break rules for it."),
    "seconds": (WHOLE, "How long the vote lasts, in real seconds."),
    "shun": (FLAG, "The request was not to do it."),
    "stage": (WHOLE, "From 1 to 3."),
    "status": (WORD, "See the type's description."),
    "subject": (WORD, "What free talk is about."),
    "suspecting": (_many(WORD), "Those who suspect it."),
    "promised": (_by_name(NUMBER), "The most buckets that each promised to take."),
    "ration": (WHOLE, "The most that the law let anyone keep."),
    "taken": (_by_name(NUMBER), "Buckets got, by resident."),
    "tally": (_by_name(WHOLE), "Votes by choice."),
    "target": (WORD, "A place, resident or object."),
    "term": (THING, "What is promised, and by when."),
    "text": (TEXT, "The words, as a key of `texts`."),
    "thread": (WHOLE, "Its id."),
    "to": (MAYBE_WORD, "The other resident's slug, if there is one."),
    "tone": (WORD, "How it was said."),
    "topic": (THING, "The aim that is talked of."),
    "until": (WHOLE, "Its deadline, in simulated seconds."),
    "utterances": (_many(WHOLE), "Keys of `texts` in earlier events."),
    "verb": (WORD, "The action."),
    "viewer": (TEXT, "The sender's name, as a key of `texts`."),
    "votes": (_by_name(WHOLE), "By candidate."),
    "weather": (WORD, "The new weather."),
    "weight": (NUMBER, "How much it is wanted."),
    "why": ({"type": ["array", "string"]}, "The aims that a move serves, or why a talk ended."),
    "winner": (WORD, "A resident's slug."),
    "witnesses": (_many(WORD), "Those who saw it."),
    "worth": (NUMBER, "In buckets."),
}

STORY = " names causes plain"
HANDLED = "resident object name"
PROMISE = "commitment resident to term status name" + STORY

TYPES: dict[str, tuple[str, str]] = {
    "state": ("A patch to the snapshot, with its top-level keys. No other event changes it.", ""),
    "heard": (
        "A reply was heard: its answer and receipt. `kind` is how it was read.",
        f"reply resident viewer message text verb target post echo listened {' '.join(_RECEIPT)}",
    ),
    "listened": ("Messages were taken in, ahead of their answer. `kind` is how they were read.", "resident kind count"),
    "intention": (
        "A viewer's request is open, done, dropped or refused.",
        "resident deed status reason shun again" + STORY,
    ),
    "retracted": ("Text was taken down. Erase it.", "utterances"),
    "cleared": ("A chat room was cleared. Its messages leave the screen, and stay in the log.", "utterances"),
    "poll": ("A poll was opened, closed or cancelled.", "poll status choices seconds tally choice" + STORY),
    "speech": ("A resident spoke.", "resident text to tone move"),
    "thought": ("A resident thought.", "resident text"),
    "post": ("A resident wrote on the feed.", "resident text fact quote" + STORY),
    "plan": ("A resident planned the day.", "resident text revised"),
    "reflection": ("A resident drew a conclusion.", "resident text"),
    "subtitle": ("A line has been translated.", "text about language"),
    "narration": ("The narrator told of an event.", "text residents about"),
    "highlight": ("The observer picked an event out.", "residents about"),
    "action": ("A resident set about something.", "resident verb target by causes"),
    "talk_started": ("Two began to talk.", "resident to"),
    "talk_ended": ("Their talk ended.", "resident to why"),
    "rebuffed": ("A resident found the other unwilling to talk.", "resident to"),
    "drew": ("A resident drew water.", "resident amount level"),
    "gave": ("A resident gave water to someone thirsty.", "resident to amount"),
    "drank": ("A resident drank.", "resident"),
    "ate": ("A resident ate.", "resident"),
    "washed": ("A resident washed.", "resident"),
    "slept": ("A resident fell asleep.", "resident"),
    "woke": ("A resident woke.", "resident"),
    "dream": ("A resident woke from a dream of how a choice would have gone.", "resident to deed gain because" + STORY),
    "learned": ("Sleep changed the chance of a choice.", "resident to deed was now" + STORY),
    "parched": ("A resident grew weak with thirst.", "resident"),
    "no_water": ("A resident needed water, and had none.", "resident"),
    "no_food": ("A resident came to eat, and there was no food.", "resident"),
    "well_dry": ("A resident found the well dry.", "resident"),
    "watered": ("A resident watered the crops.", "resident"),
    "harvest": ("A resident brought in a harvest.", "resident amount"),
    "crops_wilted": ("The crops wilted.", ""),
    "seeped": ("Stored water was lost overnight.", "amount"),
    "pulse": ("The well's level has changed, and residents feel it.", "change"),
    "weather": ("The weather turned.", "weather" + STORY),
    "day": ("A day began.", "day"),
    "block": ("A part of the day began.", "block"),
    "joined": ("A resident moved in.", "resident name"),
    "retired": ("A resident left.", "resident name"),
    "object_placed": ("An object appeared.", "object name"),
    "object_removed": ("An object went.", "object name"),
    "used": ("A resident used an object.", HANDLED),
    "read": ("A resident read an object.", HANDLED),
    "picked_up": ("A resident picked an object up.", HANDLED),
    "put_down": ("A resident put an object down.", HANDLED),
    "overheard": ("In an experiment, residents were made to hear a line.", "residents text"),
    "shared_out": ("In an experiment, everyone drew water at once.", "asked taken level promised ration"),
    "move": (
        "A turn of talk. A worded one also gives a `speech`.",
        "resident listener to act re text fact gives gets topic subject lie proof quote why reason overheard by"
        + STORY,
    ),
    "thread": ("A story is open, advanced or closed.", "thread kind question cast status outcome opening causes"),
    "want": ("A want is new, done or dropped.", "resident aim status outcome until weight ruthless passing" + STORY),
    "commitment": ("A promise was made, kept or broken.", PROMISE),
    "pardon": ("A promise was forgiven, or is void.", PROMISE),
    "project": ("A project was begun, finished or abandoned.", "project resident place repair status failed" + STORY),
    "progress": ("A project reached a stage.", "project resident repair stage" + STORY),
    "helped": ("A resident helped with another's project.", "project resident to" + STORY),
    "worn": ("A finished work wore out.", "project place" + STORY),
    "secret": (
        "A secret was made, seen, exposed, confessed or kept.",
        "resident fact status until witnesses suspecting" + STORY,
    ),
    "searched": ("A resident searched a place in vain.", "resident place witnesses" + STORY),
    "found": ("A resident found a hidden good.", "resident place good fact" + STORY),
    "hid": ("A resident hid a good.", "resident place good fact witnesses" + STORY),
    "good": (
        "A good is placed, hidden, for_sale, bought, claimed, stolen, unsold or worn.",
        "good status resident to place amount worth" + STORY,
    ),
    "handed": ("Water or a good changed hands.", "resident to amount good lent" + STORY),
    "forfeit": ("A resident's water went back into the well.", "resident amount fact" + STORY),
    "election": ("An election was called.", "office place at to" + STORY),
    "stands": ("A resident stood for office.", "resident office law" + STORY),
    "ballot": ("The votes were counted.", "resident office winner votes choices by_lot" + STORY),
    "law": ("The winner's law came into force.", "resident law" + STORY),
    "gathering": (
        "A gathering is planned, full, thin, empty or cancelled.",
        "gathering resident place status at amount guests" + STORY,
    ),
    "fortune": ("A drought, thaw, leak, rain or feast, as `kind` says.", "kind amount" + STORY),
}
"""For each, what it means and the fields that its `data` may have."""

FRAMES: dict[str, tuple[str, dict[str, Schema]]] = {
    "snapshot": ("Start again from this.", {"snapshot": _ref("Snapshot"), "recent": _many(_ref("Event"))}),
    "events": ("The next events, with no gap or repeat.", {"events": _many(_ref("Event"))}),
    "heartbeat": ("Every 3 s.", {"seq": WHOLE, "viewers": WHOLE, "minds": THING, "off_air": FLAG, "closed": FLAG}),
    "retracted": ("Erase this text at once.", {"utterances": _many(WHOLE)}),
    "off_air": ("Show nothing until the next snapshot.", {}),
    "error": ("The socket is about to close.", {"code": WORD, "detail": WORD}),
}


def component(type: str) -> str:
    return f"{type.title().replace('_', '')}Data"


def describe(result: Schema, **_: Any) -> Schema:
    """A hook of the schema's generator. An event's `type` selects its `data`, and an unknown type is no error."""
    schemas = result["components"]["schemas"]
    for type, (description, fields) in TYPES.items():
        properties = {name: FIELDS[name][0] | {"description": FIELDS[name][1]} for name in fields.split()}
        schemas[component(type)] = THING | {"description": description, "properties": properties}
    schemas["Event"]["properties"]["type"]["examples"] = list(TYPES)
    schemas["Event"]["allOf"] = [
        {"if": {"properties": {"type": {"const": type}}}, "then": {"properties": {"data": _ref(component(type))}}}
        for type in TYPES
    ]
    frames = [
        THING | {"description": why, "properties": {"type": {"const": type}, **fields}, "required": ["type", *fields]}
        for type, (why, fields) in FRAMES.items()
    ]
    schemas["Frame"] = {"description": "A message on the socket, /ws/towns/{town}/.", "oneOf": frames}
    return result
