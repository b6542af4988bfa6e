"""The Korean catalogues hold every message that pages and residents use, and what is compiled is what is written."""

import ast
import re

import polib
import pytest
from django.utils import translation
from django.utils.translation.template import templatize

from tests import ROOT
from world.story import plain

SOURCES = {
    "qcity/django": [
        "templates/page/*.html",
        "templates/staff/scene*.html",
        "qcity/episodes/**/*.py",
        "qcity/web/episodes/*.py",
        "qcity/staff/dashboard/scene*.py",
    ],
    "qcity/djangojs": ["static/page/**/*.js"],
    "world/django": ["world/**/*.py"],
    "agents/django": ["agents/**/*.py", "audience/**/*.py", "qcity/staff/curation/ca*/*.py"],
}
CALL = re.compile(r"""\b(?:_|n?gettext)\(u?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')""")
PLACEHOLDER = re.compile(r"%\(\w+\)s")

domains = pytest.mark.parametrize("domain", SOURCES)


def messages(path):
    text = path.read_text()
    if path.suffix != ".py":
        return map(ast.literal_eval, CALL.findall(templatize(text) if path.suffix == ".html" else text))
    calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
    firsts = (call.args[0] for call in calls if re.fullmatch(r"_|n?gettext\w*", getattr(call.func, "id", "")))
    return (first.value for first in firsts if isinstance(first, ast.Constant))


def used(domain):
    return [message for pattern in SOURCES[domain] for path in ROOT.glob(pattern) for message in messages(path)]


def file(domain, suffix):
    return ROOT / (domain.replace("/", "/locale/ko/LC_MESSAGES/") + suffix)


def translations(catalogue):
    return {entry.msgid: entry.msgstr or entry.msgstr_plural.get(0, "") for entry in catalogue}


def written(domain):
    return translations(polib.pofile(file(domain, ".po")))


@domains
def test_the_catalogue_holds_exactly_the_messages_in_use(domain):
    assert len(used(domain)) > 30
    assert set(written(domain)) == set(used(domain))


@domains
def test_every_message_is_in_korean_and_keeps_its_placeholders(domain):
    for message, korean in written(domain).items():
        assert re.search("[가-힣]", korean), message
        assert set(PLACEHOLDER.findall(korean)) == set(PLACEHOLDER.findall(message)), message


@domains
def test_the_compiled_catalogue_agrees_with_its_source(domain):
    assert translations(polib.mofile(file(domain, ".mo"))) == written(domain)


@pytest.mark.parametrize("domain", ["world/django", "agents/django"])
def test_no_other_catalogue_overrides_a_residents_words(domain):
    with translation.override("ko"):
        served = {
            entry.msgid: translation.ngettext(entry.msgid, entry.msgid_plural, 1)
            if entry.msgid_plural
            else translation.gettext(entry.msgid)
            for entry in polib.pofile(file(domain, ".po"))
        }
    assert served == written(domain)


def test_no_template_has_english_outside_a_translation_tag():
    skipped = r"{% blocktranslate.*?{% endblocktranslate %}|{%.*?%}|{{.*?}}|{#.*?#}|<[^>]* lang=\"en\"[^>]*>[^<]*"
    for path in ROOT.glob(SOURCES["qcity/django"][0]):
        markup = re.sub(skipped, "", path.read_text(), flags=re.DOTALL)
        assert not re.findall(r'(?:aria-label|title|placeholder)="[^"]', markup), path.name
        assert not re.findall("[A-Za-z]{2,}", re.sub(r"<[^>]*>|data-[\w-]+(=\"[^\"]*\")?", "", markup)), path.name


@pytest.mark.parametrize(
    ("good", "place", "sentence"),
    [
        ("은가락지", "공방", "지호 씨가 은가락지를 공방으로 옮겨 숨긴다."),
        ("장작", "우물", "지호 씨가 장작을 우물로 옮겨 숨긴다."),
        ("the pipe", "학교", "지호 씨가 the pipe을(를) 학교로 옮겨 숨긴다."),
    ],
)
def test_a_particle_agrees_with_the_word_before_it(good, place, sentence):
    data = {"resident": "a", "good": "g", "place": "p", "names": {"a": "지호", "g": good, "p": place}}
    with translation.override("ko"):
        assert plain.sentence("hid", data, 0, {}) == sentence
