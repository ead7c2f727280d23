"""The pages that list what the owner has set up: sources, vocabularies, corrections, sharing and saved searches."""

from flask import render_template

from webui.access.guard import require_owner
from webui.api import corrections as corrections_api
from webui.api import saved as saved_api
from webui.api import sharing as sharing_api
from webui.api import sources as sources_api
from webui.api import vocabularies as vocabularies_api
from webui.api.concepts import senses_by_id
from webui.context import current_collection
from webui.pages.search import chip


def sources() -> str:
    status = sources_api.status()
    histories = {source.id: sources_api.source_history(source.id) for source in status.sources}
    return render_template("manage/sources.html", status=status, histories=histories)


def vocabularies() -> str:
    return render_template("manage/vocabularies.html", layers=vocabularies_api.vocabularies())


def corrections() -> str:
    made, blocks = corrections_api.corrections()[::-1], corrections_api.blocks()
    documents = current_collection().catalog.documents(list({each.document for each in made}))
    return render_template(
        "manage/corrections.html",
        corrections=made,
        blocks=blocks,
        titles={each.id: each.title for each in documents},
        senses=senses_by_id([each.concept for each in made] + [each.concept for each in blocks]),
    )


def sharing() -> str:
    require_owner()
    return render_template("manage/sharing.html", token=sharing_api.sharing().token)


def saved() -> str:
    searcher, searches = current_collection().searcher, saved_api.saved_searches()
    return render_template(
        "saved.html",
        searches=searches,
        counts={each.id: searcher.count(each.query, mode=each.mode) for each in searches},
        chips={each.id: [chip(part.query) for part in searcher.parts(each.query)] for each in searches},
    )
