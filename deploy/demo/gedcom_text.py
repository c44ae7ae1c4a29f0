"""Gets a GEDCOM file into an encoding that Gramps reads rightly.

Gramps believes the header, takes every name that it does not know (ANSI too) for Latin-1, and
replaces bad UTF-8 without a word. It does believe a byte order mark over the header.
"""

import codecs
import re

from console import Refusal, say

ANSEL = "ANSEL"
CODECS = {
    "ANSI": "windows-1252",
    "IBM WINDOWS": "windows-1252",
    "WINDOWS": "windows-1252",
    "IBMPC": "cp437",
    "IBM DOS": "cp437",
    "MSDOS": "cp850",
    "UNICODE": "utf-8",  # UTF-16 is known by its first bytes.
}
DECLARED = re.compile(rb"[\r\n]\s*1 +CHAR +([ -~]+)")
SPLIT_CHARACTER = re.compile(rb"([\r\n]+\d+ CONC )([\x80-\xbf]+)")
# An ANSEL accent stands before its letter. One that ends a word is a letter of another encoding.
ACCENT_ON_NOTHING = re.compile(rb"[A-Za-z][\xe0-\xfe][ /,]")
ADVICE = "Name its encoding, as in --encoding windows-1252"


def line_of(content: bytes, offset: int) -> int:
    return len(content[: offset + 1].splitlines())


def whole_characters(content: bytes) -> bytes:
    """Some programs break a long line in the middle of a UTF-8 character."""
    return SPLIT_CHARACTER.sub(rb"\2\1", content)


def is_utf8(content: bytes) -> bool:
    try:
        whole_characters(content).decode()
    except UnicodeDecodeError:
        return False
    return True


def encoding_of(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if 0 in content[:2]:
        return "utf-16-le" if content[0] else "utf-16-be"
    # Text in another encoding is as good as never valid UTF-8, but headers are often wrong.
    if content.startswith(codecs.BOM_UTF8) or is_utf8(content):
        return "utf-8"
    if not (match := DECLARED.search(content)):
        raise Refusal(f"it is not UTF-8, and its header does not say what it is. {ADVICE}.")
    declared = match[1].decode().strip().upper()
    if declared == ANSEL and (accent := ACCENT_ON_NOTHING.search(content)):
        raise Refusal(
            f"its header says ANSEL, but line {line_of(content, accent.start())} does not look "
            f"like it. {ADVICE}, or insist with --encoding ANSEL."
        )
    if declared in CODECS and declared != "UNICODE":
        say(f"Reading {declared} as {CODECS[declared]}. If letters look wrong, use --encoding")
    return CODECS.get(declared, declared)


def for_gramps(content: bytes, chosen: str) -> bytes:
    """Returns ANSEL, which Gramps alone can read, or UTF-8. `chosen` is the user's encoding."""
    encoding = CODECS.get(chosen.upper(), chosen) or encoding_of(content)
    if encoding.upper() == ANSEL:
        if not DECLARED.search(content):
            content = content.replace(b"HEAD", b"HEAD\n1 CHAR ANSEL", 1)
        return DECLARED.sub(b"\n1 CHAR ANSEL", content, count=1)
    try:
        if codecs.lookup(encoding).name == "utf-8":
            content = whole_characters(content)
        text = content.decode(encoding, errors="replace" if chosen else "strict")
    except LookupError:
        raise Refusal(f"the encoding {encoding} is unknown. {ADVICE}.") from None
    except UnicodeDecodeError as error:
        raise Refusal(
            f"line {line_of(content, error.start)} is not {encoding.upper()}, as the file claims. "
            f"{ADVICE}, or give --encoding {encoding.lower()} to lose the bad characters."
        ) from None
    if chosen and (lost := text.count("\ufffd")):
        say(f"Characters that are not {encoding} and became \ufffd: {lost:,}")
    return text.lstrip("\ufeff \t\r\n").encode("utf-8-sig")
