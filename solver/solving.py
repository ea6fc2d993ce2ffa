"""Solving a file of any kind: the one path that `solver solve` and `solver.solve` both take."""

import os
from base64 import b64encode
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from solver.core import registry
from solver.core.command_line import ENCODING, deliver, printed, refuse_same_file
from solver.core.errors import InputError, argument, error_location, quoted, suggestion, warn
from solver.core.output import refuse_other_format, writing
from solver.core.protocol import Answer, BuiltInPlugin, Option, Outcome, Request
from solver.core.reading.source import Source, own_inputs, read_source
from solver.core.registry import AnyPlugin
from solver.core.short_repr import clipped

FileName = str | os.PathLike[str]


@dataclass(frozen=True)
class Question:
    """A file, the plugin that answers it, and the options that were given, as text."""

    source: Source
    plugin: AnyPlugin
    given: Mapping[str, str]

    @classmethod
    def read(
        cls,
        file: FileName,
        chosen: AnyPlugin | None,
        given: Mapping[str, str],
        *,
        alone: bool = True,
    ) -> "Question":
        """Read a file. The options hint at its kind only if it is `alone`, and so all its own."""
        source = read_source(file, given.get(ENCODING.name))
        hints = given.keys() - {ENCODING.name} if alone else ()
        return cls(source, chosen or registry.installed().suited_to(source, hints), given)

    @property
    def options(self) -> dict[str, str]:
        """The given options that the plugin offers."""
        return _offered_by(self.plugin, self.given)

    @property
    def used_options(self) -> set[str]:
        """The names of the given options that mean something for this file."""
        used = {ENCODING.name, *self.options}
        if isinstance(self.plugin, BuiltInPlugin):
            used.difference_update(self.plugin.ignored_options(self.source))
        return used

    def refuse_other_output(self, output: Path | None) -> None:
        """Refuse a name that does not suit the answer. An outside plugin may write anything."""
        if isinstance(self.plugin, BuiltInPlugin):
            refuse_other_format(output, self.plugin.output_suffixes(self.source))

    def refuse_other_options(self) -> None:
        if others := sorted(self.given.keys() - self.options.keys() - {ENCODING.name}):
            name = argument(others[0].replace("-", "_"))
            raise self.source.error(
                f"{name} does not apply to a {self.plugin.name} puzzle; "
                f"if it is of another kind, give {argument('kind')}"
            )

    def answer(self, request: Request) -> Answer[Any]:
        return self.plugin.solve(self.plugin.parse(self.source, request), request)


class Solved:
    """What `solve` found. `str` gives all that the command would print."""

    def __init__(self, _plugin: AnyPlugin, _answer: Answer[Any], _as_json: bool) -> None:
        self._plugin, self._answer, self._as_json = _plugin, _answer, _as_json

    @property
    def kind(self) -> str:
        return self._plugin.name

    @property
    def outcome(self) -> Outcome:
        return self._answer.outcome

    @property
    def status(self) -> str:
        """`solved`, `impossible` or `limit`, as in the command's JSON."""
        return self.outcome.status

    @cached_property
    def result(self) -> dict[str, Any]:
        """The `result` of the command's JSON."""
        return dict(self._plugin.to_json(self._answer.value))

    def __str__(self) -> str:
        content = printed(self._plugin, self._answer, as_json=self._as_json)
        if isinstance(content, bytes):
            return f"{len(content):,} bytes that are not text; see `result`"
        return "".join(content).removesuffix("\n")

    def __repr__(self) -> str:
        return clipped(str(self))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """Return the pictures that the plugin's value offers to a notebook."""
        bundle = {}
        for name, media in ("png", "image/png"), ("svg", "image/svg+xml"), ("html", "text/html"):
            draw = getattr(self._answer.value, f"_repr_{name}_", None)
            if picture := draw and draw():
                bundle[media] = b64encode(picture).decode() if name == "png" else picture
        return bundle


@own_inputs()
def solve(
    path: FileName,
    *,
    kind: str | None = None,
    json: bool = False,
    output: FileName | None = None,
    picture: FileName | None = None,
    **options: object,
) -> Solved:
    """Solve a puzzle file of any kind. Each option of `solver solve` is a keyword here."""
    installed = registry.installed()
    for fault in installed.faults:
        warn(fault)
    question = Question.read(path, installed.named(kind) if kind else None, _as_typed(options))
    question.refuse_other_options()
    note_unused_options(question.given, question.used_options)
    text_file, picture_file = (Path(name) if name else None for name in (output, picture))
    refuse_same_file(text_file, picture_file)
    question.refuse_other_output(text_file)
    with writing(text_file, None) as put, error_location(question.source.name):
        answer = deliver(
            question.plugin,
            question.answer,
            put if output else None,
            as_json=json,
            picture=picture_file,
            options=question.options,
            note=lambda message: None,
        )
    return Solved(question.plugin, answer, json)


def note_unused_options(given: Mapping[str, str], used: Collection[str]) -> None:
    """Warn of each option that no file uses, and refuse it if its value is bad as well."""
    unused = {name: value for name, value in given.items() if name not in used}
    for plugin in registry.installed().plugins.values():
        if isinstance(plugin, BuiltInPlugin) and (own := _offered_by(plugin, unused)):
            plugin.check_options(own)
    for name in unused:
        warn(f"{argument(name.replace('-', '_'))} is ignored, since it applies to no file here")


def offered_options() -> dict[str, Option]:
    """Return every plugin's options for `solve`, by name."""
    plugins = registry.installed().plugins.values()
    return {ENCODING.name: ENCODING} | {o.name: o for plugin in plugins for o in plugin.options}


def _offered_by(plugin: AnyPlugin, given: Mapping[str, str]) -> dict[str, str]:
    return {option.name: given[option.name] for option in plugin.options if option.name in given}


def _is_taken_as_a_value(name: str, value: object) -> bool:
    return any(
        isinstance(plugin, BuiltInPlugin) and isinstance(value, plugin.value_options.get(name, ()))
        for plugin in registry.installed().plugins.values()
    )


def _as_typed(keywords: Mapping[str, object]) -> dict[str, str]:
    """Return keywords as a plugin gets them from a shell. A pair such as `(2, 3)` becomes `2,3`."""
    offered = {name.replace("-", "_"): option for name, option in offered_options().items()}
    typed: dict[str, Any] = {}
    for keyword, value in keywords.items():
        if keyword not in offered:
            known = ["kind", "json", "output", "picture", *offered]
            raise InputError(f"unknown option {quoted(keyword)}; {suggestion(keyword, known)}")
        option = offered[keyword]
        if value is None:
            continue
        if option.metavar is None:
            if value not in (True, False):
                raise InputError(f"{argument(keyword)} is True or False, not {quoted(value)}")
            if value:
                typed[option.name] = ""
        elif _is_taken_as_a_value(option.name, value):
            typed[option.name] = value
        elif isinstance(value, bool):
            raise InputError(f"{argument(keyword)} needs a value: {option.metavar}")
        else:
            parts = value if isinstance(value, tuple | list) else [value]
            typed[option.name] = ",".join(map(str, parts))
    return typed
