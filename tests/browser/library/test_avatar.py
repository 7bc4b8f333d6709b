"""The <talking-pixel> element embedded in a third-party page."""

import pytest
from playwright.sync_api import expect

EMBED_HTML = """<!doctype html><html lang="en"><title>Embed</title>
<script type="module" src="elements/talking-pixel/talking-pixel.js"></script>
<talking-pixel id="a" text="Hello from a plain page, where I could go on for quite a while.">
</talking-pixel>
<talking-pixel id="b" text="And hello from a second pixel, lower down the page." pitch="-4">
</talking-pixel>"""

RENDER_POSES = """async (cases) => {
  const [{ drawPose, CANVAS_SIZE: SIZE }, { getLook }, { computePose }] = await Promise.all(
    ["paint", "looks", "pose"].map((name) => import(`./elements/talking-pixel/${name}.js`)));
  return cases.map(({ voice = "Pia", time = 0, ...state }) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
    const pose = computePose({ mood: "idle", viseme: "sil", progress: 0, ...state }, time);
    drawPose(canvas, getLook(voice), pose);
    return canvas.toDataURL();
  });
}"""


@pytest.fixture
def embed_page(page, site_server):
    page.route(
        "**/embed.html", lambda route: route.fulfill(body=EMBED_HTML, content_type="text/html")
    )
    page.goto(f"{site_server.url}embed.html")
    return page


def test_every_viseme_mood_and_voice_renders_a_distinct_image(embed_page):
    visemes = "sil PP FF TH DD kk CH SS nn RR aa E I O U".split()
    cases = [{"speaking": True, "viseme": viseme, "time": None} for viseme in visemes]
    cases += [{"mood": mood} for mood in ("loading", "listening", "error")]
    cases += [{"mood": "loading", "progress": 0.5}]
    voices = "Max Ava Zoe Leo Eli Ivy Tom F1 F2 F3 F4 F5 M1 M2 M3 M4 M5 constructor 你好".split()
    cases += [{"voice": voice} for voice in voices]
    assert len(set(embed_page.evaluate(RENDER_POSES, cases))) == len(cases)
    assert len(set(embed_page.evaluate(RENDER_POSES, [{"voice": "Alba"}, {"voice": "alba"}]))) == 1


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_it_idles_unless_motion_is_reduced(embed_page, motion, moves):
    embed_page.emulate_media(reduced_motion=motion)
    count = embed_page.evaluate("""async () => {
      const pixel = document.getElementById("a"), seen = new Set();
      for (let time = 0; time < 20_000; time += 140) {
        performance.now = () => time;
        pixel.setAttribute("mood", "idle");
        seen.add(pixel.shadowRoot.querySelector("canvas").toDataURL());
      }
      return seen.size;
    }""")
    assert count > 5 if moves else count == 1


def test_elements_speak_on_click_and_load_nothing_before(embed_page, site_server, install_snapshot):
    install_snapshot(site_server)
    embed_page.goto(f"{site_server.url}embed.html")
    first, second = embed_page.locator("#a"), embed_page.locator("#b")
    expect(first.get_by_role("img", name="talking pixel")).to_be_visible()
    assert embed_page.workers == []
    assert (
        embed_page.evaluate("performance.getEntries().filter((e) => /assets\\//.test(e.name))")
        == []
    )

    first.get_by_role("button", name="Listen: Hello from").press("Enter")
    expect(first).to_have_attribute("speaking", "", timeout=90_000)
    expect(second).not_to_have_attribute("speaking", "")
    second.click()
    expect(second).to_have_attribute("speaking", "")
    expect(first).not_to_have_attribute("speaking", "")
    expect(first).to_have_attribute("viseme", "sil")
    second.click()
    expect(second).not_to_have_attribute("speaking", "")
    assert len(embed_page.workers) == 1

    # A pixel with no speaker of its own follows the page's.
    embed_page.evaluate(
        "import('./pixeltalk.js').then(({ speak }) => void speak('Anyone at all may talk.'))"
    )
    expect(first).to_have_attribute("speaking", "")
