import pytest
import stop_words

from pipelinelib.corpus.stop_lists import stop_list
from pipelinelib.errors import InputError
from tests.corpus.reading import contents, read
from tests.files.making import text_file


def terms(tmp_path, text, **options):
    return set(contents(text_file(tmp_path, f"label,text\na,{text}\n"), **options)[0][2])


def test_a_language_only_stems(tmp_path):
    assert terms(tmp_path, "the runs", language="english") == {"the", "run"}
    assert "no stemmer for bulgarian" in str(read(tmp_path / "a.csv", language="bulgarian").notes)


@pytest.mark.parametrize(
    ("language", "text", "left"),
    [
        ("english", "who is not a good computer in C", {"who", "not", "good", "comput", "c"}),
        ("german", "das ist nicht der Hund", {"nicht", "hund"}),
        ("french", "il ne dort pas", {"ne", "dort", "pas"}),
        ("hebrew", "הוא לא של חתול", {"לא", "חתול"}),
        ("greek", "αυτό δεν είναι της", {"δεν"}),
        ("turkish", "nasıl bir şey yok", {"yok"}),
        ("chinese", "的 不", {"不"}),
    ],
)
def test_the_built_in_lists_keep_negations(tmp_path, language, text, left):
    assert terms(tmp_path, text, language=language, stop_words="builtin") == left


@pytest.mark.parametrize("language", stop_words.AVAILABLE_LANGUAGES)
def test_no_built_in_list_is_empty(language):
    assert len(stop_list("builtin", language)) > 20


def test_a_file_of_stop_words(tmp_path):
    listed = text_file(
        tmp_path, "# signatures\r\nRegards, CAFÉ\r\ne-mail\r\n".encode("utf-16"), "s"
    )
    found = terms(tmp_path, "regards café mail signatures", stop_words=str(listed))
    assert found == {"mail", "signatures"}


def test_a_list_that_does_not_exist(tmp_path):
    path = text_file(tmp_path, "label,text\na,x\n")
    with pytest.raises(InputError, match="need a `language` that has a list"):
        read(path, stop_words="builtin")
    with pytest.raises(InputError, match="english does not exist"):
        read(path, stop_words="english")
