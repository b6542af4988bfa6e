"""Files as editors save them. Their keys are English, so a name may be all there is to tell a code page by."""

import json

import pytest

from agents.llm import config
from agents.llm.seam import ModelError
from qcity.bench import _records
from qcity.management.commands.moderate import Line
from qcity.staff.curation.cards import files as cards
from tests.support.hamlet import HAMLET
from world import towns
from world.towns import decoding
from world.towns.problems import Unreadable

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
WRITTEN = [
    (
        "cp1252",
        "en fr pt da ca nb fi",
        ["Zoë", "Peña", "João", "Søren", "Þóra", "O’Neil – £5…", "Hélène cultive des fèves"],
    ),
    ("cp949", "ko", ["조은", "똠방각하", "조은은 콩을 기르고 날씨를 믿지 않는다"]),
    ("cp932", "ja", ["太郎", "さくらは豆を育てていて、天気を信じていない①"]),
    ("gb18030", "zh", ["王芳", "小明种豆子，不相信天气"]),
    ("cp1250", "cs hr hu pl ro sk sl", ["Łukasz", "Győző", "Ivić", "Jiří pěstuje fazole a nevěří počasí"]),
    ("cp1251", "be bg mk ru uk", ["Зоя", "Олексій вирощує квасолю і не довіряє погоді"]),
    ("cp1253", "el", ["Ζωή", "Η Ζωή δεν εμπιστεύεται τον καιρό"]),
    ("cp1254", "tr", ["Çağrı", "Ayşe fasulye yetiştirir ve havaya güvenmez"]),
    ("cp1255", "he", ["נועה", "נועה מגדלת שעועית"]),
    ("cp1256", "ar fa ur", ["ليلى", "ليلى تزرع الفاصوليا ولا تثق بالطقس"]),
    ("cp1257", "et lt lv", ["Eglė", "Jānis audzē pupas un neuzticas laikapstākļiem"]),
    ("cp874", "th", ["สมชาย", "สมชายปลูกถั่วและไม่ไว้ใจอากาศ"]),
]
PLAIN = HAMLET.replace("é", "e").replace("ë", "e")


def town(language, name):
    return PLAIN.replace("language: en", f"language: {language}").replace("name: Zoe", f"name: {name}")


@pytest.mark.parametrize(("page", "languages", "names"), WRITTEN, ids=[page for page, _, _ in WRITTEN])
def test_a_file_in_its_language_s_code_page_or_in_unicode_reads_letter_for_letter(page, languages, names):
    for language in languages.split():
        for name in names:
            for text in town(language, name), f"Town: Cove\nLanguage: {language.upper()}-xx\n{name}: A sailor.\n":
                saved = text.replace("\n", "\r\n")
                for raw in (
                    *(saved.encode(each) for each in (page, *UNICODE)),
                    saved.encode(page) + b"\x1a" + bytes(200),
                ):
                    assert decoding.decode(raw) == f"{text}\n", (language, raw[:60])


def test_the_korean_town_and_a_long_file_with_one_late_accent_read_rightly():
    korean, long = towns.shipped()["hanul"].read_text(encoding="utf-8"), f"{'# padding' * 110_000}\nname: Zoë\n"
    for text, page in (korean, "cp949"), (long, "cp1252"):
        assert decoding.decode(text.encode(page)) == decoding.decode(text.encode()) == f"{text}\n"


@pytest.mark.parametrize(
    "damaged",
    [town("en", "Zoë").encode(), town("ru", "Зоя").encode("utf-8-sig")],
    ids=["among Western letters", "under a byte-order mark"],
)
def test_damaged_utf_8_is_refused_and_not_garbled(damaged):
    with pytest.raises(Unreadable, match="not valid UTF-8") as refusal:
        decoding.decode(damaged.replace(b"name: Rene", b"name: Ren\xe9"))
    assert refusal.value.problem.line == 36


@pytest.mark.parametrize("encoding", UNICODE)
def test_every_other_kind_of_file_reads_in_every_form_of_unicode(tmp_path, encoding):
    name = "조은 Zoë"
    (tmp_path / "lines.jsonl").write_bytes(json.dumps({"text": name}, ensure_ascii=False).encode(encoding))
    (tmp_path / config.FILE_NAME).write_bytes(f'[models."{name}"]\r\nsource = "a/b"\r\n'.encode(encoding))
    assert _records.read(str(tmp_path / "lines.jsonl"), Line) == [Line(text=name)]
    assert name in config.load(tmp_path, "tiny").models
    assert cards.read(json.dumps({"name": name}, ensure_ascii=False).encode(encoding)).name == name


def test_a_file_that_names_no_language_is_not_guessed_at(tmp_path):
    (tmp_path / config.FILE_NAME).write_bytes('default = "tiny"\n# 조은\n'.encode("cp949"))
    with pytest.raises(ModelError, match="line 2: This is not valid UTF-8"):
        config.load(tmp_path, "tiny")
