"""Small labelled sets for the classifiers' tests."""

import json
from itertools import product

from skmt.analyses.classification.records import Example

_THINGS = {
    "animals": ["horse", "owl", "rabbit", "salmon", "wolf", "sparrow"],
    "money": ["loan", "tax", "mortgage", "dividend", "budget", "salary"],
    "music": ["violin", "opera", "piano", "symphony", "choir", "guitar"],
}
SUBJECTS = [
    Example(f"This is a note on the {first} and the {second}.", label, id=f"{first}-{second}")
    for label, things in _THINGS.items()
    for first, second in zip(things, things[1:] + things[:1], strict=True)
]
UNSEEN = {
    "animals": "The giraffe and the zebra graze.",
    "money": "The bank pays interest on the debt.",
    "music": "She plays the cello in an orchestra.",
}
"""They share no content word with the examples."""

OPINIONS = [
    Example(f"I think the {thing} is {word}.", label)
    for label, words in {"pos": ["wonderful", "quick as lightning"], "neg": ["awful", "slow as treacle"]}.items()
    for thing, word in product(["printer", "hotel", "film", "soup"], words)
]


def json_lines(examples):
    return "".join(json.dumps({"id": each.id, "text": each.text, "label": each.label}) + "\n" for each in examples)


def page(title, body, head=""):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "About", "Contact"))
    return f"<html><head><title>{title}</title>{head}</head><body><nav><ul>{menu}</ul></nav><main>{body}</main>"


_PARAGRAPH = "<p>" + "The river was high that spring, and the farmers said that they had never seen so much water. " * 4
ARTICLE = page(
    "Why the river floods",
    "<article><h1>Why the river floods</h1><p>5 min read</p>" + f"<h2>Causes</h2>{_PARAGRAPH * 3}" * 3 + "</article>",
    '<meta property="og:type" content="article"><link rel="canonical" href="https://a.example/blog/why-the-river-floods">',
)
PRODUCT = page(
    "Trail boot",
    '<div class="product" itemtype="https://schema.org/Product"><h1>Trail boot</h1><p>$129.00</p><p>In stock</p>'
    "<button>Add to cart</button><h2>Specifications</h2><ul><li>Leather upper</li><li>Rubber sole</li></ul></div>",
    '<meta property="og:type" content="product"><link rel="canonical" href="https://a.example/products/trail-boot">',
)
THREAD = page(
    "My kettle leaks - Home forum",
    "<h1>My kettle leaks</h1>"
    + '<div class="comment"><p>Joined 2019</p><p>Posts: 12</p><p>I had that too, and my fix was a new seal.</p>'
    "<button>Reply</button><button>Quote</button></div>" * 8,
    '<link rel="canonical" href="https://forum.a.example/threads/my-kettle-leaks.48213/">',
)
MANUAL = page(
    "kettle.boil - Kettle documentation",
    "<h1>kettle.boil</h1>"
    + "<h2>Parameters</h2><p>The function takes a temperature, and returns when the water has reached it.</p>"
    "<h2>Example</h2><pre>import kettle\nwater = kettle.boil(temperature=100, timeout=None)\nprint(water)</pre>" * 4,
    '<meta name="generator" content="Sphinx"><link rel="canonical" href="https://docs.a.example/latest/api/boil.html">',
)
