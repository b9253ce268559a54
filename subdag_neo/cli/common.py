"""Options that several commands share."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import Field, fields, is_dataclass, make_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args, get_origin

import typer

from subdag_neo.options import Fits, Options, Selects
from subdag_neo.render import Format

if TYPE_CHECKING:
    from subdag_neo.store import Store

StoreOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        help="The local database, or :demo. Else NEO4J_URI, SUBDAG_NEO_STORE or the default one.",
    ),
]
LiveOption = Annotated[
    str | None,
    typer.Option(metavar="WIKI", help="A live wiki: a language, or the address of an api.php."),
]
FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format",
        "-f",
        metavar=" | ".join(get_args(Format)),  # which wraps between the names
        help="By default a tree, or what the suffix of -o says.",
    ),
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="Write to this file.")
]
ExplainOption = Annotated[
    bool,
    typer.Option("--explain", help="Show each article's path, its probability and the next best heading."),
]
WorkersOption = Annotated[int | None, typer.Option(min=1, help="Processes; by default one for each core.")]
SchedulerOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
ItemsOption = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="Items to show under a heading. With 0, CSV has a row a heading."),
]
NoSaveOption = Annotated[bool, typer.Option("--no-save", help="Write nothing to the database.")]


def chosen_store(folder: Path | None, live: str | None = None) -> "Store":
    from subdag_neo.store import Store

    if live is None:
        return Store(folder)
    if folder is not None:
        raise typer.BadParameter("A live wiki has a store of its own, so --live takes no --store.")
    from subdag_neo.live import live_store

    return live_store(live)


@contextmanager
def store_for_page(
    folder: Path | None,
    live: str | None,
    keyword: str | None,
    titles: Iterable[str] = (),
    options: Options = Options(),
    *,
    category: str | None = None,
    refresh: bool = False,
) -> Iterator["Store"]:
    """The chosen store. A live wiki's is made ready for this page, and no other may change it meanwhile."""
    with chosen_store(folder, live) as store:
        if live is None:
            yield store
            return
        from subdag_neo.live import ready_store

        with ready_store(live, keyword, titles, options, category=category, refresh=refresh) as ready:
            yield ready


def some_settings(settings: Any, names: Iterable[str]) -> Any:
    """A dataclass with only some fields of another, for a command that has no use for the rest."""
    known = {setting.name: setting for setting in fields(settings)}
    return make_dataclass(settings.__name__, [(name, known[name].type, copy(known[name])) for name in names])


def expand_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the fields of each settings dataclass among a command's parameters as options.

    Fields of the same name share one option.
    """
    signature = inspect.signature(command, eval_str=True)
    classes: dict[str, Any] = {
        n: p.annotation for n, p in signature.parameters.items() if is_dataclass(p.annotation)
    }
    own = {name: parameter for name, parameter in signature.parameters.items() if name not in classes}
    parameters = dict(own)
    for settings in classes.values():
        for setting in fields(settings):
            parameters.setdefault(setting.name, _parameter(setting))

    @wraps(command)
    def expanded(**values: Any) -> None:
        arguments = {name: values[name] for name in own}
        for name, settings in classes.items():
            given = ((setting.name, values[setting.name]) for setting in fields(settings))
            arguments[name] = settings(**{key: value for key, value in given if value is not None})
        command(**arguments)

    vars(expanded)["__signature__"] = signature.replace(parameters=list(parameters.values()))
    expanded.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return expanded


def _parameter(setting: Field[Any]) -> inspect.Parameter:
    extra = dict(setting.metadata)
    flag = f"-{setting.name}" if len(setting.name) == 1 else "--" + setting.name.replace("_", "-")
    option = typer.Option(flag, rich_help_panel=extra.pop("group"), **extra)
    repeated = get_origin(setting.type) is tuple
    kind = list[str] | None if repeated else setting.type
    if {Fits, Selects} & set(get_args(kind)):  # only Python can pass a method of one's own
        kind = get_args(kind)[0]
    return inspect.Parameter(
        setting.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=None if repeated else setting.default,
        annotation=Annotated[kind, option],
    )
