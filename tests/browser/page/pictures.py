"""Redraws the app's icons and the README's screenshot from a served site.

MemoryUsage: python tests/browser/page/pictures.py URL
"""

import base64
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[3]

ICON = """async ([side, dot]) => {
  const [{ drawPose, CANVAS_SIZE: SIZE }, { getLook }, { computePose }] = await Promise.all(
    ["paint", "looks", "pose"].map((name) => import(`./elements/talking-pixel/${name}.js`)));
  const [art, icon] = [SIZE, side].map((size) =>
    Object.assign(document.createElement("canvas"), { width: size, height: size }));
  drawPose(art, getLook("Pia"), computePose({ mood: "idle", speaking: true, viseme: "E" }, null));
  const canvas = icon.getContext("2d");
  canvas.fillStyle = "#bbe8f7";
  canvas.fillRect(0, 0, side, side);
  canvas.imageSmoothingEnabled = false;
  const margin = (side - SIZE * dot) / 2;
  canvas.drawImage(art, margin, margin, SIZE * dot, SIZE * dot);
  return icon.toDataURL().split(",")[1];
}"""

# Freezes rendering mid-sentence, on a frame with an open mouth.
FREEZE = """() => new Promise((resolve) => {
  const pixel = document.querySelector("talking-pixel");
  new MutationObserver(() => {
    const word = String([...CSS.highlights.get("word")][0]);
    if (word !== "anything" || pixel.getAttribute("viseme") !== "E") return;
    window.requestAnimationFrame = Highlight.prototype.add = Highlight.prototype.delete = () => 0;
    resolve();
  }).observe(pixel, { attributes: true });
  document.getElementById("speak").click();
})"""


def main(url):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1120, "height": 720})
        page.goto(url)
        # The large icon leaves the margin that a launcher's mask may cut off.
        for side, dot in ((192, 4), (512, 9)):
            png = base64.b64decode(page.evaluate(ICON, [side, dot]))
            (ROOT / f"web/page/icons/{side}.png").write_bytes(png)
        page.get_by_text("Ready offline").wait_for(timeout=120_000)
        page.get_by_role("button", name="Speak").click()
        page.locator("talking-pixel[speaking]").wait_for()
        page.evaluate(FREEZE)
        # The figures belong to whatever machine this runs on.
        page.screenshot(path=ROOT / "docs/screenshot.png", style="#figures { display: none }")


if __name__ == "__main__":
    main(sys.argv[1])
