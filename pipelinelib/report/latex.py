"""Tables as LaTeX files that compile alone and can also be `\\input`."""

import unicodedata
from collections.abc import Sequence

from pipelinelib.formula.typeset import to_latex
from pipelinelib.report.table import Cell, Formula, Score, Table, plain

ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*-,"}  # against optional arguments and ligatures
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
        "▲": r"$\blacktriangle$",
        "▼": r"$\blacktriangledown$",
        "●": r"$\bullet$",
        "†": r"\dag{}",
    }
)
# \@nodocument is \relax once a document has begun.
OPENING = r"""% Compiles as it is. To \input it, load amssymb, array, booktabs and longtable.
\expandafter\ifx\csname @nodocument\endcsname\relax
\let\credenceend\relax
\else
\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amssymb,array,booktabs,longtable,iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}<characters>\fi
\def\credenceend{\end{document}}
\begin{document}
\fi
"""
LINE_CHARACTERS = 100  # of small type across the page
WIDEST_COLUMN = 32


def escape(text: str) -> str:
    printable = "".join(" " if unicodedata.category(c) in ("Cc", "Zl", "Zp") else c for c in text)
    return printable.translate(ESCAPES)


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Formula):
        return rf"$\displaystyle {to_latex(cell.tree)}$\vspace{{1ex}}"
    if isinstance(cell, float | Score):
        return escape(plain(cell)).replace("{-}", "$-$")
    return escape(plain(cell))


def column_width(table: Table, column: int) -> int:
    if table.holds(column, Formula):
        return 2 * WIDEST_COLUMN - 12
    longest = max(len(plain(row[column])) for row in [table.header, *table.rows])
    return min(longest, WIDEST_COLUMN)


def page_wide_parts(table: Table, widths: list[int]) -> list[list[int]]:
    """Columns in groups that fit a page, each starting with the key columns."""
    keys = list(range(table.keys))
    parts = [keys.copy()]
    for column in range(table.keys, len(widths)):
        if parts[-1] != keys and sum(widths[c] + 2 for c in [*parts[-1], column]) > LINE_CHARACTERS:
            parts.append(keys.copy())
        parts[-1].append(column)
    return parts


def longtable(table: Table, columns: list[int], widths: list[int]) -> str:
    def line(row: Sequence[Cell]) -> str:
        return " & ".join(cell_text(row[column]) for column in columns) + r" \\"

    def alignment(column: int) -> str:
        if table.is_numeric(column):
            return "l" if table.holds(column, Score) else "r"
        share = widths[column] / LINE_CHARACTERS
        wrapped = rf">{{\raggedright\arraybackslash}}p{{{share:.2f}\linewidth}}"
        return wrapped if widths[column] >= WIDEST_COLUMN else "l"

    lines = [
        rf"\begin{{longtable}}{{{''.join(map(alignment, columns))}}}",
        rf"\toprule {line(table.header)} \midrule\endhead",
        *map(line, table.rows),
        r"\bottomrule\end{longtable}",
    ]
    return "\n".join(lines)


def latex(table: Table) -> str:
    widths = [column_width(table, column) for column in range(len(table.header))]
    paragraphs = [
        rf"\noindent\textbf{{{escape(table.caption)}}}",
        *(longtable(table, columns, widths) for columns in page_wide_parts(table, widths)),
        *(rf"\noindent {escape(note)}" for note in table.notes),
    ]
    body = "\\begingroup\\small\\setlength{\\tabcolsep}{4pt}\n" + "\n\n".join(paragraphs)
    # pdfTeX stops at a script that it has no font for, so it is given the code point instead.
    foreign = "".join(
        rf"\ifcsname u8:\detokenize{{{c}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(c):04X}}}{{[U+{ord(c):04X}]}}\fi"
        for c in sorted(set(body))
        if not c.isascii()
    )
    return f"{OPENING.replace('<characters>', foreign)}{body}\\par\\endgroup\n\\credenceend\n"
