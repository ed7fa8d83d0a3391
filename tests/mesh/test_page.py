"""The test page, in Chromium."""

import json

from playwright.sync_api import expect

expect.set_options(timeout=30_000)
HTML = "<img src=x onerror=\"document.title='hacked'\"><b>bold</b>"


def run(page):
    with page.expect_response(lambda response: "_mesh" not in response.url):
        page.click("#run")
    page.wait_for_selector("#output[aria-busy=false]")


def table(page):
    return page.eval_on_selector_all("#rows tr", "rows => rows.map(row => [...row.cells].map(c => c.textContent))")


def test_a_user_picks_runs_chains_and_sees_a_failure(three, browser):
    requests, errors = [], []
    browser.on("request", lambda request: requests.append(request.url))
    browser.on("pageerror", lambda error: errors.append(error))
    browser.goto(three.a.url)
    run(browser)  # the first route's example
    assert table(browser) == [["BookName", "Sales"], ["Book A", "65"]]
    expect(browser.locator("#nodes .label")).to_have_text(["a", "b", "c"])
    expect(browser.locator("#nodes .number").first).to_contain_text(" ms")

    browser.click("#chain")
    browser.select_option("#route", label="/BookSales")
    browser.uncheck("#peers [value=c]")
    browser.fill("[name=sort]", "Sales")
    run(browser)
    assert table(browser)[1:] == [["Book B", "1"], ["Book C", "7"], ["Book A", "100"]]
    widths = [bar.bounding_box()["width"] for bar in browser.locator("#chart .bar").all()]
    assert [round(100 * width / widths[-1]) for width in widths] == [1, 7, 100]

    browser.click("#unchain")
    browser.select_option("#route", label="/broken")
    browser.fill(".argument[name=on]", "b")
    run(browser)
    expect(browser.locator("#error")).to_contain_text('node "b": the function broken failed')
    expect(browser.locator("#result")).to_be_hidden()
    browser.check("[name=partial]")
    run(browser)
    expect(browser.locator("#partial")).to_have_text("Partial result: it lacks the rows of b.")

    browser.select_option("#route", label="/many")
    browser.fill(".argument[name=n]", "150")
    run(browser)
    assert len(table(browser)) == 201
    browser.click("#more")
    assert len(table(browser)) == 301
    assert not errors and all(url.startswith(three.a.url) for url in requests)


def test_html_stays_text_and_wide_data_fits_a_phone(network, browser):
    rows = [{HTML: HTML, "wide": "w" * 300, "id": 2**63 + 1, "n": -1.25}, {HTML: {"in": HTML}, "n": 2}]
    source = f"from streamkit.mesh import Mesh\napp = Mesh()\napp.route('/rows')(lambda: {rows!r})"
    (network.folder / "app.py").write_text(source)
    problem = json.dumps({"error": HTML}).encode()
    network.name("x", network.mock(lambda request: request.wfile.write(b"HTTP/1.0 500 No\r\n\r\n" + problem)))
    node = network.start("a", app=network.folder / "app.py", env={"STREAMKIT_MESH_TOKEN": "0123456789abcdef"})
    browser.set_viewport_size({"width": 320, "height": 640})
    browser.goto(node.url)
    for token, shown in (("wrong", "#error"), ("0123456789abcdef", "#request")):
        browser.fill("#token", token)
        browser.click("#login button")
        expect(browser.locator(shown)).to_be_visible()
    run(browser)
    expect(browser.locator("#cause")).to_have_text(f'node "x": {HTML}')
    browser.check("[name=partial]")
    run(browser)
    assert table(browser) == [
        [HTML, "wide", "id", "n"],
        [HTML, "w" * 300, str(2**63 + 1), "-1.25"],
        [json.dumps({"in": HTML}, separators=",:"), "", "", "2.00"],
    ]
    expect(browser.locator("#chart .label").first).to_contain_text(HTML)
    assert browser.locator("img, b").count() == 0 and browser.title() == "a · streamkit mesh"
    assert browser.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_page_from_another_origin_can_neither_read_nor_drive_a_node(three, browser):
    other = three.mock(lambda request: request.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<p>"))
    before = three.c.log.count("hunter2")  # the function logs this whenever it runs
    browser.goto(other)
    readable = browser.evaluate(
        """async url => {
            const loaded = (name, src) => new Promise(done =>
                document.body.append(Object.assign(document.createElement(name), {src, onload: done, onerror: done})));
            await Promise.all(["img", "script", "iframe"].map(name => loaded(name, url)));
            await fetch(url, { method: "POST", mode: "no-cors", body: "[]" }).catch(() => {});
            return fetch(url).then(() => true, () => false);
        }""",
        three.c.url + "/broken?on=c",
    )
    assert not readable and three.c.log.count("hunter2") == before
    browser.goto(three.c.url + "/broken?on=c")
    assert three.c.log.count("hunter2") > before
