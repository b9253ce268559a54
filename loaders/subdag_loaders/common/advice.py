"""Naming a setting or a job in a message, as the reader meets it: in Python, a command or a form."""

import os
import shlex
from collections.abc import Mapping
from contextvars import ContextVar

on_command_line = False  # set by the command line for its process
form_labels: ContextVar[Mapping[str, str]] = ContextVar("form_labels")  # set by the editor for a request


def setting(name: str, value: object = None) -> str:
    """A setting by its Python name. The command line has `--max-articles`, `--match wide` and `--replace`.

    >>> setting("max_articles"), setting("match", "wide"), setting("replace", True)
    ('max_articles', "match='wide'", 'replace=True')
    """
    if label := form_labels.get({}).get(name):
        return f'"{label}"' if value is None else f'"{label}": {value}'
    if not on_command_line:
        return name if value is None else f"{name}={value!r}"
    flag = f"-{name}" if len(name) == 1 else "--" + name.replace("_", "-")
    return flag if value is None or value is True else f"{flag} {quoted(str(value))}"


def quoted(text: str, system: str = os.name) -> str:
    """One argument for the user's shell. Windows' cmd.exe takes no single quotes.

    >>> print(quoted("my store", "posix"), quoted("my store", "nt"), quoted("R&D", "nt"), quoted("a", "nt"))
    'my store' "my store" "R&D" a
    """
    if system != "nt" or shlex.quote(text) == text:
        return shlex.quote(text)
    return '"' + text.replace('"', '""') + '"'


def either(python: str, command_line: str) -> str:
    """For advice that differs by more than the spelling of a setting.

    >>> either("train()", "subdag-neo train")
    'train()'
    """
    return command_line if on_command_line else python
