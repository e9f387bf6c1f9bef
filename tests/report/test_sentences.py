import pandas as pd
import pytest

from pipelinelib.credibility.names import LINK_TERMINALS, SVM_TERMINALS, TERMINALS
from pipelinelib.report.collection import Classes, opening
from pipelinelib.report.functions import convergence_sentence
from pipelinelib.report.glossary import terminals_note
from pipelinelib.stats.scores import class_measures, confusions


def test_the_weakest_class_is_named_and_confusions_count_both_ways():
    pairs = ["ab"] * 3 + ["ba"] * 3 + ["ca"] * 5 + ["aa"] * 30 + ["bb"] * 9 + ["cc"]
    rows = pd.DataFrame(map(list, pairs), columns=["label", "predicted"]).assign(
        within_break_even=0
    )
    measures = class_measures(rows, 1).query("average == 'class'")
    classes = Classes(measures, confusions(rows), "these")
    assert classes.sentence().startswith(
        "The weakest class is “c”, with an F1 of 28.6%: 1 of its 6"
    )
    assert [row[:2] for row in classes.table().rows] == [["c", 6], ["b", 12], ["a", 33]]
    assert classes.pairs().rows == [["a", "b", 6, "3+3"], ["c", "a", 5, "5+0"]]


@pytest.mark.parametrize(
    ("best", "said"),
    [
        ([0.5, 0.6, 0.6, 0.6, 0.6], "levelled off"),
        ([0.5, 0.5, 0.5, 0.5, 0.51], "still rising"),
        ([0.5], "one generation"),
    ],
)
def test_whether_a_search_was_still_rising(best, said):
    assert said in convergence_sentence({"runs": [{"best_by_generation": best}] * 2})


def test_a_mail_opens_with_its_subject_and_other_texts_stay_whole():
    assert (
        opening("From: a@b\nSubject: Re: cars\n\nI like them.") == "Subject: Re: cars I like them."
    )
    for text in ("Note: one line\n\nand more", "Q: why?\nA: because\n\n"):
        assert opening(text) == " ".join(text.split())


def test_every_terminal_is_explained_in_terms_that_are_explained_too():
    outline = {"terminals": {}, "metrics": {"definitions": "textbook"}}
    for name in (*TERMINALS, *SVM_TERMINALS, *LINK_TERMINALS):
        note = terminals_note([name], outline)
        assert note.count("evened out") == name.endswith("Share") and f"{name} is " in note
    assert "OR is the odds ratio" in terminals_note(["MaxOR"], outline)
