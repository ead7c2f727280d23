"""The pages that list what the owner has set up: sources, vocabularies, corrections, sharing and saved searches."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from flask import render_template, request, url_for

from skmt.catalog.files.items import Notice
from webui.context import asked_number, current_access
from webui.operations import corrections as corrections_api
from webui.operations import saved as saved_api
from webui.operations import sharing as sharing_api
from webui.operations import sources as sources_api
from webui.operations import vocabularies as vocabularies_api
from webui.operations.concepts import senses_by_id
from webui.pages.chips import summary
from webui.pages.state import SearchState

_NOTICES_A_PAGE = 200
_CONCEPTS_A_PAGE, _MOST_PAGES = 50, 1_000_000


def _by_reason(notices: Iterable[Notice]) -> list[tuple[str, list[Notice]]]:
    """The commonest reason first."""
    groups = defaultdict(list)
    for notice in notices:
        groups[notice.reason].append(notice)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def sources() -> str:
    status = sources_api.status(current_access())
    histories = {source.id: sources_api.source_history(current_access(), source.id) for source in status.sources}
    return render_template("manage/sources.html", status=status, histories=histories, grouped=_by_reason)


def notices() -> str:
    """All that one source skipped or, with no source given, all failures."""
    access, id, reason = current_access(), request.args.get("source", type=int), request.args.get("reason")
    status = sources_api.status(access)
    found = status.failures if id is None else sources_api.source_history(access, id).skipped
    listed = [each for own, group in _by_reason(found) if reason in (None, own) for each in group]
    pages = max(1, -(-len(listed) // _NOTICES_A_PAGE))
    page = asked_number("page", pages)
    return render_template(
        "manage/notices.html",
        source=next((each for each in status.sources if each.id == id), None),
        groups=_by_reason(listed[(page - 1) * _NOTICES_A_PAGE : page * _NOTICES_A_PAGE]),
        totals=Counter(each.reason for each in listed),
        page=page,
        pages=pages,
        page_url=lambda page: url_for("pages.notices", source=id, reason=reason, page=page),
    )


def vocabularies() -> str:
    return render_template("manage/vocabularies.html", layers=vocabularies_api.vocabularies(current_access()))


def vocabulary() -> str:
    name, starting = request.args.get("name", ""), request.args.get("starting", "")[:200]
    page = asked_number("page", _MOST_PAGES)
    contents = vocabularies_api.vocabulary(
        current_access(), name, starting, (page - 1) * _CONCEPTS_A_PAGE, _CONCEPTS_A_PAGE
    )
    return render_template(
        "manage/vocabulary.html",
        vocabulary=contents,
        starting=starting,
        page=page,
        pages=max(1, -(-contents.total // _CONCEPTS_A_PAGE)),
        page_url=lambda page: url_for("pages.vocabulary", name=name, starting=starting or None, page=page),
    )


def corrections() -> str:
    access = current_access()
    made, blocks = corrections_api.corrections(access)[::-1], corrections_api.blocks(access)
    documents = access.catalog.documents(list({each.document for each in made}))
    unattached = corrections_api.unattached(access)
    loose = [each.concept for lost in unattached for each in lost.corrections]
    of_sources = access.source_corrections()
    loose += [each.concept for each in of_sources if each.concept]
    return render_template(
        "manage/corrections.html",
        of_sources=of_sources,
        locations={each.id: each.location for each in access.sources()},
        unattached=unattached,
        corrections=made,
        blocks=blocks,
        titles={each.id: each.title for each in documents},
        senses=senses_by_id(access, [each.concept for each in made] + [each.concept for each in blocks] + loose),
    )


def sharing() -> str:
    return render_template("manage/sharing.html", token=sharing_api.sharing(current_access()).token)


def saved() -> str:
    searcher, searches = current_access().searcher, saved_api.saved_searches(current_access())
    return render_template(
        "saved.html",
        searches=searches,
        counts={each.id: searcher.count(each.query, mode=each.mode) for each in searches},
        states={each.id: SearchState.from_saved(each) for each in searches},
        summary=summary,
    )
