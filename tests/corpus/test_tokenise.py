import pytest

from pipelinelib.corpus.tokenise import Tokeniser


def terms(text, language=None):
    tokeniser = Tokeniser(language)
    row = tokeniser.tokens(["", text]).counts().toarray()[1]
    return {term: row[column] for term, column in tokeniser.columns.items() if row[column]}


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("C, R", "english", {"c": 1, "r": 1}),
        ("caf\u00e9 CAFE\u0301", None, {"café": 2}),
        ("Straße STRASSE ﬁn ＦＩＮ", None, {"strasse": 2, "fin": 2}),
        ("co\u00adop—coop’s\u00a0x", None, {"coop": 2, "s": 1, "x": 1}),
        ("Not running the runs", "english", {"not": 1, "run": 2, "the": 1}),
        ("The runs", None, {"the": 1, "runs": 1}),
        ("Häuser und Haus", "german", {"haus": 2, "und": 1}),
        ("книги и книга", "russian", {"книг": 2, "и": 1}),
        ("IŞIK ışık", "turkish", {"ışık": 2}),
        ("天气好", None, dict.fromkeys(["天", "气", "好", "天气", "气好"], 1)),
        ("猫がPC", None, dict.fromkeys(["猫", "が", "猫が", "pc"], 1)),
        ("हिन्दी भाषा", None, {"हिन्दी": 1, "भाषा": 1}),
        ("lone \ud800 half", None, {"lone": 1, "half": 1}),
        ("!!!", None, {}),
        ("ok?❤️ ©😀", None, {"ok": 1, "❤": 1, "😀": 1}),
    ],
    ids=range(15),
)
def test_terms(text, language, expected):
    assert terms(text, language) == expected
