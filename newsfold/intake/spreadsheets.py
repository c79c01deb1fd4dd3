"""Keeps text from running as a formula when a CSV export is opened in a spreadsheet."""

import re

# Leading apostrophes count too, so that the guard can always be taken off again.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[+-]?[0-9]+(?:\.[0-9]+)?")


def spreadsheet_safe(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would evaluate.

    >>> spreadsheet_safe("=1+1"), spreadsheet_safe("-5")
    ("'=1+1", '-5')
    """
    return "'" + text if not text[:1].isalnum() and _is_formula(text) else text


def from_spreadsheet_safe(text: str) -> str:
    """The inverse of `spreadsheet_safe`."""
    return text[1:] if text.startswith("'") and _is_formula(text[1:]) else text


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)
