"""A page object that drives the app by ARIA roles and accessible names, and its fixtures."""

import pytest
from playwright.sync_api import expect

from browser.conftest import TIMEOUT_MS
from browser.warm_start import StartupSnapshot

expect.set_options(timeout=TIMEOUT_MS)

CAPTURE_MEDIA_HANDLERS = """
  window.mediaHandlers = {};
  MediaSession.prototype.setActionHandler = (action, handler) =>
    (mediaHandlers[action] = handler);"""


class AppPage:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.set_default_timeout(TIMEOUT_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.text_box = page.get_by_role("textbox", name="Text to speak")
        self.pixel = page.locator("talking-pixel")
        self.book = page.get_by_role("document", name="Book")

    def click_button(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def start_speaking(self, text=None):
        if text is not None:
            self.text_box.fill(text)
        # Under CPU contention, a short utterance can start and end between two polls.
        self.pixel.evaluate("""(pixel) => {
          const onMutation = () => (window.hasSpoken ||= pixel.hasAttribute("speaking"));
          window.hasSpoken = false;
          new MutationObserver(onMutation).observe(pixel, { attributeFilter: ["speaking"] });
        }""")
        self.click_button("Speak")
        self.wait_until(
            "() => hasSpoken || document.querySelector('talking-pixel[speaking]') !== null"
        )

    def wait_for_silence(self):
        expect(self.pixel).not_to_have_attribute("speaking", "")

    def expect_text(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def expect_alert(self, text):
        expect(self.page.get_by_role("alert").filter(has_text=text)).to_be_visible()

    def choose_file(self, name, data):
        with self.page.expect_file_chooser() as chooser:
            self.click_button("Open")
        data = data.encode() if isinstance(data, str) else data
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": data})

    def open_book(self, name, data, title):
        self.choose_file(name, data)
        expect(self.page.get_by_role("heading", level=2, name=title, exact=True)).to_be_visible()

    def wait_until(self, function, argument=None):
        """Like wait_for_function, which a strict Content Security Policy forbids."""
        poll = f"""async (argument) => {{
          for (const end = Date.now() + {TIMEOUT_MS}; Date.now() < end; ) {{
            const value = await ({function})(argument);
            if (value) return value;
            await new Promise((resolve) => setTimeout(resolve, 15));
          }}
          throw new Error("timeout waiting for the condition");
        }}"""
        return self.page.evaluate(poll, argument)

    def get_highlights(self, kind="word"):
        return self.page.evaluate("k => [...CSS.highlights.get(k)].map(String)", kind)

    def wait_for_highlight(self, text, kind="word"):
        """Wait until a visible highlight of `kind` starts with `text`."""
        self.wait_until(
            """([text, kind]) => [...CSS.highlights.get(kind) ?? []].some((range) => {
              const box = range.getClientRects()[0];
              const view = range.startContainer.parentElement.closest(".scroll");
              const { top, bottom } = view.getBoundingClientRect();
              return String(range).startsWith(text) && box?.top >= top && box.bottom <= bottom;
            })""",
            [text, kind],
        )

    def scroll_to_word(self, word, selector="#pages p"):
        return self.page.evaluate(
            """([word, selector]) => {
              const node = [...document.querySelectorAll(selector)]
                .find((element) => element.textContent.includes(word)).firstChild;
              const range = new Range();
              range.setStart(node, node.data.indexOf(word));
              range.setEnd(node, range.startOffset + word.length);
              const view = node.parentElement.closest(".scroll");
              const below = range.getBoundingClientRect().y - view.getBoundingClientRect().y;
              view.scrollTop += below - 60;
              const { x, y, width, height } = range.getBoundingClientRect();
              return [x + width / 2, y + height / 2];
            }""",
            [word, selector],
        )

    def download_export(self, label):
        self.page.get_by_role("radio", name=label).check()
        with self.page.expect_download() as download:
            self.click_button("Download")
        return download.value

    def reset_state(self):
        self.page.evaluate("document.querySelector('dialog[open]')?.close()")
        self.page.emulate_media(color_scheme="light")
        self.page.set_viewport_size({"width": 1280, "height": 720})
        self.click_button("Stop")
        self.page.evaluate(
            """document
              .querySelectorAll("#close-book, .notice > :last-child, #presets > :first-child")
              .forEach((button) => button.click())"""
        )


@pytest.fixture(scope="package")
def shared_app(browser, site_url):
    context = browser.new_context(service_workers="block")
    app = AppPage(context.new_page())
    app.page.add_init_script(CAPTURE_MEDIA_HANDLERS)
    app.page.goto(site_url)
    app.expect_text("What shall I read?")
    yield app
    context.close()


@pytest.fixture(scope="package")
def startup_snapshot(shared_app):
    return StartupSnapshot.read_from(shared_app.page)


@pytest.fixture
def app(shared_app):
    """The shared page, with its engine loaded. Teardown resets its state."""
    shared_app.page.bring_to_front()
    yield shared_app
    shared_app.reset_state()
    errors, shared_app.errors[:] = list(shared_app.errors), []
    assert errors == []


@pytest.fixture
def new_app(page):
    """A blank page in a new browser context, with empty storage."""
    app = AppPage(page)
    yield app
    assert app.errors == []


@pytest.fixture
def warm_app(new_app, site_server, install_snapshot):
    """Like `new_app`, but the engine at `site_url` starts from a snapshot."""
    install_snapshot(site_server)
    return new_app
