"""Find the secrets inside a text: private keys, access tokens, the values of passwords, and recovery codes."""

import re
from collections.abc import Iterator

from ahocorasick_rs import AhoCorasick

from indexer.extraction.spans import Span

PASSWORD_WORDS = (
    *("password", "passwd", "passphrase", "passcode", "passwort", "kennwort", "mot de passe", "contraseña", "senha"),
    *("wachtwoord", "lösenord", "hasło", "heslo", "salasana", "adgangskode", "passord", "пароль", "密码", "パスワード"),
)
PASSWORD_WORD = "|".join(PASSWORD_WORDS)
GENERATED = re.compile(
    r"(?=\S{0,64}[a-z])(?=\S{0,64}\d)(?=\S{0,64}[A-Z!#$%^&*?@])(?!\S{0,64}(?:://|\w\.[a-z]{2}|\w\()|[$<{%/])"
    r"[^\s\"'`]{7,63}[^\s\"'`.,;)]"
)
"""What a rule for passwords asks for, and no word, address, file name or call looks like."""

# A key may be quoted, indented or have escaped line ends, as in a mail, a YAML file or a JSON string.
_GAP = r"(?:[\s>#\"',]|\\+[nr]|\\(?=\s)|\+(?=\s))"
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment|Charset): (?:(?!\\n)[^\n]){0,200}+"
_KEY_LINE = r"(?:[A-Za-z0-9+=]|\\?/)"
_KEY_NAME = r"(?:[A-Z0-9 ]{0,30}(?:PRIVATE|SECRET) KEY(?: BLOCK)?|OpenVPN (?:Static key V1|tls-crypt-v2 \w+ key))"
_BEGIN = re.compile(rf"-{{4,5}} ?BEGIN {_KEY_NAME} ?-{{4,5}}")
_END = re.compile(rf"-{{4,5}} ?END {_KEY_NAME} ?-{{4,5}}")
_KEY_BODY = re.compile(rf"(?:{_GAP}*+{_KEY_HEADER})*+(?:{_GAP}*+{_KEY_LINE}{{20,}}+)++(?:{_GAP}*+{_KEY_LINE}*=)?")
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/]{20,}")
_LONGEST_KEY = 20_000

_CUT = {
    ("putty-user-key",): r"(?s)PuTTY-User-Key-File-\d(?:(?!PuTTY-User).){0,20000}?Private-MAC: \w+",
    ("age-secret-key",): r"AGE-SECRET-KEY-1\w{50,}",
    ("ghp_", "gho_", "ghs_", "ghu_", "_pat_", "glpat-", "xox", "k_live_", "npm_", "pypi-", "hf_", "sk-", "aiza"): (
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_live_|npm_|pypi-AgE|hf_|sk-|AIza)"
        r"(?=[\w-]{0,80}[A-Z])(?=[\w-]{0,80}[a-zA-Z0-9]{16})[\w-]{20,}"
    ),
    ("eyj",): r"(?<![\w-])eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{10,}",
    ("otpauth:", "otpauth-"): r"otpauth(?:-migration)?://\S{20,}",
    ("://hooks.slack",): r"hooks\.slack\.com/services/(\S{20,})",
    ("bearer ", "n: basic "): r"(?i:Bearer|Authorization: Basic) ((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{16,})",
    ("://",): r"://[^\s:/@]{0,100}+:(?!(?:pass(?:word)?|secret|pwd)@|[$<{*%])([^\s/@]{3,200}+)@",
    (":$",): r":(\$(?:[156y]|2[aby]|apr1|argon2id?)\$[\w$./=,+]{20,})",
    ("sig=", "signature="): r"[?&](?:sig|(?:X-\w+-)?Signature)=([\w%+/=-]{20,})",
    ("identified by '",): r"(?i:identified by) '([^'\n]{4,200})'",
    ("unseal key 1:",): r"Unseal Key \d+: (\S{20,})",
    ("value:", 'value":'): (
        r"(?i:\b(?:name|key|label)\"?: ?\"?[\w-]{0,40}(?:password|secret|token|api[-_]?key|cookie))\"?,?\s"
        r"{0,40}+(?:\"\w{1,20}\": ?[\w\"]{1,20},\s{0,40}+){0,5}\"?value\"?: ?[\"']?(?=[^\s\"']{0,64}\d)"
        r"(?![$<{])([^\s\"']{6,})"
    ),
    ("1password",): r"\bA3(?:-[A-Z0-9]{5,6}){6,7}\b",
    (" phrase", "mnemonic"): (
        r"(?i:seed phrase|recovery phrase|mnemonic)\W{1,5}"
        r"((?:(?:\d+[.)] ?)?(?!(?:the|and|for|your|with|are)\b)[a-z]{3,8}\b\s*){12,24})"
    ),
}
"""What to cut (the group, if there is one), under the lower-case cues without which the search is spared."""
_PATTERNS = {cue: re.compile(pattern) for cues, pattern in _CUT.items() for cue in cues}

_SETTING = re.compile(
    rf"(?:(?P<password>{PASSWORD_WORD}|(?<![a-z])pwd?|(?:[_.-]|require)pass|(?<![a-z])psk)"
    r"|(?P<compound>(?:api|access|secret|private|preshared|account|auth|signing|encryption|master|app)[-_ ]?key"
    r"(?:[-_](?:base|data))?|client-key-data|(?<=[a-z])[_.-]?secret|(?:api|auth|access|refresh|bot)[-_ ]?token)"
    r"|secret|token|_key|\bauth)[\"']?[ \t]{0,40}\Z",
    re.IGNORECASE,
)
_ASSIGNED = re.compile(
    r"""[:=]>?[ \t]*+(?:"((?:[^"\\\n]|\\.){4,4000}+)"|'([^'\n]{4,4000}+)'"""
    r"""|([^\s"';=][^\s;]{3,4000}+)(?P<more> +[^\s#])?)"""
)
_LONGEST_NAME = 60
_NAME_CUES = ("pass", "pw", "psk", "secret", "token", "key", "auth", *(w for w in PASSWORD_WORDS if "pass" not in w))
_SIGN_AFTER = {cue: re.compile(rf"{cue}[\w-]{{0,8}}+[\"']?[ \t]{{0,40}}+[:=]") for cue in _NAME_CUES}
_GAP_AFTER = {
    cue: re.compile(rf"({cue}[a-z]{{0,6}}+)(?: (?:is|ist|lautet|est|es)\b)?[\s\"'`*,:：|]{{1,8}}+")
    for cue in _NAME_CUES
    if cue not in ("secret", "token", "key", "auth")
}
_ACTION = re.compile(
    r"(?:show|hide|forgot|confirm|repeat|enter|reset|change|generate|permit|allow|require|use)[-_]?\Z", re.IGNORECASE
)
"""Before "password", it makes the name that of a button or a switch."""
_STAND_IN = re.compile(
    rf"(?:(?:your|my|the|new|a)[-_ ]?)?(?:{PASSWORD_WORD}|secret|token|(?:api[-_ ]?)?key)(?:[-_ ]?here)?\W*"
    r"|(?:none|null|true|false|yes|str|string|text|required|optional|unknown|unchanged|empty|hidden|redacted|todo)\W*"
    r"|enabled|disabled|always|never|prompt|[\^~]?\d+\.\d+\.\d+"
    r"|[x*•.#_-]+|\$[{(].*|\$[A-Z_]+|%\(?\w+[%)].*|\{.*\}.?|<.*>.?|\[.*\].?|https?://.*|[~.]?/\w+/.*|[\d.:-]{1,5}",
    re.IGNORECASE,
)
_CODE = re.compile(r"\(?[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]+(?:\.[A-Za-z_]+)+,?|[a-z_]+[,)]+:?")
_PLAINLY_CODE = re.compile(r"""[A-Za-z_][\w.]*\(["')].*|self\..*|_?\w*(?:Private|Public)Key\W*""")
_MIXED = re.compile(r"(?=.*[^\W\d_]).*[\d!@#$%^&*+=].*[^.,]|[^\W\d_].*\d.?|\d{6,}")

_RECOVERY_CUE = re.compile(
    r"(?:recovery|back-?up|scratch|emergency|2fa|two-factor)[-_ ]?(?:verification )?(?:code|key)"
    r"|(?:wiederherstellungs|ersatz)-?code|codes de (?:secours|récupération)|códigos de (?:recuperación|respaldo)"
)
_ONE_CODE = (
    r"(?:(?:\d\d?[.)]|[-*•□☐])[ \t]*)?(?:\d{3,4}(?: \d{3,4}){1,2}|(?=[\w-]{6})[A-Za-z0-9]++(?:-[A-Za-z0-9]++)*+)"
)
_CODE_LINE = re.compile(rf"^[ \t]*+(?=[^\n]{{0,12}}\d){_ONE_CODE}(?:[ \t,]++{_ONE_CODE}){{0,9}}[ \t]*$", re.MULTILINE)
_CODE_IN_A_SENTENCE = re.compile(r"(?: is)?:? {1,3}((?=[A-Z -]{0,30}\d)[A-Z0-9]{4,6}(?:-[A-Z0-9]{4,6}){3,})")
_WORD_OR_DATE = re.compile(r"\d{4}-\d\d-\d\d|[A-Z][a-z]{5}")
_UNNAMED_CODES = re.compile(r"(?:[0-9a-f]{5}-[0-9a-f]{5}\s*){8,20}")
_FEWEST_CODES = 4
_CODES_WITHIN = 1500
_CODE_CUES = ("key", "code", "códigos")
_CUES = AhoCorasick(dict.fromkeys([*_NAME_CUES, *_PATTERNS, *_CODE_CUES]))


class Cues:
    """The words in a text that make a search worth its time. Most texts have none."""

    def __init__(self, text: str) -> None:
        self.lowered = lowered = text.replace("İ", "I").lower()  # The dotted capital would become two characters.
        found = set(_CUES.find_matches_as_strings(lowered, overlapping=True))
        self.of_names = [cue for cue in _NAME_CUES if cue in found] if found else []
        self.of_tokens, self.of_codes = found.intersection(_PATTERNS), found.intersection(_CODE_CUES)


def private_keys(text: str) -> Iterator[Span]:
    """A BEGIN line that no key follows is only talk about keys."""
    begins = list(_BEGIN.finditer(text)) if "BEGIN " in text else []
    for begin, limit in zip(begins, [*(each.start() for each in begins[1:]), len(text)], strict=False):
        body = _KEY_BODY.match(text, begin.end(), limit)
        end = _END.search(text, begin.end(), min(limit, begin.end() + _LONGEST_KEY))
        between = text[begin.end() : end.start()] if end else ""
        # Whatever stands before each line, as in a log or a numbered listing, most of a key is its material.
        if end and 5 * sum(map(len, _KEY_MATERIAL.findall(between))) > max(200, 2 * len(between)):
            yield begin.start(), end.end()
        elif body:
            yield begin.start(), body.end()


def tokens(text: str, cues: Cues) -> Iterator[Span]:
    """Those that their form gives away."""
    for pattern in {_PATTERNS[cue] for cue in cues.of_tokens}:
        yield from (found.span(found.lastindex or 0) for found in pattern.finditer(text))


def assigned_secrets(text: str, cues: Cues, *, in_settings: bool) -> Iterator[Span]:
    """The values in `password: …` and `API_KEY=…`. In prose, a plain word is taken for prose."""
    for sign in {found.end() - 1 for cue in cues.of_names for found in _SIGN_AFTER[cue].finditer(cues.lowered)}:
        name = _SETTING.search(text, max(0, sign - _LONGEST_NAME), sign)
        if name and (assigned := _ASSIGNED.match(text, sign)):
            group = next(number for number in (1, 2, 3) if assigned[number])
            if _is_secret(name, assigned, group, in_settings):
                yield assigned.span(group)


def _is_secret(name: re.Match[str], assigned: re.Match[str], group: int, in_settings: bool) -> bool:
    value, quoted = assigned[group], group < 3
    is_code = _PLAINLY_CODE.fullmatch(value) or (not quoted and not in_settings and _CODE.fullmatch(value))
    if is_code or _STAND_IN.fullmatch(value):
        return False
    mixed = bool(_MIXED.fullmatch(value))
    if not mixed and _ACTION.search(name.string, max(0, name.start() - _LONGEST_NAME), name.start()):
        return False
    if not (name["password"] or name["compound"]):
        return mixed and len(value) >= 16 and " " not in value
    if " " in value or assigned["more"]:
        # The label of a form, or the start of a sentence: "Password: 12-character minimum".
        return mixed and " " not in value and not re.fullmatch(r"[\d+–-]+[a-z-]*", value)
    is_variable = name[0].isupper() and assigned[0].startswith("=")
    return mixed or quoted or in_settings or is_variable


def announced_passwords(text: str, cues: Cues) -> Iterator[Span]:
    """Those that follow the word with no sign of assignment: in a sentence, a command, the next cell or line."""
    for cue in _GAP_AFTER.keys() & cues.of_names:
        for gap in _GAP_AFTER[cue].finditer(cues.lowered):
            if value := GENERATED.match(text, gap.end()):
                name = _SETTING.search(text, max(0, gap.start() - _LONGEST_NAME), gap.end(1))
                if name and name["password"]:
                    yield value.span()


def recovery_codes(name: str, text: str, cues: Cues) -> Iterator[Span]:
    """Lines of nothing but codes, soon after the words that announce them or in a file so named."""
    if _UNNAMED_CODES.fullmatch(text):
        yield 0, len(text)
        return
    starts = [0] if _RECOVERY_CUE.search(name.lower()) else []
    if cues.of_codes:
        starts += [found.end() for found in _RECOVERY_CUE.finditer(cues.lowered)]
    searched = 0
    for start in starts:
        if code := _CODE_IN_A_SENTENCE.match(text, start):
            yield code.span(1)
        if start + _CODES_WITHIN // 2 < searched:
            continue
        searched = start + _CODES_WITHIN
        lines = [line for line in _CODE_LINE.finditer(text, start, searched) if not _WORD_OR_DATE.search(line[0])]
        if sum(max(1, len(line[0]) // 12) for line in lines) >= _FEWEST_CODES:
            yield lines[0].start(), lines[-1].end()
