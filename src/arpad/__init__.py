"""Chess ratings exactly as FIDE computes them, with the working shown.

`calculate`, `calculate_period` and `expect` take typed numbers. `rate` takes tournament reports.
`Book` keeps a list month after month. `top` ranks a list, `lookup` searches it, and `live` adds the
games since. Only an `Address` or `FideLists` is downloaded. `replay` and `compare` run Elo and
Glicko over large files or data frames, and `fit` and `fit_over_time` weigh all the games at once.
`performance`, `norms`, `need` and `forecast` answer what players ask during an event. `check`,
`standings`, `export` and `write_certificate` close one. `explain` puts a result into words.
"""

from functools import cache
from importlib import import_module


@cache
def _homes() -> dict[str, str]:
    """Each public name with its module, as `__init__.pyi` lists them."""
    import ast
    from pkgutil import get_data

    imports = ast.parse(get_data(__name__, "__init__.pyi")).body
    return {name.name: line.module for line in imports for name in line.names}


def __getattr__(name: str) -> object:
    """Load a name on first use, so that the calculator starts without the readers."""
    if name == "__all__":
        return __dir__()
    if name not in _homes():
        raise AttributeError(f"module 'arpad' has no attribute {name!r}")
    found = globals()[name] = getattr(import_module(_homes()[name]), name)
    return found


def __dir__() -> list[str]:
    return sorted(_homes())
