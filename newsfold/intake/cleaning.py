"""Turns titles and texts as publishers send them into plain text."""

import html
import re
import unicodedata

_BLOCKS = """address article aside blockquote br caption center dd div dl dt figcaption figure
    footer h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table tbody td tfoot th thead
    tr ul"""
_INLINE = """a abbr audio b big body button cite code del em embed font head html i iframe img ins
    kbd label mark meta nobr noscript object picture q s script small source span strike strong
    style sub sup svg time title tt u video wbr"""
_BLOCK_TAGS = frozenset(_BLOCKS.split())
_HTML_TAGS = _BLOCK_TAGS | frozenset(_INLINE.split())

# Each pattern gives up at the next opening mark, which keeps the time linear.
_HIDDEN = re.compile(
    r"<(script|style)\b(?:(?!<\1).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->"
    r"|<!\[CDATA\[|\]\]>|<(?:!doctype|\?xml)[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(r"""<(/?)([a-zA-Z][\w:-]*+)((?:\s(?:"[^"<]*"|[^<>])*+)?)/?>""")
_CUT_TAG = re.compile(r"""<[a-z]+\s+[\w-]+=["'][^<>]*$""")
_ESCAPED_MARKUP = re.compile(r"</[a-z][a-z0-9]*>|<(?:br|img)\b", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;){0,3}(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
# Terminal colours, controls, lone surrogates, soft hyphens, byte-order marks, direction overrides.
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|"
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\ud800-\udfff\ufeff\ufffe\uffff]"
)
# UTF-8 that was once taken for a Windows code page: "Ã©" for "é", "â€™" for "’".
# Or the other way round, which leaves curly quotes and dashes as the controls 91 to 97.
_MISREAD = re.compile("[ÂÃÄÅĂĹÐÑâ\x91-\x97](?:(?<=[\x91-\x97])|[\x80-\xbf€‚„…†‡‘’“”–—™ŒŠŤŽšťžľˇ])")


def plain_text(text: str) -> str:
    """Text without markup or entities, a paragraph a line."""
    if not text.isascii() and _MISREAD.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    if "<" in text or "&" in text:
        text = _without_markup(text)
    return _tidy(text)


def plain_line(text: str) -> str:
    return plain_text(text).replace("\n", " ")


def storable(text: str) -> str:
    """An id, name or address as given, less what no database takes."""
    return (text if text.isprintable() else " ".join(_INVISIBLE.sub("", text).split())).strip()


def _without_markup(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), _without_tags(text))
    return _without_tags(text) if _ESCAPED_MARKUP.search(text) else text


def _without_tags(text: str) -> str:
    if "<" not in text:
        return text
    return _CUT_TAG.sub("", _TAG.sub(_replace_tag, _HIDDEN.sub("", text)))


def _replace_tag(tag: re.Match[str]) -> str:
    closing, name, attributes = tag[1], tag[2].lower(), tag[3].strip(" /\t\r\n")
    is_markup = "=" in attributes if attributes else closing or name in _HTML_TAGS or ":" in name
    if not is_markup:  # "x<y and z>0", "<unknown>"
        return tag[0]
    return "\n" if name in _BLOCK_TAGS else ""


def _tidy(text: str) -> str:
    if not text.isprintable() or "  " in text:
        text = "\n".join(filter(None, map(_tidy_paragraph, text.split("\n"))))
    return unicodedata.normalize("NFC", text.strip())


def _tidy_paragraph(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text.strip()
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", text).splitlines())
    return "\n".join(filter(None, lines))
