import pytest

from pipelinelib.errors import InputError
from tests.corpus.reading import new_texts, read, texts
from tests.files.making import text_file

STRAY = ['"an inch', "is short", 'or 12"', "a foot"]


def test_stray_quotation_marks_between_tabs_swallow_no_rows(tmp_path):
    path = text_file(tmp_path, "text\tlabel\n" + "".join(f"{t}\ta\n" for t in STRAY), "a.tsv")
    assert texts(path) == new_texts(path) == STRAY


def test_stray_quotation_marks_between_commas_are_the_users_choice(tmp_path):
    path = text_file(tmp_path, "text,label\n" + "".join(f"{t},a\n" for t in STRAY))
    with pytest.raises(InputError, match=r"line 2: .* joins this line to line 4.*`quoting: none`"):
        read(path)
    assert texts(path, quoting="none") == STRAY
    assert len(texts(path, quoting="standard")) == 2


@pytest.mark.parametrize("cell", ["Dear Ann,\nhelp", "costs 1,000\nso what"])
def test_a_real_cell_of_several_lines(tmp_path, cell):
    path = text_file(tmp_path, f'text,label\n"{cell}",a\n"so, what",b\n')
    assert texts(path) == [cell, "so, what"]


def test_backslashes(tmp_path):
    path = text_file(tmp_path, 'text,label\n"a \\"b\\" c",a\n')
    with pytest.raises(InputError, match=r"line 2: .* backslash.*`quoting: backslash`"):
        read(path)
    assert texts(path, quoting="backslash") == ['a "b" c']


def test_text_in_columns_without_a_name(tmp_path):
    path = text_file(tmp_path, ",v1,v2,,\n0,a,one,,\n1,b,well,two,\n")
    (note,) = (note for note in read(path, text="v2", label="v1").notes if "no name" in note)
    assert note.endswith(": a.csv, line 3.")
    assert texts(path, text=["v2", 4], label="v1") == ["one\n", "well\ntwo"]


@pytest.mark.parametrize("roles", ["class\t", "class\tinclude=True", "\tmeta"])
def test_oranges_header(tmp_path, roles):
    path = text_file(tmp_path, f"label\ttext\nd\tstring\n{roles}\na\tx\n", "a.tab")
    assert texts(path) == texts(path, skip_rows=2) == new_texts(path) == ["x"]


def test_classes_named_like_oranges_types(tmp_path):
    assert len(texts(text_file(tmp_path, "label,text\nd,the time\nc,class\nt,x\n"))) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_named_txt(tmp_path, encoding):
    path = text_file(tmp_path, "PT\tTI\tSC\r\nJ\tso, what\ta\t\r\n".encode(encoding), "a.txt")
    assert texts(path, text="TI", label="SC") == new_texts(path, text="TI") == ["so, what"]
    with pytest.raises(InputError, match="The columns are 'PT', 'TI', 'SC'"):
        new_texts(path)


@pytest.mark.parametrize("separator", ",\t;")
def test_no_header(tmp_path, separator):
    rows = [("2", "one, and then, two more"), ("1", "three"), ("2", "four"), ("1", "5")]
    path = text_file(tmp_path, "".join(f'{label}{separator}"{text}"\n' for label, text in rows))
    with pytest.raises(InputError, match=r"seems to be no header.*`text: 2` `label: 1`"):
        read(path)
    expected = [text for _, text in rows]
    assert texts(path, text=2, label=1) == new_texts(path, text=2) == expected
    with pytest.raises(InputError, match=r"no column '3'\. It has 2 columns"):
        read(path, text=3, label=1)


def test_one_column_without_a_header_is_not_cut_at_its_commas(tmp_path):
    lines = ["so, what", "now", "well, no"]
    assert new_texts(text_file(tmp_path, "\n".join(lines)), text=1) == lines


def test_numbers_where_there_is_a_header(tmp_path):
    assert texts(text_file(tmp_path, "0,1\na,x\nb,y\n"), text=1, label=0) == ["x", "y"]
    path = text_file(tmp_path, "label,text\na,x\nb,y\n")
    assert texts(path, text=2, label=1) == ["x", "y"]
    with pytest.raises(InputError, match="column 1 is headed 'label'"):
        new_texts(path, text=1)


def test_a_value_is_not_taken_for_the_header(tmp_path):
    with pytest.raises(InputError, match="no column 'text'"):
        new_texts(text_file(tmp_path, "body,kind\nhi,image\nyes,text\nno,text\n"))
    assert new_texts(text_file(tmp_path, "text\nhi\ntext\n\nno\n\n")) == ["hi", "text", "", "no"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", '"text"\t"label"\n"1"\t"x"\t"a"\n"2"\t"y"\t"b"\n', "R writes row names"),
        ("a.arff", "@relation a\n@attribute text string\n@data\n'x'\n", "Weka's ARFF.*CSV"),
        ("a.csv", "id,by,text,label\n1,ann,x,a\n1,bo,x,a\n", 'for each annotator.*`id: ""`'),
    ],
)
def test_rare_forms_get_their_true_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(text_file(tmp_path, text, name))


def test_doubled_line_endings_add_no_rows(tmp_path):
    rows = [f"row {number}" for number in range(20_000)]
    assert new_texts(text_file(tmp_path, "\r\r\n".join(["text", *rows]))) == rows
