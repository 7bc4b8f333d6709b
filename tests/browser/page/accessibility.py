from pathlib import Path

AXE_PATH = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"

LIST_VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
  ({ id, impact, nodes }) => `${impact} ${id}: ${nodes.map((node) => node.target)}`)"""


def find_violations(page):
    """Return axe-core's violations for the page's current state."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_PATH.read_text())
    return page.evaluate(LIST_VIOLATIONS)
