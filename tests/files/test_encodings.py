import pytest

from pipelinelib.errors import InputError
from tests.corpus.reading import contents, read
from tests.files.making import make_files, text_file

SENTENCES = {
    "cp1250": "Zamówienie nie zostało dostarczone więc proszę o zwrot pieniędzy",
    "cp1251": "Заказ не был доставлен и я прошу вернуть деньги",
    "cp1252": "Die Bestellung für das Büro wurde nicht geliefert schöne Grüße",
    "cp1253": "Η παραγγελία δεν παραδόθηκε και ζητώ επιστροφή χρημάτων",
    "cp1254": "Siparişim teslim edilmedi lütfen paramı geri ödeyin çünkü doğru değil",
    "cp1255": "ההזמנה לא הגיעה ואני מבקש החזר כספי",
    "cp1256": "لم يتم تسليم الطلب أرجو إعادة المال",
    "cp1257": "Užsakymas nebuvo pristatytas todėl prašau grąžinti pinigus",
    "cp874": "คำสั่งซื้อยังไม่ได้รับการจัดส่ง กรุณาคืนเงิน",
    "mac_roman": "Le café est très bon mais la crème brûlée était déjà froide",
    "cp932": "注文が届きませんでした。返金をお願いします。",
    "gb18030": "订单没有送到，请退款。",
    "cp949": "주문이 배송되지 않았습니다",
}


@pytest.mark.parametrize("encoding", SENTENCES)
def test_a_code_page_reads_as_utf_8_does_even_among_english_rows(tmp_path, encoding):
    text = "label,text\n" + "a,the parcel was late and nobody answered\n" * 300
    text += f"b,{SENTENCES[encoding]}\n" * 3
    path = text_file(tmp_path, text.encode(encoding))
    assert contents(path) == contents(text_file(tmp_path, text, "clean.csv"))
    assert sum(note.startswith("Decoded as") for note in read(path).notes) == 1


def test_the_encoding_is_named_unless_it_is_utf_8(tmp_path):
    text = f"label,text\na,{SENTENCES['cp1253']}\n"
    assert (
        "Decoded as Windows-1253: a.csv." in read(text_file(tmp_path, text.encode("cp1253"))).notes
    )
    assert "Decoded" not in str(read(text_file(tmp_path, text.encode("utf-8-sig"))).notes)


@pytest.mark.parametrize("line", [2, 17, 41])
def test_one_row_from_windows_in_utf_8_is_refused_by_its_line(tmp_path, line):
    rows = [b"label,text\n"] + ["a,résumé\n".encode()] * 40
    rows[line - 1] = "b,déjà vu\n".encode("cp1252")
    with pytest.raises(InputError, match=f"a.csv, line {line}, is not in utf-8"):
        read(text_file(tmp_path, b"".join(rows)))


def test_where_two_code_pages_tie_the_user_chooses(tmp_path):
    path = text_file(tmp_path, f"label,text\na,{SENTENCES['cp1250']} © ®\n".encode("cp1250"))
    with pytest.raises(InputError, match=r"could be in .* Set `encoding`"):
        read(path)
    assert "proszę" in contents(path, encoding="cp1250")[0][2]


def test_short_files_in_folders_share_their_evidence(tmp_path):
    texts = {"a/1": SENTENCES["cp1250"], "a/2": "łoś", "b/3": "może"}
    make_files(tmp_path / "old", {name: text.encode("cp1250") for name, text in texts.items()})
    assert contents(tmp_path / "old") == contents(make_files(tmp_path / "new", texts))


def test_a_doubtful_guess_does_not_turn_italian_into_russian(tmp_path):
    text = "label,text\n" + "a,La città è più bella perché c'è il sole\n" * 3
    with pytest.raises(InputError, match="Windows-1251 or Windows-1252"):
        read(text_file(tmp_path, text.encode("cp1252")))
