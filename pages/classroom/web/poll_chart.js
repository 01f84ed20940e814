// @ts-check
// Bar charts of a poll's votes.
import { element, formatCount, LETTERS } from "./helpers.js";

/** @type {(votes: number[]) => number} */
export const sumVotes = (votes) => votes.reduce((total, count) => total + count, 0);

/** @type {(letter: string, count: number, total: number, isCorrect: boolean) => HTMLElement} */
function createColumn(letter, count, total, isCorrect) {
  const percentage = element("span", "", `${Math.round((100 * count) / (total || 1))}%`);
  const bar = element("span", "bar");
  bar.style.setProperty("--proportion", String(count / (total || 1)));
  const label = element("b", "", isCorrect ? `${letter} ✓` : letter);
  return element("span", isCorrect ? "column correct" : "column", percentage, bar, label);
}

/**
 * Create a chart for the first round, and for the second if it has votes.
 * @param {number[][]} counts By round and then by option.
 * @param {number | null} correctIndex Null leaves the correct option unmarked.
 */
export function createPollChart(counts, correctIndex) {
  const charts = counts.map((votes, roundIndex) => {
    const total = sumVotes(votes);
    if (roundIndex > 0 && total === 0) return null;
    const title = element("b", "", roundIndex ? "Second vote" : "First vote");
    const caption = element("span", "", title, element("span", "", formatCount(total, "vote")));
    const columns = votes.map((count, index) => createColumn(LETTERS[index], count, total, index === correctIndex));
    return element("div", "split", caption, ...columns);
  });
  return element("div", "splits", ...charts);
}

/**
 * Return the indices of the most popular wrong options, in the last round that had a wrong vote.
 * @param {number[][]} counts
 * @param {number} correctIndex
 */
export function findPopularWrongOptions(counts, correctIndex) {
  const rounds = counts.map((votes) => votes.map((count, index) => (index === correctIndex ? 0 : count)));
  const wrongVotes = rounds.findLast((votes) => votes.some(Boolean)) ?? [];
  return [...wrongVotes.keys()].filter((index) => wrongVotes[index] === Math.max(...wrongVotes));
}
