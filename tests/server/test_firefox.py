"""The main path in Firefox. Playwright drives only a build of its own, so this takes Selenium."""

import os
import shutil

import pytest

webdriver = pytest.importorskip("selenium.webdriver", reason="needs selenium")
Keys = webdriver.Keys
Wait = pytest.importorskip("selenium.webdriver.support.wait").WebDriverWait
WAIT = """
const [selector, text, done] = arguments;
const look = () => {
  const found = [...document.querySelectorAll(selector)].find((e) => e.textContent.includes(text));
  found ? done(found) : setTimeout(look, 30);
};
look();
"""


@pytest.fixture
def firefox(tmp_path):
    program = os.environ.get("FIREFOX") or shutil.which("firefox") or shutil.which("firefox-esr")
    if not (program and (driver := os.environ.get("GECKODRIVER") or shutil.which("geckodriver"))):
        pytest.skip("needs firefox and geckodriver on the PATH, or in FIREFOX and GECKODRIVER")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as started:
        yield started


@pytest.mark.filterwarnings("ignore:Implicitly cleaning up <HTTPError")  # Selenium, as it quits
def test_from_a_word_to_its_entry(bench, firefox, tmp_path):
    def see(selector, text=""):
        return firefox.execute_async_script(WAIT, selector, text)

    def press(*keys):
        webdriver.ActionChains(firefox).send_keys(*keys).perform()

    firefox.get(f"{bench.url}#tab=text")
    see("#text").send_keys("We caught a bass in the lake.")
    see("#tagged mark", "bass")
    see("#search").send_keys("mole", Keys.ENTER)
    assert see(".stage svg").size["width"] > 200

    see("#sense-2").click()
    see("#define-sense").click()
    press(Keys.TAB, "A <b>spot</b>", Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    see("body:not(:has(dialog)) .definition", "A <b>spot</b>")
    press("]")
    see(".kwic")
    press("j", "1")
    see(".pending", "1 line")
    firefox.refresh()
    see(".pending", "1 line")
    see("#sense-2[aria-pressed=true]")
    press("u")
    see(".toast", "Undone")

    see("#tab-label").click()
    see("#answer:focus")
    press("2", *[Keys.RIGHT] * 9)
    see("#learned", "has learned")
    assert len(bench.stored("mole").labels) == 1

    see("#tab-sketch").click()
    see(".relation a")
    see("#tab-entry").click()
    see(".entry-tab .opener").click()
    see(".menu button", "TEI").click()
    saved = tmp_path / "mole.tei.xml"
    Wait(firefox, 30, 0.1).until(
        lambda _: saved.exists() and "A &lt;b&gt;spot" in saved.read_text()
    )
