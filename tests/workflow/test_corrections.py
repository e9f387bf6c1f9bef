import pytest

from tests.samples import read_table, write_table
from tests.studies import TINY, kinds


@pytest.mark.system
def test_corrections_rerun_only_what_follows_from_labels(study, encoder):
    linked, plain = TINY["collections"]
    plain = plain | {"encoder": True}
    study.configure(collections=[linked, plain])
    study.run()
    rows = read_table(study.results / "suspects/plain.csv")
    other = {"art": "biology", "biology": "art"}[rows[0]["label"]]
    write_table(study.folder / "round1.csv", [rows[0] | {"corrected": other}, *rows[1:]])
    study.configure(collections=[linked, plain | {"corrections": "round1.csv"}])
    ran = study.run()
    assert {"correct plain", "split plain", "train plain", "classify plain credence"} <= ran
    assert not kinds(ran) & {"read", "encode", "fetch_encoder"}
    assert not ran & {"split linked", "evolve linked", "train linked"}
    last = read_table(study.results / "suspects/plain.csv")[-1]
    assert (last["id"], last["label"], last["review"]) == (rows[0]["id"], other, "no")
    assert "1 changed" in (study.results / "collections/plain/account.txt").read_text()

    write_table(study.folder / "round1.csv", [rows[1] | {"corrected": rows[1]["label"]}])
    assert "correct plain" in study.planned()
    study.configure(collections=[linked, plain | {"corrections": "results/suspects/plain.csv"}])
    assert "Copy it out of the results" in study.attempt().stdout
