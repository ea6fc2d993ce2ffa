"""Files as people save them, turned into plain text with plain line ends."""

import codecs
import locale
import math
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from solver.core.errors import InputError, argument, quoted, warn
from solver.core.limits import MAX_FILE_BYTES

_CODE_PAGE = locale.getencoding() if os.name == "nt" else "cp1250"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", _CODE_PAGE]
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_LINE_END = re.compile("\r?\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_ODD_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_FENCE = re.compile(r"^ *```\w* *$", re.MULTILINE)
_BINARY_FORMATS = {  # by their first bytes
    b"\x93NUMPY": "a NumPy array",
    b"PK\x03\x04": "a workbook or an archive; save the sheet as CSV, or unpack it",
    b"\x1f\x8b": "a gzip archive; unpack it",
}
_PIECE = 2**20

_files_read: set[str] = set()


@dataclass(frozen=True)
class Source:
    """The content of one input, and the name to blame for its faults."""

    name: str
    data: bytes
    saved_as: str | None = None
    """The encoding, where the user named it."""

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @cached_property
    def encoding(self) -> str:
        return self.saved_as or self._detected or "utf-8"

    @cached_property
    def text(self) -> str:
        """The decoded content: every line ends in `\\n`, and every odd space is a plain one."""
        for signature, what in _BINARY_FORMATS.items():
            if self.data.startswith(signature):
                raise self.error(f"this is not a text file but {what}")
        try:
            text = self.data.decode(self.encoding)
        except (UnicodeError, LookupError):
            raise self._unreadable() from None
        if "\0" in text:
            raise self._unreadable()
        if not text.isascii():
            text = _INVISIBLE.sub("", _ODD_SPACE.sub(" ", text))
            text = unicodedata.normalize("NFC", text)  # macOS may store an accent apart
        if not text.isascii() or any(end in text for end in "\r\x0b\x0c"):
            text = _LINE_END.sub("\n", text)
        if "```" in text:  # pasted from Markdown
            text = _FENCE.sub("", text)
        return text.rstrip("\x1a")

    @cached_property
    def lines(self) -> list[str]:
        """The lines without their ends. Line n of the file is `lines[n - 1]`."""
        return self.text.removesuffix("\n").split("\n")

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, file=self.name, line=line)

    @cached_property
    def _detected(self) -> str | None:
        from charset_normalizer import from_bytes

        # UTF-16 without its mark is full of zero bytes; offered for other text, it wins on short
        # names. Only its byte order needs a real sample, which is judged as prose: a board is none.
        is_wide = 4 * self.data.count(0, 0, 4096) > min(len(self.data), 4096)
        offered, sample = (_WIDE_ENCODINGS, 512) if is_wide else (_ENCODINGS, 1)
        best = from_bytes(
            self.data, steps=1, chunk_size=sample, threshold=math.inf, cp_isolation=offered
        ).best()
        if best is None:
            return None
        is_signed = best.bom and best.encoding == "utf_8"
        return "utf-8-sig" if is_signed else codecs.lookup(best.encoding).name

    def _unreadable(self) -> InputError:
        if self.saved_as:
            named = argument("encoding", self.saved_as)
            return self.error(f"it was not saved as {self.saved_as}; change or leave out {named}")
        return self.error(
            "this is not a text file; save it as plain text or CSV, "
            f"or say how it was saved, as in {argument('encoding', 'cp1252')}"
        )


def text_source(name: str, text: str) -> Source:
    """Text that is already decoded, for a reader of files."""
    return Source(name, text.encode(errors="replace"), "utf-8")


def read_source(path: str | os.PathLike[str], encoding: str | None = None) -> Source:
    """Read a file, or standard input for `-`."""
    name = os.fspath(path)
    check_encoding(encoding)
    try:
        if name == "-":
            name = "standard input"
            data = _read_stream(sys.stdin.buffer) if sys.stdin else b""
        else:
            data = _read_file(Path(name))
            protect(name)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror or error}", file=name) from None
    if len(data) > MAX_FILE_BYTES:
        raise _too_big(name)
    source = Source(name, data, encoding)
    if b"\0" not in data:  # else it is no text in a code page, and may never need decoding
        _note_doubtful_encoding(source)
    return source


def check_encoding(encoding: str | None) -> None:
    """Refuse a name that is no text encoding."""
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        known = "give one such as utf-8, cp1250 or cp1252"
        raise InputError(f"unknown encoding {quoted(encoding)}; {known}") from None


def protect(path: str | os.PathLike[str]) -> None:
    """Mark a file as an input, which no output may replace."""
    _files_read.add(os.path.realpath(path))


@contextmanager
def own_inputs() -> Iterator[None]:
    """Protect only the files that this block reads, for one job among many in a process."""
    earlier = set(_files_read)
    _files_read.clear()
    try:
        yield
    finally:
        _files_read.update(earlier)


def is_input(path: Path) -> bool:
    return path.exists() and any(
        Path(read).exists() and path.samefile(read) for read in _files_read
    )


def _note_doubtful_encoding(source: Source) -> None:
    """Warn if the encoding is a guess, or the one that was named looks wrong.

    This is done on reading, because the text is first decoded while plugins look at the file, and
    their warnings are silenced.
    """
    if source.data.isascii() or (used := codecs.lookup(source.encoding).name).startswith("utf"):
        return
    if not source.saved_as:
        advice = f"if a letter is wrong, name the right one, as in {argument('encoding', 'cp1252')}"
        warn(f"took its encoding for {used}; {advice}", file=source.name)
    elif source._detected in ("utf-8", "utf-8-sig"):
        warn(f"read it as {source.saved_as}, as asked, but it looks like UTF-8", file=source.name)


def _read_file(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise _too_big(str(path))
    with path.open("rb") as stream:
        return stream.read() if path.is_file() else _read_stream(stream)


def _read_stream(stream: BinaryIO) -> bytes:
    """Read a pipe until it ends or passes the limit, since it has no size to check."""
    pieces = [stream.read(_PIECE)]
    while len(pieces[-1]) == _PIECE and len(pieces) * _PIECE <= MAX_FILE_BYTES:
        pieces.append(stream.read(_PIECE))
    return b"".join(pieces)


def _too_big(name: str) -> InputError:
    return InputError(f"the file is past the limit of {MAX_FILE_BYTES >> 20} MiB", file=name)
