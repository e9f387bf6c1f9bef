import re

import pytest
import yaml
from packaging.requirements import Requirement

from pipelinelib.errors import InputError
from pipelinelib.workflow.study import Study
from tests.studies import ROOT

DEFAULT = yaml.safe_load((ROOT / "config.yaml").read_text())
ONE = {"name": "a", "path": "a.csv"}


def test_the_default_file_lists_every_setting_at_its_default():
    defaults = Study.checked({"collections": [ONE]}).model_dump()
    assert defaults | {"collections": None} == DEFAULT | {"collections": None}


@pytest.mark.parametrize("file", sorted(ROOT.glob("studies/*.yaml")), ids=lambda file: file.name)
def test_the_ready_studies_are_valid_and_keep_their_results_apart(file):
    assert (
        Study.checked(DEFAULT | yaml.safe_load(file.read_text())).results == f"results-{file.stem}"
    )


def test_nested_values_from_the_command_line_are_converted():
    evolution = Study.checked(
        {"collections": [ONE], "evolution": {"generations": "7", "constants": "false"}}
    ).evolution
    assert (evolution.generations, evolution.constants) == (7, False)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"sead": 1}, "unknown key 'sead'. Did you mean 'seed'"),
        ({"split": {"folds": 1}}, "split.folds: Input should be greater than or equal to 2"),
        ({"split": {"folds": True}}, "folds must be a number"),
        ({"metrics": {"definitions": "paper"}}, "metrics.definitions"),
        ({"statistics": {"confidence": 99}}, "statistics.confidence"),
        ({"evolution": {"crossover": 0.99}}, "add up to more than 1"),
        (
            {"evolution": {"terminals": ["relief"]}},
            "evolution.terminals: 'relief' is not a terminal",
        ),
        ({"formulas": {"mine": "IG - AM"}}, "formulas.mine: Cannot read the formula"),
        ({"formulas": {"svm": "IG"}}, "'svm' is a built-in method"),
        ({"baselines": ["kn"]}, "Did you mean 'knn'"),
        ({"baselines": ["a.B", "c.B"]}, "'b' is used 2 times"),
        ({"collections": []}, "collections"),
        ({"collections": [ONE, ONE | {"name": "A"}]}, "'a' is used 2 times"),
        ({"collections": [ONE | {"name": "../x"}]}, r"collections\[0\].name"),
        ({"collections": [{"name": "a"}]}, "exactly one of path, url, package, generate"),
        ({"collections": [{"name": "a", "url": "https://example.org/a"}]}, "sha256"),
        ({"collections": [ONE | {"lable": "x"}]}, "Did you mean 'label'"),
        ({"collections": [ONE | {"language": "englsh"}]}, "Did you mean 'english'"),
        ({"transfer": True}, "at least two collections"),
        ({"seeds": [1, 2, 1]}, "seeds: 1 is listed 2 times"),
        ({"evolution": {"terminals": ["IG", "AM"]}}, "AM is in the search already.*`only`"),
        ({"evolution": {"operators": ["+", "-"]}}, "evolution.operators: '-' is not one of"),
        ({"searches": {"a": {"exclude": ["max*"]}}}, r"searches.a.exclude: 'max\*' matches none"),
        ({"searches": {"a": {"exclude": ["Relief"]}}}, "'Relief' matches none"),
        ({"searches": {"a": {"only": ["IG"], "exclude": "I*"}}}, "no terminal is left"),
        ({"searches": {"a": {"only": ["*"]}}}, "leaves out no terminal"),
        ({"searches": {"a": {"only": ["RF"]}}}, "searches.a.only: 'RF' is not a terminal"),
        ({"searches": {"a": {"only": "IG", "terminals": "Relief"}}}, "takes Relief out again"),
        ({"searches": {"a": {"generations": 1, "mutation": 0.1}}}, "a.mutation: .* no effect"),
        ({"searches": {"a": {"max_depth": 1, "operators": "log"}}}, "a.operators: .* no effect"),
        ({"searches": {"a": {"populaton": 5}}}, "searches.a: unknown key.*'population'"),
        ({"searches": {"a": {"population": 1}}}, "searches.a.population: Input should"),
        ({"evolution": {"classifier": "svm"}}, "evolution: unknown key 'classifier'"),
        ({"searches": {"a": {"classifier": "knn"}}}, "searches.a.classifier: Input should be"),
        ({"searches": {"a": {"classifier": "svm", "champion": "own_fold"}}}, "no effect"),
        ({"searches": {"a": {"classifier": "svm", "constants": False}}}, "refinement needs"),
        ({"searches": {"a": {"terminals": ["IDF"]}}}, "'IDF' is not a terminal"),
        ({"searches": {"gp_links": {"population": 5}}}, "no collection has links"),
        ({"collections": [ONE | {"venue": "Label"}]}, "venue is the column of labels"),
        ({"searches": {"a": None}}, "sets nothing"),
        ({"searches": {"gp": {"population": 5}}}, "'gp' is a built-in method"),
        ({"searches": {"a": {"population": 5}}, "formulas": {"a": "IG"}}, "'a' names 2 methods"),
        ({"terminals": {"MaxIG": "mine.f"}}, "formulas have MaxIG already"),
        ({"terminals": {"R F": "mine.f"}}, "must be a letter"),
        ({"terminals": {"RF": "mine.py"}}, "not a function's import path"),
        ({"terminals": ["Relief"]}, "Setting terminals"),
        ({"statistics": {"compare": ["nb", "IG"]}}, "list pairs of different methods"),
        ({"statistics": {"compare": [["nb", "svn"]]}}, "no method is 'svn'. Did you mean 'svm'"),
        ({"collections": [ONE | {"test": "a.csv"}]}, "test is the training file"),
    ],
)
def test_a_bad_setting_is_named(config, message):
    with pytest.raises(InputError, match=message):
        Study.checked({"collections": [ONE]} | config)


def test_a_search_starts_from_the_settings_of_evolution():
    evolution = {"generations": 7, "terminals": ["Relief"], "exclude": ["Max*"]}
    searches = {"a": {"population": 5}, "b": {"only": ["IG", "RF"]}}
    study = Study.checked(
        {"collections": [ONE], "terminals": {"RF": "m.f"}}
        | {"evolution": evolution, "searches": searches}
    )
    assert study.all_searches["a"].changes_from(study.evolution) == {
        "population": 5,
        "classifier": "nb",
    }
    assert study.all_searches["b"].leaves == ["IG", "RF"] and "RF" not in study.evolution.leaves


def test_the_conda_environment_has_the_same_pins():
    listed = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())["dependencies"][-1]["pip"]
    assert len(listed) > 15 and set(listed) <= set(
        (ROOT / "envs/requirements.txt").read_text().splitlines()
    )


@pytest.mark.parametrize(("machine", "numba"), [("x86_64", "0.62"), ("arm64", "0.68")])
def test_an_intel_mac_gets_the_last_numba_with_wheels_for_it(machine, numba):
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    lines = (ROOT / "envs/requirements.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if line.startswith("numba")]
    (pin,) = (pin for pin in pins if pin.marker.evaluate(mac))
    assert str(pin.specifier).startswith(f"=={numba}.")


def test_the_library_never_imports_snakemake_and_layers_point_one_way():
    layers = [
        "files",
        "encoders",
        "corpus",
        "formula",
        "stats",
        "credibility",
        "bayes",
        "evolve",
        "classifier",
        "review",
        "estimators",
        "report",
    ]
    for place, layer in enumerate(layers):
        source = "".join(file.read_text() for file in (ROOT / "pipelinelib" / layer).glob("*.py"))
        imported = set(re.findall(r"(?:from|import) (?:pipelinelib\.)?(\w+)", source))
        assert not imported & {"snakemake", "workflow", "cli", *layers[place + 1 :]}, layer
