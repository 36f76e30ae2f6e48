"""A model as one versioned file, without pickle. docs/saving.md describes the format."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from eigenpca._inputs.arguments import flag
from eigenpca._model.saving.checks import check_model
from eigenpca._model.saving.container import damaged, read_document, write_document
from eigenpca._model.saving.files import Location, reading, writing
from eigenpca._model.state import METHODS, Gaps, Labelled, Model

if TYPE_CHECKING:
    import pandas as pd

_NOT_NEEDED_TO_PREDICT = ("scores", "dist", "index", "row_weights", "gaps", "supplementary")


def save_model(model: Model, path: Location, scores: bool) -> None:
    """Write a model, or with `scores` false only the part that places new rows."""
    fields = model._asdict()
    if not flag(scores, "scores"):
        fields.update(dict.fromkeys(_NOT_NEEDED_TO_PREDICT))
    document = _as_document(Model(**fields))
    with writing(path) as file:
        write_document(file, document)


def load_model(path: Location) -> Model:
    """Read a model whose parts are known to fit together."""
    with reading(path) as file:
        document = read_document(file)
    try:
        model = _as_model(document)
        check_model(model)
    except (ImportError, MemoryError):  # These are no fault of the file.
        raise
    except Exception as error:  # pandas refuses bad labels with errors of many types.
        raise damaged(error if type(error) is ValueError else repr(error)) from error
    return model


def _as_document(model: Model) -> dict[str, Any]:
    supplementary = {
        kind: {name: [table.values, _encode(table.index)] for name, table in tables.items()}
        for kind, tables in (model.supplementary or {}).items()
    }
    return model._asdict() | {
        "method": METHODS[model.method],
        "index": _encode(model.index),
        "variables": _encode(model.variables),
        "gaps": model.gaps and model.gaps._asdict(),
        "supplementary": supplementary or None,
    }


def _as_model(document: dict[str, Any]) -> Model:
    gaps, supplementary = document["gaps"], document["supplementary"]
    if supplementary is not None:
        supplementary = {
            kind: {
                name: Labelled(values, _decode(index)) for name, (values, index) in tables.items()
            }
            for kind, tables in supplementary.items()
        }
    return Model(**document)._replace(
        method=METHODS.index(document["method"]),
        index=_decode(document["index"]),
        variables=_decode(document["variables"]),
        gaps=None if gaps is None else Gaps(**gaps),
        supplementary=supplementary,
    )


def _encode(index: pd.Index | None) -> dict[str, Any] | None:
    if index is None:
        return None
    from eigenpca._model.saving.indexes import encode_index

    return encode_index(index)


def _decode(node: dict[str, Any] | None) -> pd.Index | None:
    if node is None:
        return None
    from eigenpca._model.saving.indexes import decode_index

    return decode_index(node)
