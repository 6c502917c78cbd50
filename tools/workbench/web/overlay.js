// What a plot shows of a reference, as boxes.
/** @import {Range, ReferenceColumn} from "./commands" */

/** @typedef {{colour: string, from: number, to: number, values: Range}} Box */

const COLOURS = { band: "#4a3d5e", reference: "#9a6fd0", departure: "#ff6b6b" };

/**
 * The run must pass through the band of each point, so the time tolerance widens the band.
 * @param {ReferenceColumn[]} columns
 * @returns {Box[]}
 */
export const referenceBoxes = (columns) => [
  ...columns.map(({ from, to, time_tolerance: more, band }) => ({
    colour: COLOURS.band,
    from: from - more,
    to: to + more,
    values: band,
  })),
  ...columns.map(({ from, to, reference }) => ({ colour: COLOURS.reference, from, to, values: reference })),
];

/**
 * @param {ReferenceColumn[]} columns
 * @param {string} colour The colour of a difference that is within the tolerance.
 * @returns {Box[]}
 */
export const differenceBoxes = (columns, colour) => [
  ...columns.map(({ from, to, allowed }) => ({
    colour: COLOURS.band,
    from,
    to,
    values: /** @type {Range} */ ([-allowed, allowed]),
  })),
  ...columns.map(({ from, to, difference, departs }) => ({
    colour: departs ? COLOURS.departure : colour,
    from,
    to,
    values: difference,
  })),
];

/**
 * Each box has a margin, so that a single point is visible.
 * @param {Box[]} boxes
 * @param {CanvasRenderingContext2D} canvas
 * @param {Readonly<Dygraph>} graph
 */
export function drawBoxes(boxes, canvas, graph) {
  const MARGIN = 2;
  for (const { colour, from, to, values } of boxes) {
    if (values === null) continue;
    const [left, right] = [from, to].map((time) => Number(graph.toDomXCoord(time)));
    const [bottom, top] = values.map((value) => Number(graph.toDomYCoord(value)));
    canvas.fillStyle = colour;
    canvas.fillRect(left - MARGIN, top - MARGIN, right - left + 2 * MARGIN, bottom - top + 2 * MARGIN);
  }
}
