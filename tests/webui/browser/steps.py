"""What a user does on a page, and what they see there."""

from contextlib import contextmanager


@contextmanager
def updating(page):
    """Wait for the new panels that the steps inside ask for."""
    page.evaluate("document.querySelector('main').dataset.old = 'yes'")
    yield
    page.locator("main:not([data-old])").wait_for()


def click(page, selector, **options):
    with updating(page):
        page.locator(selector).first.click(**options)


def search(page, text):
    with updating(page):
        page.fill("#q", text)
        page.keyboard.press("Enter")


def pick(page, typed, offered):
    """Type the start of a name, and reach one of the suggestions with the arrow keys."""
    page.fill("#q", typed)
    option = page.get_by_role("option").filter(has_text=offered).first
    count = int(option.locator(".count").inner_text().split()[0])
    for _ in range(int(option.get_attribute("id").rpartition("-")[2]) + 1):
        page.keyboard.press("ArrowDown")
    with updating(page):
        page.keyboard.press("Enter")
    return count


def total(page):
    return int(page.inner_text("#total").split()[0].replace(",", ""))


def texts(page, selector):
    return [each.strip() for each in page.locator(selector).all_text_contents()]


def hit_texts(page, server):
    """The whole text of each document listed."""
    links = page.locator(".hit h3 a").evaluate_all("links => links.map(link => link.pathname)")
    assert links
    return [server.request("GET", f"/api{link}/text", params={"length": 10**6}).json()["text"] for link in links]
