"""Write docs/commands.md from the commands' own help: python tests/support/command_reference.py"""

import inspect
import re
import textwrap
from collections import defaultdict
from pathlib import Path

import typer

from subdag_neo.cli.app import app

HEAD = """# Commands

This page is generated from `subdag-neo COMMAND --help`, which also has examples. Results go to standard
output, and notes to standard error. The exit status is 0, 1 for a failure, or 2 for wrong usage. Every
command takes `--store`.
"""


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def bullet(parameter, annotation):
    if parameter.param_type_name == "argument":
        return f"- `{parameter.name.upper()}`: {parameter.help}"
    choices = re.search(r"Literal\['(.*?)'\]", str(annotation))
    value = choices[1].replace("', '", "|") if choices else parameter.metavar or "N"
    flags = ", ".join(parameter.opts) + ("" if parameter.is_flag else f" {value}")
    default = "" if parameter.default is None or parameter.is_flag else f" Default: `{parameter.default}`."
    return f"- `{flags}`: {parameter.help}{' Repeatable.' if parameter.multiple else ''}{default}"


def section(name, command, described):
    """An option or a group that is already `described` under another command is only named."""
    groups, declared = defaultdict(dict), inspect.signature(command.callback).parameters
    for parameter in command.params:
        line = bullet(parameter, declared[parameter.name].annotation)
        groups[parameter.rich_help_panel][line] = f"`{parameter.opts[0]}`"
    lists, borrowed = [], defaultdict(list)
    for group, flags in sorted(groups.items(), key=lambda item: item[0] is not None):
        if group and (owner := described.setdefault(tuple(flags), name)) != name:
            borrowed[owner].append(f"**{group}**")
            continue
        lines = []
        for line, flag in flags.items():
            if not flag.startswith("`-") or (owner := described.setdefault(line, name)) == name:
                lines.append(line)
            elif flag != "`--store`":
                borrowed[owner].append(flag)
        if lines:
            lists += [f"**{group}**"] * bool(group) + ["\n".join(lines)]
    summary = " ".join(inspect.cleandoc(command.help).partition("\n\n")[0].split())
    for owner, names in borrowed.items():
        summary += f" It shares {', '.join(names)} with `{owner}`."
    return "\n\n".join([f"## {name}", textwrap.fill(summary, 120, break_on_hyphens=False), *lists]) + "\n"


def reference():
    described = {}
    found = commands(typer.main.get_command(app))
    return "\n".join([HEAD, *(section(name, command, described) for name, command in found)])


if __name__ == "__main__":
    (Path(__file__).resolve().parents[2] / "docs" / "commands.md").write_text(reference(), encoding="utf-8")
