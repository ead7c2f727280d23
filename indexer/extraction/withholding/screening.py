"""Decide from a document's text whether it is a file of secrets, and otherwise cut out those that it has.

It needs only what the catalog stores, so it can also be applied to documents whose files are out of reach.
"""

import re
from dataclasses import replace

from indexer.extraction.content import Content, WithheldError
from indexer.extraction.formats import SHEET_TYPES, suffix_of
from indexer.extraction.spans import Span, cut, without
from indexer.extraction.withholding import names, tables, values
from indexer.extraction.withholding.values import PASSWORD_WORD

_KEY = "holds a private key, which is never indexed"
_PASSWORDS = "holds passwords, which are never indexed"
_CREDENTIALS = "holds passwords or access keys, which are never indexed"
_CODES = "holds recovery codes, which are never indexed"

_PLAIN = ("text", "csv", "xml")
_HEAD = 20_000
_SHORT = 2000
_EXPORT = re.compile(
    r'\{(?=.*"(?:encryptedPassword|terraform_version|encKeyValidation_DO_NOT_EDIT|private_key_id|loginFields)"\s*:)'
    r'|[\[{](?=.*"(?:type|tokenType)"\s*:\s*"(?i:totp)")(?=.*"secret"\s*:\s*"\w)|\{(?=.*"kty"\s*:).*"[dk]"\s*:\s*"'
    r"|(?i:[^\n]{0,500}\t(?:cc_number|cvv2?|cvc)(?:\t|$))"
    r'|\{\s*"encrypted"\s*:.*"(?:items|folders|vaults|data)"\s*:'
    r"|KeePass.*\nUserName\n|#(?: Netscape)? HTTP Cookie File"
    r"|(?=#|---|apiVersion:|kind:|data:)(?=.*^kind: Secret$).*^(?:data|stringData):$"
    r"|(?:#[^\n]*\n\s*)*machine \S+\s+login \S+\s+password \S"
    r"|(?:#[^\n]*\n\s*)*[\w.*-]+:(?:\d{4,5}|\*):[\w*-]+:[\w*-]+:\S+$",
    re.DOTALL | re.MULTILINE,
)
"""The marks of password managers' and authenticators' exports, web keys, payment cards, and tools' stores of logins."""
_SETTING_LINE = re.compile(
    r"""\s*(?:- |export |set |//\S+:)?["']?[\w.@/-]+(?: \w+)?["']?\s*[:=]|\s*[\[\]{}]|\s*- \S+$"""
)
_JSON = re.compile(r'[\[\s]*\{\s*"(?!cells")')
_SECRET_ELEMENT = re.compile(
    rf"<(?:\w+:)?(?:\w{{0,20}}(?:{PASSWORD_WORD})|pass|keyMaterial|apikey|\w{{0,20}}secret)(?: [^<>]{{0,100}})?>"
    r"(?![$@#]\{|(?:true|false|required|optional)<)[^<\s]{4,}+</"
    r"|<key>\w{0,20}password</key>\s*<(?:value|string)[^<>]*>[^<]"
    rf"|(?:{PASSWORD_WORD})(?:\" value)?=\"?(?![$@#]\{{|true|false)[^\s\"<>;]{{4,}}+[\";]",
    re.IGNORECASE,
)
_NAMED_FOR_SECRETS = re.compile(
    rf"{PASSWORD_WORD}|passwörter|zugangsdaten|credential|login|api[-_ ]?key|(?<!answer)_key\b"
    r"|secret(?!ar)|token(?!i[sz])",
    re.IGNORECASE,
)
_LIKE_A_PASSWORD = re.compile(
    r"(?<!\S)(?=\S{0,64}[^\W\d_])(?=\S{0,64}\d)(?!\S{0,10}://|\d+-[a-z]+\b|\d{4}-\d\d-\d\d)\S{6,}"
)
_SCRIPTS = ("js", "mjs", "cjs", "css")
_MINIFIED_LINE = 500


def screened(content: Content, name: str) -> Content:
    """The document without its secrets. Raises `WithheldError` if all of it is to be left out."""
    spans = sorted(_secrets(name, content.type, content.text))
    title = content.title and _without_secrets(content.title)
    keywords = tuple(map(_without_secrets, content.keywords))
    if not spans and (title, keywords) == (content.title, content.keywords):
        return content
    # A title that is taken from the text may hold a secret that only its surroundings give away.
    echoes = any(content.text[start:end][:20] in title for start, end in spans)
    return replace(cut(content, spans), title="" if echoes else title.strip(), keywords=keywords, withheld=True)


def _secrets(name: str, type: str, text: str) -> list[Span]:
    name, cues = name.rpartition("/")[2], values.Cues(text)
    if type in _PLAIN and (reason := _reason_to_skip(name, type, text)):
        raise WithheldError(reason)
    keys = [*values.private_keys(text), *values.tokens(text, cues)]
    if keys and not any(map(str.isalnum, without(text, keys))):
        raise WithheldError(_KEY if "key" in cues.of_names else _CREDENTIALS)
    rows = list(tables.password_tables(text, cues, is_plain=type in _PLAIN))
    if rows and (type in SHEET_TYPES or (type in _PLAIN and len(without(text, rows)) < _SHORT)):
        raise WithheldError(_PASSWORDS)
    codes = list(values.recovery_codes(name, text, cues))
    if codes and type in _PLAIN and len(text) < _SHORT:
        raise WithheldError(_CODES)
    assigned = list(values.assigned_secrets(text, cues, in_settings=True))
    # A meeting's invitation has the look of settings, and a passcode in digits.
    has_secret = keys or not all(text[start:end].isdecimal() for start, end in assigned)
    if has_secret and type in _PLAIN and _is_settings(text):
        # Next to one secret that is recognised there are others that are not. A long log is worth that risk.
        if (len(keys) + len(assigned)) * _HEAD >= len(text):
            raise WithheldError(_CREDENTIALS)
    elif assigned:
        assigned = list(values.assigned_secrets(text, cues, in_settings=False))
    return [*keys, *assigned, *rows, *codes, *values.announced_passwords(text, cues)]


def screen_markup(source: str) -> None:
    """In XML, what marks a password is gone from the text."""
    if len(_SECRET_ELEMENT.findall(source, 0, 10 * _HEAD)) * _HEAD >= min(len(source), 10 * _HEAD):
        raise WithheldError(_CREDENTIALS)


def _without_secrets(field: str) -> str:
    cues = values.Cues(field)
    keys = [*values.private_keys(field), *values.tokens(field, cues)]
    passwords = [*values.assigned_secrets(field, cues, in_settings=False), *values.announced_passwords(field, cues)]
    return without(field, [*keys, *passwords])


def _reason_to_skip(name: str, type: str, text: str) -> str:
    if suffix_of(name) == "key":  # Keynote has the same ending.
        return names.MAY_HOLD_A_KEY
    if _EXPORT.match(text, 0, _HEAD):
        return _CREDENTIALS
    if (type == "csv" and tables.is_headless_export(text)) or (_NAMED_FOR_SECRETS.search(name) and _is_list(text)):
        return _PASSWORDS
    is_minified = suffix_of(name) in _SCRIPTS and len(text) > max(_SHORT, _MINIFIED_LINE * (text.count("\n") + 1))
    return names.MINIFIED * is_minified


def _lines(text: str) -> list[str]:
    return [line for line in text[:_HEAD].split("\n") if line.strip() and not line.lstrip().startswith(("#", ";"))]


def _is_settings(text: str) -> bool:
    """JSON, or mostly lines that give a name a value."""
    # A sentence after the colon makes it an interview or a glossary.
    settings = [bool(_SETTING_LINE.match(line)) and len(line.split()) < 8 for line in _lines(text)]
    return bool(_JSON.match(text)) or 3 * sum(settings) > 2 * len(settings)


def _is_list(text: str) -> bool:
    """Short lines, many of them with something like a password: no prose, code or table of figures."""
    lines = _lines(text)
    if not lines or max(len(line.split()) for line in lines) > 8 or any("\t" in line or "(" in line for line in lines):
        return False
    return 3 * sum(bool(_LIKE_A_PASSWORD.search(line)) for line in lines) >= len(lines)
