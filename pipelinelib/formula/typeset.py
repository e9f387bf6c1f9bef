"""Formulas as mathematics, with every grouping kept."""

from pipelinelib.formula.text import fold_tree
from pipelinelib.formula.tree import Tree

# A bigger formula is set as running text, which can break across lines.
LARGEST_STACKED = 15

Piece = tuple[str, bool]  # markup, and whether it needs brackets as an operand


def to_latex(tree: Tree) -> str:
    """For math mode."""
    stacked = len(tree) <= LARGEST_STACKED
    signs = {"+": "+", "*": r"\times", "/": r"\mathbin{/}", "**": r"\mathbin{\uparrow}"}

    def operand(piece: Piece) -> str:
        text, compound = piece
        return text if not compound else rf"\left({text}\right)" if stacked else f"({text})"

    def branch(operator: str, left: Piece, right: Piece) -> Piece:
        if stacked and operator == "/":
            return rf"\frac{{{left[0]}}}{{{right[0]}}}", True
        if stacked and operator == "**":
            return f"{{{operand(left)}}}^{{{right[0]}}}", True
        return f"{operand(left)} {signs[operator]} {operand(right)}", True

    return fold_tree(tree, lambda leaf: (rf"\mathrm{{{leaf}}}", False), branch)[0]


def to_mathml(tree: Tree) -> str:
    def leaf(text: str) -> Piece:
        return (f"<mn>{text}</mn>" if text[0].isdigit() else f"<mtext>{text}</mtext>"), False

    def operand(piece: Piece, fraction_too: bool = False) -> str:
        text, compound = piece
        is_plain = not compound or (text.startswith(("<mfrac", "<msup")) and not fraction_too)
        return text if is_plain else f"<mrow><mo>(</mo>{text}<mo>)</mo></mrow>"

    def branch(operator: str, left: Piece, right: Piece) -> Piece:
        if operator == "/":
            return f"<mfrac>{left[0]}{right[0]}</mfrac>", True
        if operator == "**":
            return f"<msup>{operand(left, fraction_too=True)}{right[0]}</msup>", True
        sign = "+" if operator == "+" else "×"
        return f"<mrow>{operand(left)}<mo>{sign}</mo>{operand(right)}</mrow>", True

    return f'<math displaystyle="true">{fold_tree(tree, leaf, branch)[0]}</math>'
