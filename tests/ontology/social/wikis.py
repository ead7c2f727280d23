"""A small German wiki whose categories have a cycle, and ways to turn pages into vectors."""

from xml.sax.saxutils import escape

ARTICLES = {
    "Fußball": (
        "Mannschaften schießen den Ball ins Tor. Stürmer, Torwart und Trainer spielen im Stadion.",
        "Ballspiel",
    ),
    "Handball": ("Mannschaften werfen den Ball ins Tor. Torwart und Trainer spielen in der Halle.", "Ballspiel"),
    "Marathon": ("Läufer laufen eine lange Strecke. Der Sieger des Wettkampfs erhält eine Medaille.", "Laufsport"),
    "Löwe": ("Das Raubtier jagt im Rudel seine Beute. Die Katze hat Fell, Mähne und Krallen.", "Säugetier"),
    "Wolf": ("Das Raubtier jagt im Rudel seine Beute im Wald. Es hat ein graues Fell und heult.", "Säugetier"),
    "Eiche": ("Der Baum wächst im Wald. Er hat Blätter, Wurzeln, Rinde und trägt Eicheln.", "Pflanze"),
    "Geige": ("Das Instrument hat vier Saiten. Musiker streichen es im Orchester mit dem Bogen.", "Musik"),
    "Klavier": ("Das Instrument hat Tasten und Saiten. Musiker geben darauf ein Konzert.", "Musik"),
}
PARENTS = {
    "Ballspiel": ["Sport"],
    "Laufsport": ["Sport"],
    "Säugetier": ["Natur"],
    "Pflanze": ["Natur"],
    "Musik": ["Kunst"],
    "Sport": ["Alles", "Ballspiel"],
    "Natur": ["Alles"],
    "Kunst": ["Alles"],
    "Alles": ["Kunst"],
}
MATCH = "Der Trainer lobte nach dem Sieg im Stadion den Torwart und auch die Stürmer der Mannschaft."


def dump(articles=ARTICLES, parents=PARENTS):
    def page(title, space, text, categories):
        text += "".join(f"\n[[Kategorie:{name}]]" for name in categories)
        return f"<page><title>{title}</title><ns>{space}</ns><revision><text>{escape(text)}</text></revision></page>"

    pages = [page(title, 0, text, [category]) for title, (text, category) in articles.items()]
    pages += [page(f"Kategorie:{title}", 14, "", above) for title, above in parents.items()]
    site = (
        '<siteinfo><dbname>dewiki</dbname><namespaces><namespace key="14">Kategorie</namespace></namespaces></siteinfo>'
    )
    return f'<mediawiki xml:lang="de">{site}{"".join(pages)}</mediawiki>'
