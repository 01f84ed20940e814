// @ts-check
// Finds the voters of a dragged query. This is the only mathematics that is implemented outside Python, and
// tests/pages/board/test_voters.py compares it with knn_core. Unchecked scripts use the names of the exports and of
// the properties that findVoters returns.

/** @typedef {{ distance: number, errorBound: number }} Measurement `errorBound` limits the rounding error. */
/**
 * @typedef {object} Neighbor
 * @property {number} row The index of the training point.
 * @property {number} distance Distances that are equal within rounding error have exactly the same value.
 * @property {number} errorBound
 * @property {number} weight
 */

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/**
 * @param {number[]} differences Non-negative.
 * @param {number} p
 */
function computeNorm(differences, p) {
  const largest = Math.max(...differences);
  if (p === Infinity || largest === 0) return largest;
  return largest * sum(differences.map((difference) => (difference / largest) ** p)) ** (1 / p);
}

/**
 * Return the length of the prefix of `sortedValues` that satisfies `predicate`, by binary search.
 * @param {Float64Array} sortedValues
 * @param {(value: number) => boolean} predicate
 */
function countPrefix(sortedValues, predicate) {
  let low = 0;
  let high = sortedValues.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (predicate(sortedValues[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Return each point's rank, from 1, on each axis. Values that are equal within rounding error get their mean rank.
 * @param {XY[]} points
 * @param {number} roundingError Relative to each coordinate.
 */
export function meanRanks(points, roundingError) {
  const columns = [0, 1].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  return points.map((point) =>
    point.map((value, axis) => {
      const tolerance = 2 * roundingError * Math.abs(value);
      const lowestRank = countPrefix(columns[axis], (other) => other < value - tolerance) + 1;
      const highestRank = countPrefix(columns[axis], (other) => other <= value + tolerance);
      return (lowestRank + highestRank) / 2;
    }),
  );
}

/**
 * Return the unit vector of the scaled `point`, which is NaN at the origin, and the error bound of its angle.
 * @param {VotingRule} rule
 * @param {XY} point
 * @returns {[XY, number]}
 */
export function direction({ centre: center, spread, rounding }, point) {
  const scaled = point.map((value, axis) => (value - center[axis]) / spread[axis]);
  const length = Math.hypot(...scaled);
  const magnitude = sum(point.map((value, axis) => (Math.abs(value) + Math.abs(center[axis])) / spread[axis]));
  return [scaled.map((value) => value / length), (2 * rounding * magnitude) / length + 6 * Number.EPSILON];
}

/**
 * By the values of METRIC_WIRE_NAMES in model_layers.py.
 * @type {Record<string, (rule: VotingRule, points: XY[], query: XY) => Measurement[]>}
 */
const METRICS = {
  Minkowski({ p, spread, rounding, floor, relative }, points, query) {
    return points.map((point) => {
      const differences = point.map((value, axis) => Math.abs(value - query[axis]) / spread[axis]);
      const maxDifferences = differences.map((difference, axis) => {
        const error = (rounding * (Math.abs(point[axis]) + Math.abs(query[axis])) + floor[axis]) / spread[axis];
        return difference === 0 ? 0 : difference + error;
      });
      const distance = computeNorm(differences, p);
      const maxDistance = computeNorm(maxDifferences, p);
      return { distance, errorBound: maxDistance - distance + relative * maxDistance };
    });
  },
  Cosine(rule, points, query) {
    const [queryVector, queryError] = direction(rule, query);
    return points.map((point) => {
      const [vector, pointError] = direction(rule, point);
      const chord = Math.hypot(queryVector[0] - vector[0], queryVector[1] - vector[1]);
      const angleError = queryError + pointError;
      return { distance: chord ** 2 / 2, errorBound: angleError * (chord + angleError) };
    });
  },
  Rank({ spread, rounding }, points, query) {
    const [queryRanks, ...pointRanks] = meanRanks([query, ...points], rounding);
    return pointRanks.map((ranks) => {
      const differences = ranks.map((rank, axis) => (spread[axis] < Infinity ? Math.abs(rank - queryRanks[axis]) : 0));
      return { distance: Math.max(...differences), errorBound: 0 };
    });
  },
};

/**
 * Return every point as a neighbour, nearest first. Tied points are in the order that `rule.distance_ties` gives.
 * @param {VotingRule} rule
 * @param {Measurement[]} measurements
 * @returns {Neighbor[]}
 */
function sortNeighbors(rule, measurements) {
  const neighbors = measurements.map(({ distance, errorBound }, row) => ({ row, distance, errorBound, weight: 1 }));
  neighbors.sort((a, b) => a.distance - b.distance);
  let previous = { distance: 0, errorBound: 0 };
  let mergedDistance = 0;
  for (const neighbor of neighbors) {
    const current = measurements[neighbor.row];
    if (current.distance - previous.distance > current.errorBound + previous.errorBound)
      mergedDistance = current.distance;
    neighbor.distance = mergedDistance;
    previous = current;
  }
  /** @type {(neighbor: Neighbor) => number} */
  const getTiePriority = ({ row }) => (rule.distance_ties === "random" ? rule.priority[row] : row);
  return neighbors.sort((a, b) => a.distance - b.distance || getTiePriority(a) - getTiePriority(b));
}

/**
 * Set each voter's weight. Return each class's votes, and the classes that lead within rounding error.
 * @param {VotingRule} rule
 * @param {Neighbor[]} voters Nearest first.
 * @param {number[]} labels
 */
function countVotes(rule, voters, labels) {
  /** @type {number[]} */
  const votes = Array(Math.max(...labels) + 1).fill(0);
  let tolerance = 0;
  for (const voter of voters) {
    if (rule.weights === "distance") {
      voter.weight = voter.distance ? voters[0].distance / voter.distance : 1;
      const relativeError = voter.distance ? voter.errorBound / voter.distance : 0;
      tolerance += voter.weight * (relativeError + voters.length * Number.EPSILON);
    }
    votes[labels[voter.row]] += voter.weight;
  }
  const maxVotes = Math.max(...votes);
  const leaders = votes.flatMap((count, label) => (count > 0 && count >= maxVotes - tolerance ? [label] : []));
  return { votes, leaders };
}

/**
 * Return the class among `leaders` that `rule.vote_ties` selects.
 * @param {VotingRule} rule
 * @param {Neighbor[]} voters
 * @param {number[]} labels
 * @param {number[]} leaders
 */
function selectWinner({ vote_ties: voteTies, priority }, voters, labels, leaders) {
  if (voteTies === "lowest") return leaders[0];
  const candidates = voters.filter(({ row }) => leaders.includes(labels[row]));
  candidates.sort((a, b) => (voteTies === "nearest" && a.distance - b.distance) || priority[a.row] - priority[b.row]);
  return labels[candidates[0].row];
}

/**
 * Return the vote at `query`, or null if there are no points or a distance is undefined.
 * @param {VotingRule} rule
 * @param {XY[]} points
 * @param {number[]} labels
 * @param {XY} query
 */
export function findVoters(rule, points, labels, query) {
  const measurements = METRICS[rule.space]?.(rule, points, query) ?? [];
  if (!measurements.length || measurements.some(({ distance }) => Number.isNaN(distance))) return null;
  const neighbors = sortNeighbors(rule, measurements);
  const radius = neighbors[Math.min(rule.k, neighbors.length) - 1].distance;
  const withinRadius = neighbors.filter(({ distance }) => distance <= radius);
  const voters = rule.distance_ties === "all" ? withinRadius : withinRadius.slice(0, rule.k);
  const { votes, leaders } = countVotes(rule, voters, labels);
  return {
    answer: rule.vote_ties ? selectWinner(rule, voters, labels, leaders) : null,
    voters,
    radius,
    votes,
    leaders,
    /** The points that tie at the k-th distance, if more than k are within it. */
    onTheEdge: withinRadius.length > rule.k ? withinRadius.filter(({ distance }) => distance === radius) : [],
    /** Those of them that do not vote. */
    passedOver: withinRadius.slice(voters.length),
  };
}
