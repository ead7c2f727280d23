"""The pages of entities: who is in a result set, one entity, two together, and a list to check."""

import math
from typing import Any, get_args
from urllib.parse import urlencode

from flask import Blueprint, Response, render_template, request, url_for

from skmt.catalog.entities.roster import is_key
from skmt.search.entities import listing
from skmt.search.entities.batch import LARGEST_LIST, list_lines
from skmt.search.entities.records import Entity, Mentions, Relation
from skmt.search.query import clause
from skmt.search.results import Mode
from skmt.tagger.annotation import NameKind
from webui.api.routes import file_response
from webui.context import asked_number, current_access
from webui.drawing.network import LONGEST_LABEL, draw_network
from webui.operations import entities as api
from webui.operations import searching

_KINDS: dict[NameKind, str] = {"person": "People", "organization": "Organisations", "place": "Places"}
_PAGE_SIZE, _LISTED, _CONNECTIONS = 10, 25, 15


def add_entity_pages(blueprint: Blueprint) -> None:
    for rule, page in {"/who": who, "/entity": entity, "/together": together, "/lists": lists}.items():
        blueprint.add_url_rule(rule, view_func=page)
    blueprint.add_url_rule("/lists/checked", view_func=checked_list, methods=("GET", "POST"))
    blueprint.add_url_rule("/lists/matches", view_func=list_matches, methods=("POST",))
    blueprint.add_app_template_global(changed_url)
    blueprint.add_app_template_global(who_is_in)


def changed_url(**changes: Any) -> str:
    """This page's address with other parameters; None drops one."""
    values = request.args.to_dict() | {"page": None} | changes
    kept = urlencode({name: value for name, value in values.items() if value is not None})
    return f"{url_for(str(request.endpoint))}?{kept}"


def who_is_in(document: int, type: str) -> tuple[list[Entity], int]:
    """A document's entities, and the length of its thread."""
    access = current_access()
    thread = access.searcher.count(clause("thread", str(document))) if type == "email" else 0
    return access.searcher.read(lambda view: listing.entities(view, f"id:{document}", None, _LISTED)), thread


def who() -> str:
    access, query, mode = current_access(), request.args.get("q", ""), _choice("mode", *get_args(Mode))
    has_mail = access.searcher.count("type:email") > 0
    view = _choice("view", "names", "network", "timeline", *["mail"] * has_mail)
    shown: dict[str, Any] = {}
    if view == "names":
        shown["limit"] = limit = asked_number("limit", 2000, usual=_LISTED)
        shown["columns"] = {title: api.entities(access, query, kind, limit, mode) for kind, title in _KINDS.items()}
    elif view == "timeline":
        shown["timelines"] = {by: api.timeline(access, query, by, mode) for by in ("date", "mentions")}
    else:
        asked = shown["asked"] = {"q": query, "mode": mode, "relation": "mail" if view == "mail" else "mentions"}
        asked |= {"kind": _choice("kind", None, *_KINDS), "limit": asked_number("limit", 100, usual=30)}
        graph = shown["network"] = api.network(access, **asked)
        shown["drawing"] = draw_network(graph) if graph.nodes else None
    total = access.searcher.count(query, mode=mode)
    facts = {"query": query, "mode": mode, "view": view, "total": total, "has_mail": has_mail, "kinds": _KINDS}
    return render_template("entities/who.html", longest=LONGEST_LABEL, **facts, **shown)


def entity() -> str:
    access = current_access()
    found, page = api.entity(access, request.args.get("id", "")), asked_number("page")
    own, within, by = clause("tag", found.id), request.args.get("q", ""), _choice("by", "date", "mentions")
    each = 10_000 if within.startswith("id:") else 3
    mentions = api.mentions(access, found.id, q=within, limit=_PAGE_SIZE, offset=(page - 1) * _PAGE_SIZE, each=each)
    mail = {field: access.searcher.count(clause(field, found.id)) for field in ("from", "to")}
    return render_template(
        "entities/entity.html",
        entity=found,
        is_known=not is_key(found.id),
        own=own,
        within=within,
        mentions=mentions,
        page=page,
        pages=math.ceil(mentions.total / _PAGE_SIZE),
        by=by,
        timeline=api.timeline(access, own, by),
        connections=api.connections(access, found.id, limit=_CONNECTIONS),
        mail=mail,
        correspondents=api.correspondents(access, found.id, _PAGE_SIZE) if any(mail.values()) else [],
        decisions=api.decisions(access, found.id),
    )


def together() -> str:
    access, page = current_access(), asked_number("page")
    one, other = (api.entity(access, request.args.get(name, "")) for name in ("id", "other"))
    asked = {"q": request.args.get("q", ""), "mode": _choice("mode", *get_args(Mode))}
    ways: dict[str, tuple[Entity, Entity, Relation]] = {
        "named": (one, other, "mentions"),
        "sent": (one, other, "mail"),
        "received": (other, one, "mail"),
    }

    def passages(way: str, limit: int) -> Mentions:
        first, second, relation = ways[way]
        return api.mentions(access, first.id, second.id, relation, limit=limit, offset=(page - 1) * limit, **asked)

    found, way = {name: passages(name, 0) for name in ways}, _choice("way", *ways)
    if way == "sent" and not found[way].total:
        way = "received"
    found[way] = passages(way, _PAGE_SIZE)
    facets = searching.search(access, found[way].query, asked["mode"], limit=0, senses=False).facets
    subjects = [each for each in facets.get("tags", ()) if each.value not in (one.id, other.id)]
    pages = math.ceil(found[way].total / _PAGE_SIZE)
    shown = {"one": one, "other": other, "way": way, "found": found, "page": page, "pages": pages}
    return render_template("entities/together.html", subjects=subjects, terms=facets.get("terms", ()), **shown)


def lists() -> str:
    saved = [each for each in current_access().saved_searches() if each.query.startswith("list:")]
    return render_template("entities/lists.html", saved=saved)


def checked_list() -> str:
    if not (counts := api.batch_counts(current_access(), _lines())):
        return lists()
    return render_template("entities/checked.html", counts=counts)


def list_matches() -> Response:
    return file_response(api.batch(current_access(), _lines()))


def _lines() -> tuple[str, ...]:
    request.max_content_length = request.max_form_memory_size = LARGEST_LIST
    upload = request.files.get("file")
    return (
        *request.form.get("lines", "").splitlines(),
        *(list_lines(upload.read(), upload.filename or "") if upload else ()),
    )


def _choice(name: str, *choices: Any) -> Any:
    return request.args[name] if request.args.get(name, "") in choices else choices[0]
