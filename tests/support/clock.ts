// The clock that a debug build's Schedules go by.
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Stands still at `start`, and returns the function that moves it. Call it before the program starts. */
export function clock(box, start) {
  const file = join(box.root, "clock");
  const set = (instant) => {
    writeFileSync(`${file}.new`, instant);
    renameSync(`${file}.new`, file);
  };
  box.env.PATCHBAY_TEST_CLOCK = file;
  set(start);
  return set;
}
