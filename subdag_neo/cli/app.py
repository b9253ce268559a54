"""The table of commands."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from subdag_neo.cli import batch, check, evaluate, infer, load, rank, results, serve, server, topics


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """typer's help shows a flag as `--explain <bool>`, as if it took a value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


app = typer.Typer(cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"subdag-neo {version('subdag-neo')}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the small sub-DAG of categories that best organises a set of articles.

    Start with: subdag-neo demo
    """


for command in (
    load.demo,
    load.load,
    serve.serve,
    infer.infer,
    check.check,
    batch.batch,
    evaluate.evaluate,
    rank.rank,
    topics.train,
    topics.classify,
    server.browse,
    server.status,
    server.stop,
    load.views,
    load.unload,
):
    app.command(cls=_Command)(command)

saved = typer.Typer(cls=_Group, no_args_is_help=True, help="List, show and delete saved results.")
saved.command("list", cls=_Command)(results.list_results)
saved.command(cls=_Command)(results.show)
saved.command(cls=_Command)(results.delete)
app.add_typer(saved, name="results")
