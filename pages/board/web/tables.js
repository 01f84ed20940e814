// @ts-check
// The content of table panels: Python's, or a table of what voters.js finds at the handles' current positions.
import { neighbourhood } from "./neighbourhood.js";
import { findVoters } from "./voters.js";

/** @typedef {{ table: TablePanel, plane: PlanePanel, classNames: string[], values: SceneValues }} TableInputs */
/** @typedef {Omit<TableData, "kind">} TableContent */

/** @param {TableInputs} inputs */
function computeVote({ plane, values }) {
  const vote = neighbourhood(plane.rule, plane.points, values[plane.handles[0].name], plane);
  const voters = (vote?.voters ?? []).map(({ row, distance }) => ({ label: plane.points?.labels[row] ?? 0, distance }));
  return { voters, leaders: vote?.leaders ?? [] };
}

/** @type {(inputs: TableInputs) => TableContent} Each voter's class, distance and weight. */
function buildVoterTable(inputs) {
  const { voters } = computeVote(inputs);
  /** @param {number} distance */
  function formatWeight(distance) {
    if (inputs.plane.rule?.weights !== "distance") return "1";
    if (voters[0].distance === 0) return distance ? "0" : "all"; // a point at the query has all the weight
    return (1 / distance).toFixed(2);
  }
  return {
    head: ["neighbour", "distance", "vote"],
    rows: voters.map(({ label, distance }) => [
      [label, inputs.classNames[label]],
      distance.toFixed(2),
      formatWeight(distance),
    ]),
    marked: [],
  };
}

/** @type {(inputs: TableInputs) => TableContent} For each class and voter, 1 if the voter has that class. */
function buildIndicatorTable(inputs) {
  const { voters, leaders } = computeVote(inputs);
  return {
    head: ["class g", ...voters.map((_, index) => `i = ${index + 1}`), "sum"],
    rows: inputs.classNames.map((name, classIndex) => {
      const indicators = voters.map(({ label }) => Number(label === classIndex));
      return [[classIndex, name], ...indicators.map(String), String(indicators.filter(Boolean).length)];
    }),
    marked: leaders,
  };
}

/** @type {(inputs: TableInputs) => TableContent} Tests the triangle inequality on the handles a, b and c. */
function buildTriangleTable({ table, values: { a, b, c } }) {
  /** @type {(from: XY, to: XY) => import("./voters.js").Neighbor | undefined} */
  const measure = (from, to) => findVoters(/** @type {VotingRule} */ (table.rule), [from], [0], to)?.voters[0];
  const [ac, ab, bc] = [measure(a, c), measure(a, b), measure(b, c)];
  const head = ["route", "distance", ""];
  if (!ac || !ab || !bc)
    return { head, rows: [["A vector at the origin has no direction.", "undefined", ""]], marked: [] };
  const isViolated = ac.distance - ab.distance - bc.distance > ac.errorBound + ab.errorBound + bc.errorBound;
  const detour = `${ab.distance.toFixed(3)} + ${bc.distance.toFixed(3)}`;
  const rows = [
    ["straight from a to c", ac.distance.toFixed(3), ""],
    ["by way of b", detour, isViolated ? "the detour is shorter" : "the detour saves nothing"],
  ];
  return { head, rows, marked: isViolated ? [1] : [] };
}

const TABLE_BUILDERS = { voters: buildVoterTable, deltas: buildIndicatorTable, triangle: buildTriangleTable };

/**
 * Return the content of `table`, with its hidden columns masked until the question is answered.
 * @param {TablePanel} table
 * @param {PlanePanel} plane The figure's first panel.
 * @param {string[]} classNames
 * @param {import("./scene.js").Scene} scene
 * @returns {TableContent | null}
 */
export function tableFor(table, plane, classNames, scene) {
  const inputs = { table, plane, classNames, values: scene.values ?? {} };
  const content = table.live ? TABLE_BUILDERS[table.live](inputs) : table.content;
  const hiddenColumnCount = scene.revealed ? 0 : table.secret;
  if (!content || !hiddenColumnCount) return content;
  const rows = content.rows.map((row) =>
    row.map((cell, column) => (cell && column >= row.length - hiddenColumnCount ? "?" : cell)),
  );
  return { head: content.head, rows, marked: [] };
}
