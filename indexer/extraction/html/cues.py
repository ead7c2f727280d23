"""Words by which sites give away what a page is for. Each group is one cue; the genre model learns what it means."""


def _members(**groups: str) -> dict[str, str]:
    return {word.replace("_", " "): group for group, words in groups.items() for word in words.split()}


ADDRESS_WORDS = _members(
    article="blog blogs news article articles post posts story stories insights resources magazine learn advice "
    "opinion artikel magazin ratgeber wiki recipes recipe reviews",
    forum="forum forums thread threads topic t questions discussion discussions discuss community comments board "
    "boards viewtopic showthread talk answers",
    product="product products p dp item itm ip pd produkt",
    collection="collections collection category categories c shop catalog store browse kategorie men women mens womens",
    documentation="docs doc documentation reference api manual developer developers tutorial handbook latest stable "
    "library man readthedocs help support kb",
    service="services service solutions solution platform features pricing consulting leistungen industries",
    listing="tag tags archive archives list search top directory events jobs courses section latest page author",
)
BODY_WORDS = _members(
    article="post blog article postid news",
    forum="forum forums thread topic discussion viewtopic",
    product="product pdp",
    collection="collection collections catalog plp",
    documentation="docs doc documentation wy",
    listing="archive category listing list",
    home="home homepage landing service services",
)
TITLE_WORDS = _members(
    advice="how what why guide tips best vs ways review ultimate should complete wie warum",
    shop="shop buy sale men women kids collection accessories kaufen",
    forum="forum forums community discussion",
    documentation="docs documentation reference manual api dokumentation",
    service="services service solutions company agency consulting software platform management",
    listing="news latest blog articles reviews archive list",
)
SCHEMA_TYPES = _members(
    article="article newsarticle blogposting recipe scholarlyarticle report",
    forum="discussionforumposting qapage socialmediaposting",
    product="product productgroup offer aggregateoffer",
    list="collectionpage itemlist offercatalog searchresultspage",
    documentation="techarticle apireference",
    service="service localbusiness professionalservice softwareapplication",
)
OPEN_GRAPH = _members(article="article blog", product="product", group="group", website="website")
GENERATORS = _members(
    forum="discourse phpbb vbulletin xenforo mybb flarum nodebb",
    documentation="sphinx docutils mkdocs docusaurus gitbook vitepress doxygen rustdoc javadoc antora asciidoctor "
    "mdbook docbook starlight pdoc",
)
META_NAMES = _members(
    published="article:published_time datepublished ld.datePublished time date pubdate citation_title",
    author="author article:author ld.author parsely-author",
    section="article:section article:tag news_keywords",
    price="og:price:amount product:price:amount price product:availability og:availability sku",
    documentation="docsearch:version docsearch:language readthedocs-project-slug",
)
PHRASES = _members(
    buy="add_to_cart add_to_bag add_to_basket buy_now in_den_warenkorb in_stock out_of_stock sold_out",
    details="specifications specs product_details quantity sku size_guide write_a_review warranty you_may_also_like "
    "description dimensions materials ingredients technische_daten",
    browse="sort_by sort filter filters low_to_high high_to_low best_selling quick_view quick_add clear_all results "
    "items sortieren",
    paging="load_more show_more next_page older_posts view_more mehr_laden",
    more="read_more continue_reading weiterlesen",
    discussion="reply replies quote joined posts thread threads member likes answered asked upvote points beiträge "
    "antworten zitieren",
    byline="min_read minute_read minutes_read written_by about_the_author published updated related_articles "
    "related_posts recent_posts leave_a_reply leave_a_comment share_this lesezeit",
    essay="conclusion table_of_contents final_thoughts key_takeaways pros cons bottom_line fazit",
    manual="on_this_page edit_this_page edit_on_github parameters returns syntax example examples see_also "
    "was_this_page_helpful installation api_reference usage prerequisites getting_started deprecated",
    pitch="get_started request_a_demo book_a_demo get_a_demo free_trial get_a_quote request_a_quote talk_to "
    "contact_sales why_choose our_services our_clients trusted_by get_in_touch schedule_a book_a how_it_works",
    learn="learn_more mehr_erfahren",
)
"""Looked for in buttons, captions and headings."""

VOICES = {
    "i": ("i", "my", "i'm", "i’m", "me", "ich"),
    "we": ("we", "our", "us", "wir", "unsere"),
    "you": ("you", "your", "du", "ihre"),
    "past": ("was", "were", "said", "had", "war", "wurde"),
}
ROLES = ("<article>", "<form>", "<table>", "comment", "related", "author", "filter", "review", "card", "faq", "product")
"""Parts of a page, as `features` names them, whose share of its text is counted."""
