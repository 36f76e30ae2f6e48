"""Reading a saved result."""

from eigenpca._model.result import Result
from eigenpca._model.saving import load_model
from eigenpca._model.saving.files import Location


def load(path: Location) -> Result:
    """Read a result that `Result.save` wrote. No code in the file is ever run.

    Parameters
    ----------
    path : path or binary file
        A file object is read from where it stands, and left just after the result.

    Returns
    -------
    Result
        The saved result, bit for bit.

    Raises
    ------
    ValueError
        If the file is cut off, corrupt, of another kind, or of a newer format.
    """
    return Result(load_model(path))
