"""Cells of text as HTML. Everything is escaped, so labels stay plain text."""

from collections.abc import Sequence
from html import escape

# These classes keep Jupyter's MathJax from reading "$" in a label as mathematics.
_OPENING = '<div class="eigenpca tex2jax_ignore mathjax_ignore" style="overflow-x: auto">'


def document(parts: Sequence[str]) -> str:
    """Wrap the parts of one report."""
    return "\n".join([_OPENING, *filter(None, parts), "</div>"])


def paragraph(text: str) -> str:
    """Mark up a line of text; a blank line needs none."""
    return f"<p>{escape(text.strip())}</p>" if text.strip() else ""


def table(
    cells: Sequence[list[str]], rows: list[str] | None, columns: list[str], *, left: bool = False
) -> str:
    """Mark up columns of cells under their labels."""
    align = f'style="text-align: {"left" if left else "right"}"'
    head = [_element(f"th {align}", name) for name in columns]
    body = [[_element(f"td {align}", cell) for cell in column] for column in cells]
    if rows is not None:
        head.insert(0, "<th></th>")
        body.insert(0, [_element('th style="text-align: left"', name) for name in rows])
    lines = "\n".join(f"<tr>{''.join(line)}</tr>" for line in zip(*body, strict=True))
    return f"<table>\n<thead><tr>{''.join(head)}</tr></thead>\n<tbody>\n{lines}\n</tbody>\n</table>"


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text.strip())}</{tag.partition(' ')[0]}>"
