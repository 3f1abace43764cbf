import { expect, test } from "vitest";
import { keepsLess, readLimit, showLimit } from "./limits";

test("every number of seconds survives being shown as minutes", () => {
  for (let seconds = 0; seconds <= 600; seconds++) {
    expect(readLimit("run_seconds", showLimit("run_seconds", seconds))).toEqual({ value: seconds });
  }
});

test.each([
  ["run_seconds", "-1", "Enter a number"],
  ["run_seconds", "0.001", "at least 0.02"],
  ["run_seconds", "99999999", "at most 71,582,788"],
  ["run_output_mib", "1e3", "whole number"],
  ["keep_runs_days", "0.5", "whole number"],
  ["sandbox_memory_mib", "63", "at least 64"],
])("%s refuses %s", (limit, text, problem) => {
  expect(readLimit(limit, text).problem).toContain(problem);
});

test("only a shorter retention deletes", () => {
  expect([keepsLess(0, 30), keepsLess(30, 7)]).toEqual([true, true]);
  expect([keepsLess(30, 0), keepsLess(7, 30), keepsLess(7, 7), keepsLess(0, 0)]).not.toContain(true);
});
