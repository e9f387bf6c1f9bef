"""Filling in the HTML pages, in which users' text stays text."""

from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from pipelinelib.formula.typeset import to_html
from pipelinelib.report.layout import parts
from pipelinelib.report.table import Formula, Score, plain

# A job is rerun for a file only if its code names it.
SHARED_PARTS = ("base.html", "parts.html", "page.css")


def rendered(template: str, **values: Any) -> str:
    sources = {
        name: Path(__file__).with_name(name).read_text(encoding="utf-8")
        for name in (template, *SHARED_PARTS)
    }
    environment = jinja2.Environment(
        loader=jinja2.DictLoader(sources),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "plain": plain,
        "parts": parts,
        "formula": lambda tree: Markup(to_html(tree)),
    }
    environment.tests["score"] = lambda cell: isinstance(cell, Score)
    environment.tests["formula"] = lambda cell: isinstance(cell, Formula)
    return environment.get_template(template).render(**values)
