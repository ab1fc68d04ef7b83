"""A real browser, Chromium, held as a player holds a phone. It can reach loopback alone."""

import shutil

from selenium.webdriver import Chrome, ChromeOptions, ChromeService
from selenium.webdriver.common.by import By

from tests.device import LOOPBACK

PHONE = 390, 844
TELEVISION = 1280, 720
CHROMIUM = shutil.which("chromium")
DRIVER = shutil.which("chromedriver")


def start_chromium():
    options = ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for argument in (
        "--headless=new",
        "--no-sandbox",  # which root cannot have
        "--disable-gpu",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
    ):
        options.add_argument(argument)
    driver = Chrome(options, ChromeService(DRIVER))
    driver.command_executor.client_config.timeout = 60  # seconds for one command
    return driver


class Browser:
    """One device's browser, with nothing left of an earlier test. Touches are real events."""

    def __init__(self, driver, wait_until, size):
        self.driver = driver
        self.wait_until = wait_until
        self._open_fresh_tab()
        self.command("Network.clearBrowserCookies")
        self.command("Network.clearBrowserCache")
        self.resize(size)

    def _open_fresh_tab(self):
        """A tab that has slept stays hidden, and a touch on a hidden one is never answered."""
        earlier = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        fresh = self.driver.current_window_handle
        self.driver.switch_to.window(earlier)
        self.driver.close()
        self.driver.switch_to.window(fresh)

    def command(self, name, **values):
        return self.driver.execute_cdp_cmd(name, values)

    def resize(self, size):
        is_phone = min(size) < 500
        self.command(
            "Emulation.setDeviceMetricsOverride",
            width=size[0],
            height=size[1],
            deviceScaleFactor=2 if is_phone else 1,
            mobile=is_phone,
        )
        self.command("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=5)

    def open(self, port):
        self.driver.get(f"http://{LOOPBACK}:{port}/")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def text(self, selector="body"):
        """What can be read in the first element that matches, or "" if none does."""
        script = "var e = document.querySelector(arguments[0]); "
        return self.run(f"{script}return e && e.checkVisibility() ? e.innerText : ''", selector)

    def wait_for_text(self, words, selector="body"):
        self.wait_until(lambda: words in self.text(selector))

    def middle_of(self, selector, words=""):
        """Wait for a visible element with those words, scroll to it, and return its middle."""
        script = """
            const found = [...document.querySelectorAll(arguments[0])].find(
                (each) => each.checkVisibility() && each.innerText.includes(arguments[1]));
            if (!found) return null;
            found.scrollIntoView({block: "nearest"});
            const box = found.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        """
        found = []

        def is_found():
            found.append(self.run(script, selector, words))
            return found[-1] is not None

        self.wait_until(is_found)
        return found[-1]

    def touch(self, kind, *points):
        """Send a "touchStart", "touchMove" or "touchEnd", with the fingers that are down."""
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        self.command("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)

    def tap(self, selector, words=""):
        self.touch("touchStart", self.middle_of(selector, words))
        self.touch("touchEnd")

    def type(self, selector, text):
        self.middle_of(selector)
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(text)

    def errors(self):
        """What scripts have thrown or been refused. A lost connection is no error."""
        entries = self.driver.get_log("browser")
        return [each["message"] for each in entries if each["source"] != "network"]

    def leave(self):
        self.driver.get("about:blank")
