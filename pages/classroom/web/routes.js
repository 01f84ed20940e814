// @ts-check
// Conversions between URLs and routes (`page/step?settings`), as in course/routes.py.

const MANUAL_PREFIX = "manual.";
const UNAFFECTED_PARAMETERS = ["step", "seed", "present", "figure", "deck"]; // no answer changes these
const NON_ROUTE_PARAMETERS = ["step", "traced", "present", "figure", "deck"];

export const getCurrentPage = () => location.pathname.split("/").at(-1);

/**
 * Return `parameters` without the answer, and without the changes that answering made to a step.
 * `reset_answer` in course/answer_parameter.py does the same on the server.
 * @param {URLSearchParams} parameters
 */
export function resetAnswer(parameters) {
  const entries = [...parameters];
  if (!parameters.has("answer") || !parameters.has("step"))
    return new URLSearchParams(entries.filter(([name]) => name !== "answer"));
  const unaffected = entries.filter(([name]) => UNAFFECTED_PARAMETERS.includes(name));
  const manual = entries
    .filter(([name]) => name.startsWith(MANUAL_PREFIX))
    .map(([name, text]) => [name.slice(MANUAL_PREFIX.length), text]);
  return new URLSearchParams([...manual, ...unaffected]);
}

/** Return the route of the current URL, without the answer or the display mode. */
export function getCurrentRoute() {
  const parameters = resetAnswer(new URLSearchParams(location.search));
  const path = [getCurrentPage(), parameters.get("step")].filter(Boolean).join("/");
  for (const name of NON_ROUTE_PARAMETERS) parameters.delete(name);
  return `${path}?${parameters}`.replace(/\?$/, "");
}

/**
 * Return the relative URL of `route`.
 * @param {string} route
 */
export function buildHref(route) {
  const [, page, step, settings] = route.match(/^([a-z-]+)\/?([a-z-]*)\??(.*)$/s) ?? [];
  const query = [step && `step=${step}`, settings].filter(Boolean).join("&");
  return `${page}?${query}`.replace(/\?$/, "");
}
