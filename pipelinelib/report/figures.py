"""The figures, sized for one column of a page or the width of a phone."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from pipelinelib.formula.operators import OPERATORS
from pipelinelib.formula.text import fold_tree
from pipelinelib.formula.tree import Tree

INK, PALE = "#1f5f8b", "#9dbbd1"
WIDTH = 4.0
MOST_LABELS = 30
LINE_STYLES = ("-", "--", "-.", ":")  # for print without colour
matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # a class may be named $x$
        "svg.fonttype": "none",
        "pdf.fonttype": 42,
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
)


def canvas(height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    return figure, figure.subplots()


def short(labels: Sequence[str], length: int = 24) -> list[str]:
    printable = ["".join(c if c.isprintable() else " " for c in label) for label in labels]
    return [label if len(label) <= length else label[: length - 1] + "…" for label in printable]


def bars(values: Mapping[str, float], unit: str) -> Figure:
    """Largest first. Too many to name are shown by rank."""
    names = sorted(values, key=lambda name: -values[name])
    heights = [values[name] for name in names]
    if len(names) > MOST_LABELS + 2:
        figure, axes = canvas(2.8)
        axes.bar(range(1, len(names) + 1), heights, 1, color=INK)
        axes.set(xlabel="rank", ylabel=unit)
    else:
        figure, axes = canvas(0.7 + 0.18 * len(names))
        axes.barh(range(len(names)), heights, color=INK, tick_label=short(names))
        axes.set(xlabel=unit, ylim=(len(names) - 0.4, -0.6))
    return figure


def intervals(
    names: Sequence[str], leads: Sequence[float], margins: Sequence[float], wider: Sequence[float]
) -> Figure:
    """Each lead with two intervals around it."""
    figure, axes = canvas(0.7 + 0.45 * len(names))
    rows = range(len(names))
    axes.axvline(0, color="#555555", linewidth=0.8)
    axes.errorbar(leads, rows, xerr=wider, fmt="none", ecolor=PALE, elinewidth=1.5)
    axes.errorbar(leads, rows, xerr=margins, fmt="o", color=INK, elinewidth=3, markersize=6)
    labels = ["\n".join(short(name.rsplit(", ", 1))) for name in names]
    axes.set_yticks(rows, labels)
    axes.set(xlabel="lead in points", ylim=(len(names) - 0.5, -0.5))
    return figure


def fitness_curves(function: Mapping[str, Any], title: str) -> Figure:
    figure, axes = canvas(2.8)
    best, mean = (
        100 * np.array([run[f"{kind}_by_generation"] for run in function["runs"]])
        for kind in ("best", "mean")
    )
    generations = np.arange(1, best.shape[1] + 1)
    axes.plot(generations, best.T, color=PALE, linewidth=0.7)
    axes.plot(
        generations, best.mean(axis=0), ".-", color=INK, markersize=3, label="best, mean of runs"
    )
    axes.plot(
        generations, mean.mean(axis=0), "--", color="#555555", label="population, mean of runs"
    )
    axes.set(xlabel="generation", ylabel=f"fitness: {title} (%)")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False, loc="lower right")
    return figure


def curve_panels(panels: Mapping[str, Mapping[str, NDArray]], unit: str) -> Figure:
    """One above the other. Each has named curves over the generations, under one legend."""
    names = list(dict.fromkeys(name for curves in panels.values() for name in curves))
    legend_height = 0.2 * -(-len(names) // 2)
    figure = Figure((WIDTH, 0.4 + 1.8 * len(panels) + legend_height), layout="constrained")
    lines = {}
    for axes, (title, curves) in zip(
        figure.subplots(len(panels), squeeze=False, sharex=True)[:, 0], panels.items(), strict=True
    ):
        for name, values in curves.items():
            number = names.index(name)
            style = {
                "color": f"C{number % 10}",
                "linestyle": LINE_STYLES[number % len(LINE_STYLES)],
            }
            marker = "o" if len(values) == 1 else ""
            (lines[name],) = axes.plot(range(1, len(values) + 1), values, marker=marker, **style)
        axes.set(title=short([title], 50)[0], ylabel=unit)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="generation")
    figure.legend(
        lines.values(), short(list(lines), 30), loc="outside lower center", ncols=2, frameon=False
    )
    return figure


def formula_tree(tree: Tree) -> Figure:
    """The root is on the left, and an operator's first operand is the upper one."""
    leaves = sum(token not in OPERATORS for token in tree)
    figure, axes = canvas(0.5 + 0.2 * leaves)
    rows = iter(range(leaves))

    def leaf(text: str) -> tuple[float, float]:
        row = next(rows)
        axes.text(0.1, row, text, va="center")
        return 0, row

    def branch(name: str, operands: list[tuple[float, float]]) -> tuple[float, float]:
        upper_x, upper_y = operands[0]
        lower_x, lower_y = operands[-1]
        x = min(upper_x, lower_x) - 1
        y = (upper_y + lower_y) / 2
        axes.plot([upper_x, x, x, lower_x], [upper_y, upper_y, lower_y, lower_y], color=PALE)
        ring = {"boxstyle": "circle,pad=0.1", "facecolor": "white", "edgecolor": INK}
        axes.text(x, y, OPERATORS[name].sign, ha="center", va="center", bbox=ring, size=8)
        return x, y

    root, _ = fold_tree(tree, leaf, branch)
    axes.set(xlim=(root - 0.4, max(-root, 2) / 2.5), ylim=(-0.6, leaves - 0.4))
    axes.set_axis_off()
    return figure


def name_axes(axes: Axes, rows: Sequence[str], columns: Sequence[str], size: float) -> None:
    axes.set_yticks(range(len(rows)), short(rows), size=size)
    axes.set_xticks(
        range(len(columns)),
        short(columns),
        rotation=55,
        ha="right",
        rotation_mode="anchor",
        size=size,
    )


def heat_map(gains: NDArray, marks: Sequence[Sequence[str]], names: Sequence[str]) -> Figure:
    """`gains` is (evolved on, applied to), in points."""
    figure, axes = canvas(2 + 0.4 * len(names), max(WIDTH, 1.8 + 0.5 * len(names)))
    reach = max(np.abs(gains).max(), 1)
    axes.imshow(gains, cmap="RdBu", vmin=-reach, vmax=reach, interpolation="none", aspect="auto")
    for (row, column), gain in np.ndenumerate(gains):
        colour = "white" if abs(gain) > 0.6 * reach else "black"
        axes.text(
            column,
            row,
            f"{gain:+.1f}\n{marks[row][column]}",
            ha="center",
            va="center",
            color=colour,
            size=8,
        )
    name_axes(axes, names, names, 9)
    axes.set(xlabel="applied to", ylabel="evolved on")
    return figure


def confusion_matrix(cells: pd.DataFrame) -> Figure:
    """Each row is shaded by its shares, so that small classes show too."""
    classes = pd.Index(sorted({*cells["label"], *cells["predicted"]}))
    matrix = np.zeros((len(classes), len(classes)))
    matrix[classes.get_indexer(cells["label"]), classes.get_indexer(cells["predicted"])] = cells[
        "documents"
    ]
    shares = 100 * matrix / matrix.sum(axis=1, keepdims=True).clip(min=1)
    figure, axes = canvas(WIDTH + 0.5 * (len(classes) > 20))
    image = axes.imshow(
        shares, cmap="Blues", norm=PowerNorm(0.5, 0, 100), interpolation="none", aspect="auto"
    )
    if len(classes) <= 10:
        name_axes(axes, list(classes), list(classes), 9)
    elif len(classes) <= MOST_LABELS:  # so many names would overlap below
        numbered = [f"{name} {number}" for number, name in enumerate(short(list(classes)), 1)]
        axes.set_yticks(range(len(classes)), numbered, size=7.5)
        axes.set_xticks(
            range(0, len(classes), 3), map(str, range(1, len(classes) + 1, 3)), size=7.5
        )
    if len(classes) <= 10:
        for (row, column), count in np.ndenumerate(matrix):
            colour = "white" if shares[row, column] > 35 else "black"
            axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=colour, size=7.5)
    else:
        figure.colorbar(
            image,
            label="share of the true class (%)",
            ticks=[0, 10, 50, 100],
            aspect=30,
            location="top",
        )
    axes.set(xlabel="predicted", ylabel="true class")
    return figure


def curve(
    x: Sequence[float], y: Sequence[float], titles: tuple[str, str], diagonal: bool
) -> Figure:
    """Of shares, in percent."""
    figure, axes = canvas(2.8)
    if diagonal:
        axes.plot([0, 100], [0, 100], "--", color="#555555", linewidth=0.8)
    axes.plot(100 * np.array(x), 100 * np.array(y), ".-", color=INK, clip_on=False)
    axes.set(xlabel=titles[0], ylabel=titles[1], xlim=(0, 100))
    axes.set_ylim(max(axes.get_ylim()[0], 0), 100)
    return figure


def save(figure: Figure, stem: Path) -> Markup:
    """Write PDF and SVG without dates or random ids, and return the SVG element."""
    with any_glyphs():
        figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
    figure.set_layout_engine("none")
    drawing = as_svg(figure, stem.name)
    Path(f"{stem}.svg").write_text(drawing, encoding="utf-8")
    return svg_element(drawing)


def inline(figure: Figure, name: str) -> Markup:
    """Only for a page. `name` keeps its ids apart from those of the page's other figures."""
    return svg_element(as_svg(figure, name))


def as_svg(figure: Figure, name: str) -> str:
    drawing = io.StringIO()
    undated = dict.fromkeys(["Date", "Creator", "Format", "Type"])
    with any_glyphs(), matplotlib.rc_context({"svg.hashsalt": name}):
        figure.savefig(drawing, format="svg", metadata=undated)
    return drawing.getvalue()


def svg_element(drawing: str) -> Markup:
    return Markup(drawing[drawing.index("<svg") :])


@contextmanager
def any_glyphs() -> Iterator[None]:
    """In an SVG, the browser supplies those that the font lacks."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield
