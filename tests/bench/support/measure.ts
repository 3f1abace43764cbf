// Takes samples of rival arms in turn, and records how they compare.
import { appendFileSync } from "node:fs";
import { rounds } from "../../support/seeded";
import { ROWS } from "./report";

export const ROUNDS = rounds(5);

/** Each arm's samples, after a round of warming up. The order rotates, so that no arm always follows another. */
export async function interleave(arms, count = ROUNDS) {
  const names = Object.keys(arms);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round <= count; round++) {
    for (const place of names.keys()) {
      const name = names[(place + round) % names.length];
      const sample = await arms[name]();
      if (round > 0) samples[name].push(sample);
    }
  }
  return samples;
}

export function quantile(samples, share) {
  const sorted = samples.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

export const median = (samples) => quantile(samples, 0.5);

const rounded = (value) => value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
const figure = (samples, unit) =>
  `${rounded(median(samples))} ${unit} (${rounded(quantile(samples, 0.25))}–${rounded(quantile(samples, 0.75))})`;

/**
 * Adds a row to the table. With `against`, a name and its samples, the target (`atMost` or `atLeast`) is the ratio of
 * the medians; without, it is the median itself. A row with no target is only reported.
 */
export function record(work, { unit, ours, against, atMost, atLeast }) {
  const [name, theirs] = against ?? [];
  const value = median(ours) / (theirs ? median(theirs) : 1);
  const limit = atMost ?? atLeast;
  const isMet = atMost === undefined ? value >= atLeast : value <= atMost;
  const bound = `${atMost === undefined ? "≥" : "≤"} ${limit}${theirs ? "×" : ` ${unit}`}`;
  const cells = [
    work,
    figure(ours, unit),
    theirs ? `${name}: ${figure(theirs, unit)}` : "",
    theirs ? `${value.toFixed(2)}×` : "",
    limit === undefined ? "" : `${bound}, ${isMet ? "met" : "**missed**"}`,
  ];
  appendFileSync(ROWS, `| ${cells.join(" | ")} |\n`);
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
