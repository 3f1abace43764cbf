// Works out the changes between two texts.

import { diff } from "@codemirror/merge";
import { ChangeSet, type Text } from "@codemirror/state";

/** Past this effort a diff turns coarse, instead of freezing the window. */
export const DIFF_LIMITS = { scanLimit: 2000, timeout: 100 };

export function changesBetween(from: Text, to: Text): ChangeSet {
  const changes = diff(from.toString(), to.toString(), DIFF_LIMITS);
  return ChangeSet.of(
    changes.map(({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: to.slice(fromB, toB) })),
    from.length,
  );
}

/** The changes that bring what `theirs` did to `base` into `mine`. Nothing that either side added is lost. */
export function rebase(base: Text, mine: Text, theirs: Text): ChangeSet {
  // An append is a paragraph of its own. A diff would glue it to whatever was typed at the end meanwhile.
  const kept = base.toString().trimEnd();
  const added = theirs.sliceString(kept.length);
  if (theirs.sliceString(0, kept.length) === kept && (kept === "" || /^\s*\n\s*\S/.test(added))) {
    return ChangeSet.of({ from: mine.length, insert: `\n\n${added.replace(/^\s*\n/, "")}` }, mine.length);
  }
  return changesBetween(base, theirs).map(changesBetween(base, mine));
}
