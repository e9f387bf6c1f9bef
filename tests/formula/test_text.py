import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelinelib.credibility.names import PAPER_TERMINALS, read_formula
from pipelinelib.errors import InputError
from pipelinelib.formula.operators import PAPER_OPERATORS
from pipelinelib.formula.text import to_text
from pipelinelib.formula.tree import depth, subtree_end
from pipelinelib.formula.typeset import to_html, to_latex

leaves = st.sampled_from([*PAPER_TERMINALS, "0", "1", "0.5", "2.", ".25", "1e-3", "37"])
formulas = st.recursive(
    leaves,
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{}{}{}", "({} {} {})", "log({}{}{})", "max({0}, {2})", "sqrt ({0}){1}{2}"]
        ),
        inner,
        st.sampled_from(PAPER_OPERATORS),
        inner,
    ),
    max_leaves=10,
)


def pythons_tree(node):
    if isinstance(node, ast.BinOp):
        sign = {ast.Add: "+", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}[type(node.op)]
        return (sign, *pythons_tree(node.left), *pythons_tree(node.right))
    if isinstance(node, ast.Call):
        return sum(map(pythons_tree, node.args), (node.func.id,))
    return (node.id,) if isinstance(node, ast.Name) else (float(node.value),)


@given(formulas)
def test_groups_as_python_does_and_prints_back(text):
    tree = read_formula(text)
    assert tree == pythons_tree(ast.parse(text, mode="eval").body)
    assert read_formula(to_text(tree)) == tree


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("IG - AM", "no minus"),
        ("-1", "non-negative"),
        ("ig", "Did you mean 'IG'"),
        ("IG +", "it ends where"),
        ("", "it ends where"),
        ("print(1)", "'print' is not a terminal"),
        ("True", "'True' is not a terminal"),
        ("nan", "'nan' is not a terminal"),
        ("1j", "real number where '1j'"),
        ("IG ^ 2", r"expected \+, \*, / or \*\* where '\^'"),
        ("IG // 2", "where '/'"),
        ("(IG", "never closed"),
        ("IG)", "closes no bracket"),
        ("log(IG", "never closed"),
        ("log IG", "must follow"),
        ("log", "must follow"),
        ("Log(IG)", "Did you mean 'log'"),
        ("min(IG)", "min takes 2 values, not 1"),
        ("sqrt(IG, AM)", "sqrt takes 1 value, not 2"),
        ("IG * 0,5", "a comma stands outside"),
        ("min((IG, AM), P)", "a comma stands outside"),
        ("(" * 10_000 + "IG" + ")" * 10_000, "must stay under 10,000"),
        ("+".join(["1"] * 10_001), "must stay under 10,000"),
        (None, "must be text"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusal_says_what_is_wrong(text, cause):
    with pytest.raises(InputError, match=cause):
        read_formula(text)


def test_nothing_recurses_within_the_limit():
    tree = read_formula("**".join(["1"] * 3000))
    assert depth(tree) == 3000
    assert to_text(tree).count("**") == 2999


def test_a_subtree_is_a_slice():
    tree = read_formula("(IG * NotP) / sumTF")
    assert tree[1 : subtree_end(tree, 1)] == read_formula("IG * NotP")
    assert (depth(tree), depth(("IG",))) == (3, 1)
    tree = read_formula("min(log(sqrt(IG)), AM)")
    assert tree[1 : subtree_end(tree, 1)] == read_formula("log(sqrt(IG))") and depth(tree) == 4


@given(formulas)
def test_the_page_shows_a_formula_that_reads_back_as_the_same_tree(text):
    tree = read_formula(text)
    shown = to_html(tree)
    marks = {"×": "*", "↑": "**", "<sup>": "**(", "</sup>": ")", "√": "sqrt", "ln(1 + ": "log("}
    for mark, typed in marks.items():
        shown = shown.replace(mark, typed)
    assert read_formula(shown) == tree


def test_typesetting_keeps_the_grouping():
    assert to_latex(read_formula("(P ** 2) ** 3")) != to_latex(read_formula("P ** 2 ** 3"))
    assert to_latex(read_formula("P / 2")) == r"\frac{\mathrm{P}}{\mathrm{2}}"
    assert to_latex(read_formula("sqrt(log(P))")) == r"\sqrt{\ln\left(1 + \mathrm{P}\right)}"
