"""Using the app in Chromium.

While a script runs, Streamlit keeps what the last run drew, some of it hidden, so a thing may be on the page twice.
Playwright does not wait when it finds two, but fails. So these functions let the run end before they act.
"""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from benchmarks.driver import settle

expect.set_options(timeout=60_000)


def expect_text(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()


def element(page, key):
    settle(page, 0)
    return page.locator(f".st-key-{key}:visible")


def downloaded_by(button):
    with button.page.expect_download() as started:
        button.click()
    return started.value.path()


def download_table(page, name):
    return downloaded_by(element(page, f"csv-{name}").get_by_role("button"))


def download(page, figure, label):
    menu = element(page, f"export-{figure}")
    if not page.get_by_role("button", name=label).count():
        menu.get_by_role("button").click()
    return downloaded_by(page.get_by_role("button", name=label))


def upload(page, path, into="data"):
    """`into` is the name that the page gives its `file_drop`."""
    settle(page, 0)
    page.locator(f"[class*=st-key-drop-{into}-]:visible input[type=file]").first.set_input_files(path)


def go_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(title)


def in_address(page, name):
    return parse_qs(urlsplit(page.url).query).get(name, [None])[0]


def choose(page, label, option):
    settle(page, 0)
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def on_screen(page, figure, panel, x, y):
    """Where a panel draws these values, after scrolling to it."""
    chart = element(page, f"figure-{figure}").locator(".js-plotly-plot")
    chart.scroll_into_view_if_needed()
    script = """(chart, [suffix, x, y]) => {
        const [across, up] = ['x', 'y'].map(side => chart._fullLayout[`${side}axis${suffix}`]);
        const box = chart.getBoundingClientRect();
        return [box.left + across._offset + across.l2p(x), box.top + up._offset + up.l2p(y)];
    }"""
    return chart.evaluate(script, [str(panel + 1) if panel else "", float(x), float(y)])
