"""Accessibility checks with axe-core."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

LIGHT_ACCENT = "rgb(99, 66, 214)"
DARK_BACKGROUND = "rgb(18, 20, 27)"
RUN_AXE = """async (options) => {
  // A change of theme causes a rerun, which dims the stale elements. Repeat any scan that overlaps one.
  const isRunning = () => document.querySelector("[data-test-script-state]:not([data-test-script-state=notRunning])");
  let violations;
  let overlapsRerun;
  const observer = new MutationObserver(() => (overlapsRerun = true));
  observer.observe(document.body, { subtree: true, attributeFilter: ["data-test-script-state"] });
  do {
    do await new Promise(requestAnimationFrame);
    while (isRunning());
    overlapsRerun = false;
    // A colour in transition would be measured at an arbitrary value.
    for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    ({ violations } = await axe.run({ resultTypes: ["violations"], ...options }));
  } while (overlapsRerun);
  observer.disconnect();
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}"""


def find_axe_violations(page, **options):
    """Return the rule and the first element of each serious or critical violation. `options` go to `axe.run`."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(RUN_AXE, options)


def find_dark_theme_violations(page):
    """Switch the app to its dark theme, and return the violations of the rules that depend on colour."""
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_test_id("stApp")).to_have_css("background-color", DARK_BACKGROUND)
    expect(page.locator(f'.board [style*="{LIGHT_ACCENT}"]')).to_have_count(0)  # the figure is restyled later
    return find_axe_violations(page, runOnly=["color-contrast", "link-in-text-block"])
