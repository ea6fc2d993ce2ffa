"""Telling a sandpile from other files, without reading all of a large one."""

import re

from solver.core.errors import InputError
from solver.core.protocol import Fit
from solver.core.reading.numbers import is_number
from solver.core.reading.source import Source
from solver.core.reading.tables import read_integers

_SAMPLE = 20_000
_SEPARATORS = re.compile(r"""np\.\w+|dtype=\w+|[\s,;|\[\]{}()"'“”‘’=]+""")
_PROSE = re.compile(r"^[^\[{\n]*?[^\W\d_]{3}[^\[{\n]*", re.MULTILINE)
_KIND = re.compile(r"""(?im)^[ \t"']*+kind["' \t]*+=""")  # as a TOML file names its own
_GRAPH_KIND = re.compile(r"""(?i)kind["”']?\s*+[:=]\s*+["“']\s*+sandpile.?g""")
_EDGES = re.compile(r'(?i)"edges"\s*+:\s*+\[')


def is_npy(source: Source) -> bool:
    return source.data.startswith(b"\x93NUMPY")


def is_json_object(source: Source) -> bool:
    """Whether the file is a JSON object, and not Mathematica's braces."""
    return bool(re.search(r'\{\s*+"[^\W\d]', source.text[:_SAMPLE]))


def is_graph(source: Source) -> bool:
    """Whether it says that it is one, even if misspelt after that, or lists edges."""
    if is_npy(source):
        return False
    if is_json_object(source):
        return bool(_GRAPH_KIND.search(source.text) or _EDGES.search(source.text))
    return bool(_GRAPH_KIND.search(source.text[:_SAMPLE]))  # so that its reader names the damage


def recognise(source: Source) -> Fit:
    if is_npy(source):
        return Fit.YES
    if is_graph(source):
        return Fit.YES if _GRAPH_KIND.search(source.text) else Fit.DAMAGED
    if is_json_object(source):
        keys = len(set(re.findall(r'"(shape|values)"\s*:', source.text.lower())))
        return (Fit.NO, Fit.DAMAGED, Fit.YES)[keys]
    sample = source.text[:_SAMPLE]
    if _KIND.search(sample):
        return Fit.NO
    words = [word for word in _SEPARATORS.split(_PROSE.sub("", sample)) if word]
    if 2 * sum(map(is_number, words)) <= len(words):
        return Fit.NO
    # Unbroken rows of zeros and ones, and lists of cells under `#Life`, are boards of some kind.
    if sample.startswith("#Life") or all(re.fullmatch("[01]{3,}", word) for word in words):
        return Fit.DAMAGED
    if len(source.text) <= _SAMPLE:
        try:
            read_integers(source)
        except InputError:
            return Fit.DAMAGED
    return Fit.YES
