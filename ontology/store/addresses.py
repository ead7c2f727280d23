"""The public IRIs that a concept's ids stand for."""

import re
from urllib.parse import quote, unquote

_OTHER_WIKI = re.compile(r"([a-z_]+)wiki")
_ADDRESS = re.compile(
    r"https?://(?:(?:dbpedia\.org/resource|en\.wikipedia\.org/wiki)/(?P<wiki>.+)"
    r"|www\.wikidata\.org/(?:entity|wiki)/(?P<wd>Q\d+)|wordnet-rdf\.princeton\.edu/wn30/(?P<wn30>\d+-n))"
)
_BASIC = re.compile("[\x00-\xa0]+")
# What Wikipedia and DBpedia leave unescaped in a title.
_PLAIN = "!$&'()*+,/:;=@"


def addresses(key: str) -> list[str]:
    prefix, _, name = key.partition(":")
    escaped = quote(name, _PLAIN)
    match prefix:
        case "wn30":
            return [f"http://wordnet-rdf.princeton.edu/wn30/{escaped}"]
        case "wiki":
            # DBpedia's identifiers are IRIs: letters beyond ASCII stand as they are.
            resource = _BASIC.sub(lambda match: quote(match[0], _PLAIN), name)
            return [f"https://en.wikipedia.org/wiki/{escaped}", f"http://dbpedia.org/resource/{resource}"]
        case "wd":
            return [f"http://www.wikidata.org/entity/{escaped}"]
        case "cyc":
            return [f"http://sw.opencyc.org/concept/{escaped}"]
        case "http" | "https":
            return [key]
    if wiki := _OTHER_WIKI.fullmatch(prefix):
        return [f"https://{wiki[1].replace('_', '-')}.wikipedia.org/wiki/{escaped}"]
    return []


def key_at(address: str) -> str | None:
    """The id that a public IRI stands for, if it is one of those above."""
    if found := _ADDRESS.fullmatch(address):
        return f"{found.lastgroup}:{unquote(found[found.lastgroup or 0])}"
    return None
