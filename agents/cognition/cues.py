"""The words by which a line shows which act it is, in English and Korean."""

import re
from dataclasses import dataclass

from world.story.terms import Move

NO = (
    r"^no\b|\bno(?=[,.!])|\bnever\b|\bwon't|\bwill not|\bcan't|\bcannot|\bshan't|\brefuse|\bdecline|\bI'll pass|\bnot (?:a chance|"
    r"interested|going to|giving|enough|today|for sale|selling|ready|able|this time|now)|\bdon't (?:think so|want|need)|\bno (?:deal|way"
    r"|thanks|thank you)|\bI'd rather not|\bforget it|싫|안 ?(?:돼|되|해|할|줄|팔)|못 |거절|아니|않"
)
YES = (
    r"\b(?:yes|aye|deal|agreed?|sure|certainly|of course|all ?right|fine|very well|okay|gladly|accept|count on|you have (?:my|a|yourself)|"
    r"you've got|you can have|it's yours|I(?:'d| would) (?:love|be (?:glad|happy|delighted|honou?red))|I(?:'ll| will)|happy to|delighted|"
    r"take (?:it|the))\b|좋아|좋습|좋지|그래|그럴게|알겠|할게|갈게|줄게|드릴게|그러지"
)
NEGATED = r"\b(?:not|never|no)\b|n't\b|cannot|아니|않|없|안 "
HEDGED = r"\b(?:if|unless|only|maybe|perhaps|might|consider|think about)\b"
BELITTLING = r"\b(?:fool|idiot|stupid|useless|ugly|hate|pathetic|ridiculous|worst)\b"


@dataclass(frozen=True)
class Cue:
    needs: str = ""
    bars: str = ""
    openings: tuple[str, ...] = ()
    """English words to begin a second try with, when a first has strayed."""

    def fault(self, line: str) -> str:
        if self.bars and re.search(self.bars, line, re.IGNORECASE):
            return "said the opposite"
        return "" if re.search(self.needs, line, re.IGNORECASE) else "missed the act"


GIVING = r"\bhere\b|\btake\b|\bhave\b|for you|\bgive|\bbrought|\bpay|\bowe|\byours\b|\bback\b|받아|여기|드릴|줄게|가져|갚"
ASKING = r"\?|\bplease\b|\bI need|\bI want|\bI ask|\bI beg|\bspare\b|\b(?:lend|give|help) me|주세요|줄래|부탁|줘"
TRADING = r"\bfor\b|\bif\b|\band\b|\bin (?:return|exchange)|\btrade|\bdeal\b|면|대신|바꾸"
CUES = {
    "chat": Cue(),
    "praise": Cue(r"\byour?\b|멋|좋|최고|대단", f"{BELITTLING}|\\bcompliment\\b|^thank", ("You", "I admire")),
    "mock": Cue(r"\byour?\b|너|당신|자네", r"\bsorry\b|\bthank|\bmakes? fun\b|\bI (?:love|admire)", ("Look at you,", "Ha, you")),
    "thank": Cue(r"\bthank|\bgrateful|\bappreciate|\bobliged|\bbless|\bkind of you|고마|고맙|감사", "", ("Thank you,", "Thanks,")),
    "ask": Cue(r"\?|\btell me", "", ("Do you know", "What do you")),
    "shrug": Cue(
        r"(?:don't|do not|wouldn't) know|no idea|know nothing|can't (?:tell|say|help)|cannot (?:tell|say)|not sure|haven't|"
        r"(?:not|no) (?:a )?clue|nothing|몰라|모르",
        "",
        ("I don't know", "I know nothing"),
    ),
    "tell": Cue(),
    "doubt": Cue(
        r"(?:don't|do not|can't|cannot|hard to|hardly) (?:believe|buy|think|trust)|\bdoubt|\bnonsense|\blying\b|\bliar\b|\ba lie\b|"
        r"not (?:convinced|true|buying)|\bprove|\bproof|못 믿|거짓|설마",
        r"\bI (?:do )?believe you",
        ("I don't believe", "I doubt"),
    ),
    "accuse": Cue(r"\byou(?:r|'re|'ve)?\b|너|당신|자네|잖|지\?", r"\bI (?:was|am|have been) (?:hid|steal)|\bI (?:stole|lied|broke)|\bsorry\b", ("You", "I know you")),
    "deny": Cue(NEGATED + r"|\bnonsense|\blies?\b|\bfalse|\bridiculous|\babsurd|\bnothing", r"\bI (?:admit|confess)|it's true|\bI did it|\bI lied", ("I never", "No, I")),
    "confess": Cue(
        r"\badmit|\bconfess|\btrue\b|\bsorry|\bguilty|\bcaught me|you're right|\bI did\b|\byes\b|\bI(?:'ve| have)? (?:been |was )?"
        r"(?:hid|took|taken|stole|broke|lied|told|bought|drew|drawn|paid)|맞아|맞습|인정|미안|죄송|사실",
        r"\bI (?:never|didn't|did not|deny)|\bnot (?:true|guilty)|\byou(?:'ve| have)? (?:been )?(?:hid|stole|broke|lied)",
        ("I admit", "It's true, I"),
    ),
    "apologise": Cue(r"\bsorry|\bapolog|\bforgive me|\bI was wrong|\bmy fault|미안|죄송|용서해", r"not sorry|I forgive you", ("I'm sorry,", "Forgive me,")),
    "forgive": Cue(
        r"\bforgiv|\bforget|\bforgotten|\bbygones|no hard feelings|all right|it's (?:okay|fine|alright)|\bowe me nothing|\bsquare\b|"
        r"don't (?:owe|worry)|\boff\b|용서|괜찮",
        r"(?:can't|won't|never|cannot|not) (?:\w+ )?forg[ie]|forgive me",
        ("I forgive", "Forget"),
    ),
    "declare": Cue(r"\blove|\bheart|\bfeelings|\bfond|\bcare (?:for|about) you|사랑|좋아", r"(?:don't|not|never) (?:\w+ )?love", ("I love", "I've loved")),
    "befriend": Cue(r"\bfriends\b|\bfriendship|\b(?:be|as) (?:my|a|your) friend|친구", NO, ("Will you be", "Let's be")),
    "offer": Cue(TRADING, "", ("I'll give you", "I offer you")),
    "counter": Cue(f"{TRADING}|\\bmake it|\\bI want|\\bI need", "", ("Give me", "I want")),
    "request": Cue(ASKING, r"\bI(?:'ll| will| can) (?:lend|help you)|\bdo you need", ("Could you", "Please, can I")),
    "invite": Cue(r"\bcome\b|\bcoming\b|\bjoin|\binvit|\bbe there|\bsee you|와|오세요|올래|초대", r"\bthanks? (?:you )?for|I(?:'ll| will) (?:be there|come)", ("Come to", "Will you come")),
    "canvass": Cue(r"\byour (?:\w+ )?(?:vote|support)|\bvote for me|\bsupport me|\bback me|표|뽑아|찍어", r"\bvote for you|\bmy vote", ("Can I count on", "Vote for me")),
    "demand": Cue(r"\bpay|\bowe|\bhand|\bgive me|\bI (?:want|need|demand|expect)|\bwhere|\bdue\b|\bback\b|내놔|갚|돌려", r"\bI(?:'ll| will)? (?:owe|pay you|give you)", ("You owe me", "Hand over")),
    "threaten": Cue(r"\bor\b|\bunless|\botherwise|\bif you|\belse\b|안 그러면|않으면", "", ("Give me",)),
    "promise": Cue(r"\bpromise|\bswear|\bmy word|\bI(?:'ll| will)|\byou(?:'ll| will)|약속|줄게|갚을", r"\bI (?:won't|will not)|\byou promised", ("I promise", "You'll have")),
    "give": Cue(GIVING, r"\b(?:give|pay|lend) me|\byou owe|\bthanks? (?:you )?for the|\bI (?:need|want)\b|(?:can|could|may) I have", ("Here,", "Take")),
    "accept": Cue(YES, f"{NO}|{HEDGED}", ("Yes,", "All right,", "Agreed,")),
    "refuse": Cue(NO + r"|\bdon't (?:love|feel)|\bnone of your", r"^(?:yes|sure|of course|deal|all ?right|okay)\b|can't wait|\bI(?:'ll| will) (?:give|help|be there|come|vote for you|lend|pay)", ("No,", "No, I won't", "Sorry, I can't")),
}  # fmt: skip
SUBJECTS = {
    "rain": Cue(r"\brain|\bwet|\bdownpour|\bsoak|\bdrench|\bstorm|비"),
    "weather": Cue(r"\bweather|\bsun|\bsky|\bskies|\bwind|\bcloud|\bbreez|\bheat|\bhot\b|\bwarm|\bcold|\bday\b|\bair\b|날|하늘|바람"),
    "well": Cue(r"\bwell\b|\bwater|우물|물", r"\b(?:plenty|full|overflow)"),
    "hunger": Cue(r"\bhung|\bstarv|\bstomach|\bbelly|\beat|\bfood|\bfamished|배고|밥"),
    "tired": Cue(r"\btired|\bexhaust|\bweary|\bworn|\bsleep|\brest|\bache|\baching|\bbones|피곤|지쳤"),
    "parting": Cue(r"\bgoodbye|\bbye\b|\bfarewell|\bsee you|\bgood (?:day|night|evening)|\bmust (?:go|be)|\boff\b|\bleav|\btake care|\bgo\b|\buntil\b|\bdone\b|가 ?볼|안녕|잘 가", "", ("Goodbye,", "I must go,")),
    "shocked": Cue(r"[?!]|\bshock|\bbelieve|\bawful|\bterrible|\bdisgrace|\bnever|\boutrag|\bhow could", "", ("What?", "No!")),
    "agree": Cue("", r"\bdisagree|\bwrong\b|\bnonsense|^no\b|don't (?:agree|think)", ("True,", "You're right,")),
    "encourage": Cue(r"\bluck|\bhope|\bwish|\bbelieve in|\byou(?:'ll| will| can)|\brooting|힘내|잘 ?될|응원", "", ("Good luck",)),
}  # fmt: skip


def of(move: Move) -> Cue:
    if move.act == "chat":
        return SUBJECTS.get(move.subject, CUES["chat"])
    friendly = move.act == "declare" and move.topic is not None and move.topic.kind == "befriend"
    return CUES["befriend" if friendly else move.act]
