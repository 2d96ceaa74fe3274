"""Using the app in Chromium."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


def download(page, figure, label):
    if not page.get_by_role("button", name=label).count():
        page.locator(f".st-key-export-{figure}").get_by_role("button").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return started.value.path()


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)


def go_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)


def in_address(page, name):
    return parse_qs(urlsplit(page.url).query).get(name, [None])[0]


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def on_screen(page, figure, panel, x, y):
    """Where a panel draws these values, after scrolling to it."""
    chart = page.locator(f".st-key-figure-{figure} .js-plotly-plot:visible")
    chart.scroll_into_view_if_needed()
    script = """(chart, [suffix, x, y]) => {
        const [across, up] = ['x', 'y'].map(side => chart._fullLayout[`${side}axis${suffix}`]);
        const box = chart.getBoundingClientRect();
        return [box.left + across._offset + across.l2p(x), box.top + up._offset + up.l2p(y)];
    }"""
    return chart.evaluate(script, [str(panel + 1) if panel else "", float(x), float(y)])
