// Fits two or more numbers into a square of 100, as SVG points.

/** Kept free above and below, for the line's own width. */
const MARGIN = 10;

export function linePoints(values: number[]): string {
  // Halved, the distance between any two is finite.
  const halves = values.map((it) => it / 2);
  const [min, max] = [Math.min(...halves), Math.max(...halves)];
  const share = (half: number) => (max > min ? (half - min) / (max - min) : 0.5);
  const point = (half: number, index: number) =>
    [(100 * index) / (values.length - 1), 100 - MARGIN - share(half) * (100 - 2 * MARGIN)].map((it) => +it.toFixed(2));
  return halves.map(point).join(" ");
}
