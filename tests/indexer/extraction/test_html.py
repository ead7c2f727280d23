import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.extraction.html.blocks import lay_out, parse
from indexer.extraction.html.features import LayoutArrays
from indexer.extraction.html.main_content import likeliest_blocks
from tests.indexer.extraction.samples import main_text, read

PROSE = "The keepers counted the herons along the river at dawn, and found rather more nests than in any year before."


def site(paragraphs, links):
    menu = "".join(f'<li><a href="/{n}">Tigers {n}</a></li>' for n in range(links))
    story = "".join(f"<p>Day {n}. {PROSE}</p>" for n in range(paragraphs))
    return (
        f'<body><div class="wrap has-sidebar"><div id="top"><ul>{menu}</ul></div><div><h1>Herons</h1>{story}</div>'
        '<div class="site-footer"><p>Tigers Limited. All rights reserved.</p></div></div><script>tigers()</script>'
    )


@pytest.mark.parametrize(("paragraphs", "links"), [(1, 2), (1, 40), (3, 25), (8, 60), (60, 5)])
def test_menus_and_footers_are_searchable_but_not_main(paragraphs, links):
    content = read("a.html", site(paragraphs, links))
    assert main_text(content).count(PROSE) == paragraphs
    assert "Tigers" not in main_text(content)
    assert content.text.count("Tigers") == links + 1
    assert "tigers()" not in content.text


@pytest.mark.parametrize("rows", [1, 100])
def test_a_page_without_a_frame_is_all_main(rows):
    content = read("a.html", "bare words<table>" + "<tr><td>oak</td><td>12</td></tr>" * rows + "</table>")
    assert (content.text, content.main_length) == ("bare words" + "\n\noak\t12" * rows, None)


def test_cells_with_lists_links_and_enormous_spans():
    table = '<table><tr><td colspan="2000000000" rowspan="65534"><ul><li>oak<li><a href="x">ash</a></ul><td>elm'
    assert read("a.html", table).text.split() == ["oak", "ash", "elm"]


def test_inline_markup_does_not_split_words():
    assert read("a.html", "<p>her<b>on</b>s<br>nest <i>here</i></p><p>too").text == "herons\nnest here\n\ntoo"


def test_deep_nesting():
    assert read("a.html", "<div>" * 5000 + "heron").text == "heron"


def test_xhtml_may_close_its_title_at_once():
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/><script src="a"/></head><body>heron</body></html>'
    assert read("a.xhtml", page).text == "heron"


@pytest.mark.parametrize(("charset", "word"), [("koi8-r", "да"), ("iso-8859-15", "œuf"), ("shift_jis", "鷺")])
def test_an_encoding_declared_only_in_a_header_or_a_meta_tag(charset, word):
    assert read("", f"<p>{word}".encode(charset), content_type=f'text/html; Charset="{charset}"').text == word
    assert read("a.html", f'<!--{" " * 3000}--><meta charset="{charset}"><p>{word}'.encode(charset)).text == word


def test_the_servers_type_outranks_the_address():
    assert read("paper.pdf", "<p>Please log in", content_type="text/html").type == "html"
    assert read("README.md", "# Herons", content_type="text/plain").type == "markdown"


def test_dublin_core():
    content = read(
        "a.html",
        '<html lang="de-AT"><title>Reiher</title><meta name="DC.creator" content="Brandt, Zoë">'
        '<meta name="DC.creator" content="Ali"><meta name="dcterms.issued" content="5.3.2024">'
        '<meta name="keywords" content="Vögel, Flüsse"><p>Text',
    )
    assert (content.title, content.author, content.date) == ("Reiher", "Brandt, Zoë; Ali", "2024-03-05")
    assert (content.language, content.keywords) == ("de", ("Vögel", "Flüsse"))


def test_linked_data_and_the_sites_name():
    content = read(
        "a.html",
        '<title>Herons | River News</title><meta property="og:site_name" content="River News">'
        '<script type="application/ld+json">{broken</script><script type="application/ld+json">'
        '{"@graph": [{"author": {"name": "Zoë"}, "datePublished": "2024-03-05T10:00"}]}</script><p>Text',
    )
    assert (content.title, content.author, content.date) == ("Herons", "Zoë", "2024-03-05")


def test_a_junk_title_gives_way_to_the_heading():
    assert read("a.html", "<title>Untitled Document</title><h1>Herons</h1>").title == "Herons"


@pytest.mark.parametrize("title", ["Node.js", "Introduction to Node.js", "Page 3 girls", "1984", "Writing a README.md"])
def test_real_titles_are_kept(title):
    assert read("a.html", f"<title>{title}</title>").title == title


SOUP = ["<div>", "</div>", "<nav>", "</nav>", "<p>", "<a href=x>", "</a>", "<td>", "<b>", "<br>", "oak ", "ash. " * 30]


@given(st.lists(st.sampled_from(SOUP), max_size=150))
def test_tag_soup_loses_no_word_and_its_arrays_match_a_walk_up_the_tree(parts):
    source = "elm " + "".join(parts)
    assert sorted(read("a.html", source).text.split()) == sorted(parse(source).body.text(separator=" ").split())
    layout = lay_out(parse(source))
    chains = [[holder] for holder in layout.holders]
    for chain in chains:
        while chain[-1]:
            chain.append(layout.parents[chain[-1]])
    sizes = [sum(len(t) for t, c in zip(layout.texts, chains, strict=True) if e in c) for e in range(len(layout.tags))]
    page = LayoutArrays(layout)
    assert page._by_element(page.lengths).tolist() == sizes
    around = [next((e for e in chain if sizes[e] >= 200), 0) for chain in chains]
    assert page._smallest_around(np.full(len(chains), 200)).tolist() == around
    in_nav = [min((sizes[e] / sizes[0] for e in chain if layout.tags[e] == "nav"), default=2) for chain in chains]
    assert page.role_share("<nav>").tolist() == pytest.approx(in_nav)
    assert np.isfinite(np.log1p(page.features())).all()


@given(st.lists(st.tuples(st.floats(0.01, 1), st.integers(1, 500)), min_size=1, max_size=8))
def test_no_choice_of_blocks_has_a_better_expected_f1(blocks):
    def f1(chosen):
        kept = [block for block, keep in zip(blocks, chosen, strict=True) if keep]
        return sum(p * n for p, n in kept) / (sum(n for _, n in kept) + sum(p * n for p, n in blocks))

    best = max(f1([bits >> n & 1 for n in range(len(blocks))]) for bits in range(2 ** len(blocks)))
    assert f1(likeliest_blocks(*np.array(blocks).T)) == pytest.approx(best)


def test_a_large_page_keeps_its_structure_beside_a_part_that_nests_too_deep():
    script = "<script>" + r'"<div><\/div>",' * 200 + "</script>"
    page = f"<html>{script}<!-- {'<nav>' * 200} --><nav><div>menu</div></nav>{'<div>a<B>b' * 6000}"
    content = read("a.html", page)
    assert main_text(content).split() == ["ab"] * 6000
    assert content.text.endswith("menu")


def test_a_tag_with_endless_attributes_loses_only_the_late_ones():
    attributes = " ".join(f'a{number}="<{number}>"' for number in range(200_000))
    content = read("a.html", f"<html lang=de {attributes}><p {attributes}>Reiher</p><p>nisten")
    assert (content.text, content.language) == ("Reiher\n\nnisten", "de")


def test_the_labels_of_a_drawing_are_searchable():
    content = read("a.html", "<p>Sales</p><svg><style>a {fill: red}</style><text>Walrus feed</text></svg>")
    assert (content.text, content.main_length) == ("Sales\n\nWalrus feed", len("Sales"))
