// Borrows a terminal's size for a phone, and gives it back as it was.

import type { Grid } from "../../nodes/terminal/screen/size";

export const isSame = (a?: Grid, b?: Grid) => a?.cols === b?.cols && a?.rows === b?.rows;

export function createLoan(reported: () => Grid | undefined, resize: (grid: Grid) => Promise<unknown>) {
  let original: Grid | undefined;
  /** The last few sizes asked for. The core's reports lag, so any of them may be the one that it has. */
  let asked: Grid[] = [];
  let state: "returned" | "borrowed" | "overdue" = "returned";
  const isMine = () => asked.some((it) => isSame(it, reported()));

  return {
    async take(grid: Grid) {
      if (state === "borrowed" && isSame(reported(), grid) && isSame(asked.at(-1), grid)) return;
      if (!isMine()) [original, asked] = [reported(), []];
      [asked, state] = [[...asked.slice(-3), grid], "borrowed"];
      await resize(grid);
    },

    /** Unless another viewer has set a size of its own meanwhile. After a failure it can be called again. */
    async giveBack() {
      if (state === "returned") return;
      state = "overdue";
      if (original && (isMine() || isSame(reported(), original))) await resize(original);
      if (state === "overdue") state = "returned";
    },

    isOverdue: () => state === "overdue",
  };
}
