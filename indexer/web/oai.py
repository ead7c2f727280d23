"""OAI-PMH repositories: every Dublin Core record becomes a document."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import parse_qsl, quote, unquote, urlencode

from indexer.sources.listing import Event, Incomplete, SourceOfflineError
from indexer.web import address, markup
from indexer.web.client import Request, Response
from indexer.web.errors import FetchError, WebError
from indexer.web.fetcher import Fetcher
from indexer.web.ledger import Ledger
from indexer.web.markup import Element, text_at
from indexer.web.scope import check_start_redirect

_SELECTION = ("set", "from", "until")
_PROTOCOL = ("verb", "metadataPrefix", "identifier", "resumptionToken", *_SELECTION)
_FOOTER = ("creator", "contributor", "publisher", "source", "type", "identifier", "relation", "rights")
_MARK = "#oai="


def is_repository(response: Response) -> bool:
    """Asked without a verb, a repository answers with an error, but in the protocol's own XML."""
    return markup.root_name(response.body) == "OAI-PMH"


def request_address(endpoint: str, **arguments: str) -> str:
    page, _, query = endpoint.partition("?")
    own = [(name, value) for name, value in parse_qsl(query) if name not in _PROTOCOL]
    return f"{page}?{urlencode([*own, *arguments.items()], quote_via=quote)}"


class Harvest:
    def __init__(self, typed: str, first: Response, fetcher: Fetcher, ledger: Ledger, max_pages: int) -> None:
        self._selection = {name: value for name, value in parse_qsl(typed.partition("?")[2]) if name in _SELECTION}
        self._first = first
        self._fetcher = fetcher
        self._ledger = ledger
        self._max_pages = max_pages
        self._stored = {unquote(url.partition(_MARK)[2]): url for url in ledger.unreported()}

    def scan(self) -> Iterator[Event]:
        arguments = {"metadataPrefix": "oai_dc", **self._selection}
        tokens: set[str] = set()
        while len(tokens) < self._max_pages:
            try:
                xml = self._list(arguments)
            except WebError as error:
                if not tokens:
                    raise
                yield Incomplete(f"the harvest broke off at part {len(tokens) + 1:,}: {error}")
                return
            records = xml.root.findall("{*}ListRecords/{*}record")
            token = text_at(xml.root, "{*}ListRecords/{*}resumptionToken")
            if self._stored and not (records or token or tokens):
                raise SourceOfflineError(
                    "The repository suddenly lists no records. If that is right, remove the source."
                )
            for record in records:
                yield from self._record(record)
            if xml.damaged:
                yield Incomplete(f"part {len(tokens) + 1:,} is not well-formed XML, so some records may be missing")
            if token in tokens:
                yield Incomplete("the repository repeats a resumption token")
            if not token or token in tokens:
                return
            tokens.add(token)
            arguments = {"resumptionToken": token}
        yield Incomplete(
            f"the limit of {self._max_pages:,} pages of records was reached; raise the source's page limit"
        )

    def _list(self, arguments: dict[str, str]) -> markup.Xml:
        url = request_address(self._first.url, verb="ListRecords", **arguments)
        fetched = self._fetcher.fetch(Request(url, self._first.zone), lambda target: check_start_redirect(url, target))
        # Some repositories give a protocol error an HTTP error status too.
        answer = fetched.result
        xml = markup.parse(answer.body) if isinstance(answer, Response) and is_repository(answer) else None
        if xml is None:
            fetched.response()
            raise FetchError("the answer is not OAI-PMH")
        error = xml.root.find("{*}error")
        if error is None and xml.root.find("{*}ListRecords") is None:
            raise FetchError("the answer holds no list of records")
        if error is not None and error.get("code") != "noRecordsMatch":
            raise FetchError(
                f"the repository answers {error.get('code')} ({' '.join((error.text or '').split())[:200]})"
            )
        return xml

    def _record(self, record: Element) -> Iterator[Event]:
        identifier = text_at(record, "{*}header/{*}identifier")
        stored = self._stored.get(identifier)
        if record.find("{*}header[@status='deleted']") is not None:
            yield from self._ledger.skip(stored or self._address(identifier, []), "deleted from the repository")
            return
        fields: defaultdict[str, list[str]] = defaultdict(list)
        for element in record.iterfind("{*}metadata/*/*"):
            if text := " ".join("".join(map(str, element.itertext())).split()):
                fields[re.split("[}:]", str(element.tag))[-1]].append(text)
        # German repositories give the Dewey class as a set.
        sets = ((each.text or "").strip() for each in record.iterfind("{*}header/{*}setSpec"))
        subjects = set(fields["subject"])
        classes = [name for name in sets if name.startswith("ddc:") and name not in subjects]
        url = self._address(identifier, fields["identifier"])
        if not (identifier and any(fields.values())):
            yield from self._ledger.skip(url, "the record has no identifier or no metadata")
            return
        fields["subject"] += classes
        if stored and stored != url:
            yield from self._ledger.skip(stored, f"moved to {url}")
        yield from self._ledger.generated(
            url, _page(fields), markup.iso_time(text_at(record, "{*}header/{*}datestamp"))
        )

    def _address(self, identifier: str, links: list[str]) -> str:
        """The page that a reader would open. The fragment tells records apart that name the same page."""
        pages = (self._fetcher.client.link(link, "") for link in links)
        own = request_address(self._first.url, verb="GetRecord", metadataPrefix="oai_dc", identifier=identifier)
        return next(filter(None, pages), own) + _MARK + address.fragment(identifier)


def _page(fields: defaultdict[str, list[str]]) -> bytes:
    meta = {
        "author": "; ".join(fields["creator"] or fields["contributor"]),
        # Repositories list the days of deposit and release beside that of publication, which is the earliest.
        "date": min(fields["date"], key=lambda date: (not date[:4].isdigit(), date), default=""),
        "language": next(iter(fields["language"]), ""),
        "keywords": ", ".join(fields["subject"]),
    }
    title, *other_titles = fields["title"] or [""]
    content = [*other_titles, *fields["description"], "; ".join(fields["subject"]), "; ".join(fields["coverage"])]
    footer = (text for name in _FOOTER for text in fields[name])
    return markup.record_page(title, meta, markup.paragraphs(content), markup.paragraphs(footer))
