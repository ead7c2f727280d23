"""What a mail's sender wrote, apart from quoted replies and signatures. The rest is tagged too, but gives no tags."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from skmt.tagger.annotation import UNLINKED, Annotation

Span = tuple[int, int]

_QUOTED_LINES = re.compile(r"(?:^[ \t]*>(?!From ).*\n?)+", re.MULTILINE)
_HEADER = r"(?:From|Sent|Date|To|Cc|Bcc|Subject|Von|Gesendet|An|Betreff|De|Envoyé|À|Objet)[ \t]*:"
_EARLIER_MAIL = re.compile(
    rf"""^[ \t]*(?:
          -{{2,}}[ ]*(?:Original[ ]Message|Forwarded[ ](?:by|message)|Ursprüngliche[ ]Nachricht|Message[ ]d'origine)
        | Begin[ ]forwarded[ ]message:
        | (?:From|Von|De):.*\n(?:.*\n)?[ \t]*{_HEADER}
        | (?:\S.{{0,120}}(?:\n[ \t]*){{0,2}})?\d\d/\d\d/\d{{2,4}}[ ]\d\d:\d\d.{{0,8}}\n(?:.*\n){{0,4}}[ \t]*To:
    )""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_ATTRIBUTION = re.compile(r"^(?:On|Am|Le) .{6,160}(?:\n.{0,100})?\b(?:wrote|schrieb.{0,80}|a écrit ?):[ \t]*$", re.M)
_SUBJECT = re.compile(r"^[ \t]*(?:Subject|Betreff|Objet)[ \t]*:.*\n(?:[ \t]*" + _HEADER + r".*\n)*", re.MULTILINE)
_SIGNATURE = re.compile(
    r"""^(?: --[ ]?$
        | Sent[ ]from[ ]my[ ]
        | (?:This|The[ ]information[ ](?:contained[ ])?in[ ]this)[ ](?:e-?mail|message|communication)
          [\s\S]{0,200}?(?:confidential|privilege|intended[ ](?:only|solely|recipient))
    )""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_FAREWELL = re.compile(
    r"^[ \t]*(?:(?:best|kind|warm) )?(?:regards|wishes|sincerely|cheers|thanks|best|mit freundlichen grüßen|"
    r"cordialement)[,.!]?[ \t]*\n(?=(?:\s*\S.{0,70}(?:\n|\Z)){1,10}+\s*\Z)",
    re.MULTILINE | re.IGNORECASE,
)
_FORWARDING = re.compile(r"forwarded|weitergeleitet", re.IGNORECASE)
_SHORTEST_MESSAGE = 80
_LONGEST_HEADERS = 3000
_ASIDE_WEIGHT = 0.1


def own_spans(text: str, subject: str = "") -> list[Span]:
    """A mail that is passed on with hardly a word is about what it passes on, so that counts as its own."""
    spans, start, length = [], 0, 0
    while True:
        earlier = _EARLIER_MAIL.search(text, start)
        written = _written(text, start, earlier.start() if earlier else len(text))
        spans += written
        if not earlier:
            return spans
        is_passed_on = _FORWARDING.search(earlier[0]) or subject.lower().startswith(("fw", "wg:"))
        length += sum(len(text[first:last].strip()) for first, last in written)
        if length >= (_SHORTEST_MESSAGE if is_passed_on else 1):
            return spans
        headers = _SUBJECT.search(text, earlier.start(), earlier.start() + _LONGEST_HEADERS)
        start = max(headers.end() if headers else 0, earlier.end())


def _written(text: str, start: int, end: int) -> list[Span]:
    others = sorted(match.span() for each in (_QUOTED_LINES, _ATTRIBUTION) for match in each.finditer(text, start, end))
    spans = []
    for first, last in [*others, (end, end)]:
        for closing in (_SIGNATURE, _FAREWELL):
            if start < first and (found := closing.search(text, start, first)) and text[start : found.start()].strip():
                first = found.start()
        spans += [(start, first)] * (start < first)
        start = max(start, last)
    return spans


def divided(text: str, own: list[Span]) -> tuple[str, str]:
    """The sender's words and the rest, each with the other blanked out, so that offsets hold in both."""
    written, rest, position = [], [], 0
    for start, end in [*own, (len(text), len(text))]:
        written += ["\n" * (start - position), text[start:end]]
        rest += [text[position:start], "\n" * (end - start)]
        position = end
    return "".join(written).rstrip(), "".join(rest).rstrip()


def with_aside(own: Annotation, rest: Annotation) -> Annotation:
    """The mentions and names of both, and the tags, terms and vector of the first."""
    weights = dict(zip(own.concepts, own.weights.tolist(), strict=True))
    for id, weight in zip(rest.concepts, rest.weights.tolist(), strict=True):
        weights.setdefault(id, _ASIDE_WEIGHT * weight)
    places = {id: place for place, id in enumerate(weights)}
    moved = np.array([*map(places.__getitem__, rest.concepts), UNLINKED])

    def joined(first: NDArray[np.void], second: NDArray[np.void]) -> NDArray[np.void]:
        both = np.concatenate([first, second])
        both["concept"][len(first) :] = moved[second["concept"]]
        return both[np.argsort(both["start"], kind="stable")]

    return replace(
        own,
        language=rest.language if own.language == "und" else own.language,
        concepts=tuple(weights),
        weights=np.array(list(weights.values()), np.float32),
        mentions=joined(own.mentions, rest.mentions),
        names=joined(own.names, rest.names),
    )
