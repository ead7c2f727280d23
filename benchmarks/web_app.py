"""The web application on the Reuters stories: 20 clients while they are indexed, then clicks in a browser."""

import argparse
import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from urllib.parse import urlencode

import requests
from playwright.sync_api import Page

from benchmarks.harness import corpus_texts, print_table, write_folder
from benchmarks.serving import Server, chromium, serving

CLIENTS = 20
READING_SECONDS = 1.0
"""A client waits this long between two requests, on average."""
SEARCHES = [
    ("oil", "price"),
    ("is:wn:capital.n.03", "capital"),
    ("is:wn:grain.n.02", "export", "is:wn:country.n.02"),
    ("is:wn:company.n.01", "profit"),
    ('"interest rate"', "is:wn:depository_financial_institution.n.01"),
    ("is:wn:metallic_element.n.01", "mine", "strike"),
    ("said", "mln"),
]
CLICKS = {
    "A cluster on the map": ".map .cluster:not(.selected)",
    "A query on the map": ".map .node",
    "A branch of the tag tree": ".facet-tree .value",
    "Leaving out a term": ".facet-terms .exclude",
    "A tag in a cloud": ".cloud.semantic a",
    "The next page": ".pager [rel=next]",
}
# From the click until the frame after the one in which the new panels were laid out and painted.
_TIMED_CLICK = """link => new Promise(done => {
    const start = performance.now();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    }).observe(document.body, {childList: true});
    link.dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true}));
})"""


def client(server: Server, seed: int, stop: Event) -> list[tuple[bool, float]]:
    """Whether each request succeeded, and its milliseconds."""
    chance, answers = random.Random(seed), []
    while not stop.wait(chance.uniform(0, 2 * READING_SECONDS)):
        path = chance.choice(["/", "/api/search", "/api/clusters", "/api/suggest"])
        start = time.perf_counter()
        try:
            succeeded = server.request("GET", path, params={"q": chance.choice(SEARCHES)}).status_code == 200
        except requests.RequestException:
            succeeded = False
        answers.append((succeeded, 1000 * (time.perf_counter() - start)))
    return answers


def under_load(server: Server) -> None:
    stop, start = Event(), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client, server, seed, stop) for seed in range(CLIENTS)]
        try:
            server.wait_until_idle()
        finally:
            stop.set()
    answers = [answer for each in clients for answer in each.result()]
    errors = sum(not succeeded for succeeded, _ in answers)
    median = statistics.median(milliseconds for _, milliseconds in answers)
    print_table(
        ["While indexing", "Seconds", "Requests", "Errors", "Median ms"],
        [[f"{CLIENTS} clients", f"{time.perf_counter() - start:.0f}", len(answers), errors, f"{median:.0f}"]],
    )


def timed_clicks(page: Page, server: Server, selector: str) -> list[float]:
    """Each click asks for something that the server has not been asked before."""
    times = []
    for queries in SEARCHES:
        page.goto(server.link("/?" + urlencode({"q": queries}, doseq=True)))
        if page.locator(selector).count():
            times.append(page.locator(selector).first.evaluate(_TIMED_CLICK))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="auto")
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_folder(Path(scratch, "reuters"), corpus_texts("reuters"))
        with serving(Path(scratch, "home"), folder, "--engine", parser.parse_args().engine) as server:
            under_load(server)
            # The idle daemon now loads the RDF store, once. The clicks are timed when it has.
            while server.request("GET", "/sparql", params={"query": "ASK {}"}).status_code == 503:
                time.sleep(1)
            with chromium() as browser:
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                times = {name: timed_clicks(page, server, selector) for name, selector in CLICKS.items()}
            engine = server.request("GET", "/api/status").json()["engine"]
    times["All"] = [each for some in times.values() for each in some]
    rows = [[name, len(some), f"{statistics.median(some):.0f}", f"{max(some):.0f}"] for name, some in times.items()]
    print_table([f"From a click to every panel painted ({engine})", "Clicks", "Median ms", "Slowest ms"], rows)


if __name__ == "__main__":
    main()
