// @ts-check
// The entry point of every page of the book: it sets up the steps, the progress display and printing.
import { PROGRESS_CHANGE_EVENT, readProgress, bindFileButtons, writeProgress } from "../../../ui/progress_store.js";
import { queryAll, Step } from "./step.js";

const steps = queryAll(document, "figure").map((node) => new Step(node));

function renderProgress() {
  const progress = readProgress();
  for (const node of queryAll(document, "[data-steps]")) {
    const stepIds = node.dataset.steps?.split(" ") ?? [];
    const completedCount = stepIds.filter((stepId) => progress.steps.includes(stepId)).length;
    node.classList.toggle("done", completedCount === stepIds.length);
    for (const output of queryAll(node, "output")) output.textContent = String(completedCount);
  }
  const [, lesson, step] = progress.last.match(/^([a-z-]+)\/([a-z-]+)/) ?? [];
  for (const link of queryAll(document, ".resume"))
    Object.assign(link, { href: `${lesson}.html#${step}`, hidden: !step });
}

function setUpProgress() {
  for (const type of [PROGRESS_CHANGE_EVENT, "storage", "pageshow"]) addEventListener(type, renderProgress);
  renderProgress();
  for (const node of queryAll(document, ".progress")) {
    bindFileButtons(node);
    queryAll(node, ".clear")[0].onclick = () =>
      confirm("Clear all your progress in this browser?") && writeProgress(null);
  }
}

function renderPrintedFigures() {
  document.body.classList.add("printing"); // gives the containers their printed width
  for (const { figure } of steps) {
    const { name, defaults, examples, actionValues } = figure.spec;
    for (const container of queryAll(document, `.on-paper[data-figure="${name}"]`)) {
      const isRevealed = "revealed" in container.dataset;
      figure.renderForPrint(container, isRevealed ? (examples.skip ?? actionValues ?? defaults) : defaults, isRevealed);
    }
  }
}

function removePrintedFigures() {
  document.body.classList.remove("printing");
  for (const container of queryAll(document, ".on-paper")) container.replaceChildren();
}

/** On a phone each figure lengthens the page as it loads, and not every browser has scroll anchoring. */
function anchorScrollUntilInteraction() {
  const observer = new ResizeObserver(() => document.getElementById(location.hash.slice(1))?.scrollIntoView());
  observer.observe(document.body);
  for (const type of ["pointerdown", "keydown", "wheel"])
    addEventListener(type, () => observer.disconnect(), { passive: true });
}

/** Load the figure that the URL points to first. */
async function loadFigures() {
  const firstStep = steps.find(({ section }) => `#${section.id}` === location.hash) ?? steps.at(0);
  await firstStep?.figure.loadVariants();
  for (const step of steps) if (step !== firstStep) await step.figure.loadVariants();
  document.body.dataset.loaded = "";
}

setUpProgress();
addEventListener("beforeprint", renderPrintedFigures);
addEventListener("afterprint", removePrintedFigures);
if (!history.state) anchorScrollUntilInteraction();
loadFigures();
