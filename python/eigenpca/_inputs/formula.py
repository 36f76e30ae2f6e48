"""One-sided formulas, which choose columns: ``~ a + `b c` `` or ``~ . - a``."""

import re
from collections.abc import Iterator
from typing import Any

from eigenpca._inputs.arguments import shown
from eigenpca._inputs.table import Table, as_frame, frame_table

# As in R, a bare name starts with a letter, or with a dot that no digit follows.
_TERM = r"\s*([+-]?)\s*(?:`((?:[^`\\]|\\.)*)`|((?!\.?\d)[\w.]+))\s*"
_GRAMMAR = (
    "A formula is ~ and then column names joined by + or -, with . for all columns and "
    "backticks round unusual names, as in '~ . - id - `100 m`'."
)


def select(formula: str, data: Any) -> Table:
    """Read the columns of `data` that `formula` names, in its order."""
    terms = list(_terms(formula))
    frame = as_frame(data)
    if frame is None:
        raise TypeError(
            f"A formula needs data=, a table with column names; got {type(data).__name__}."
        )
    places: dict[str, list[int]] = {}
    for position, label in enumerate(frame.columns.tolist()):
        places.setdefault(str(label), []).append(position)
    chosen: dict[int, None] = {}
    for sign, name in terms:
        for position in range(frame.shape[1]) if name is None else _find(name, places, sign):
            if sign == "-":
                chosen.pop(position, None)
            else:
                chosen.setdefault(position)
    if not chosen:
        raise ValueError(f"The formula {shown(formula)} leaves 0 columns; at least 1 is needed.")
    return frame_table(frame, "data", list(chosen))


def _terms(formula: str) -> Iterator[tuple[str, str | None]]:
    """Yield each term's sign and name, with None for the dot."""
    response, tilde, text = formula.partition("~")
    if not tilde:
        raise ValueError(f"{shown(formula)} is neither a table nor a formula. {_GRAMMAR}")
    if response.strip():
        raise ValueError(
            f"PCA has no response, so the formula must be one-sided: "
            f"remove {shown(response.strip())} before the ~."
        )
    pattern, start = re.compile(_TERM, re.DOTALL), 0
    while start == 0 or start < len(text):
        term = pattern.match(text, start)
        if term is None or (start and not term[1]):
            rest = text[start:].strip()
            where = f"at {shown(rest)}" if rest else "because it names no column"
            raise ValueError(f"Cannot read the formula {shown(formula)} {where}. {_GRAMMAR}")
        sign, quoted, bare = term.groups()
        if bare is None:
            yield sign, re.sub(r"\\([`\\])", r"\1", quoted)
        else:
            yield sign, None if bare == "." else bare
        start = term.end()


def _find(name: str, places: dict[str, list[int]], sign: str) -> list[int]:
    if name not in places:
        from difflib import get_close_matches

        hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, places, 1))
        raise ValueError(f"The formula names {shown(name)}, which is not a column of data.{hint}")
    if len(places[name]) > 1 and sign != "-":
        raise ValueError(
            f"The formula names {shown(name)}, but {len(places[name])} columns of data have "
            "that name. Make the names unique."
        )
    return places[name]
