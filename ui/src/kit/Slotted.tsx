// A translated sentence with an element in it, wherever the language puts that.

import type { ReactNode } from "react";

/** The value to give the placeholder that the element fills. */
export const SLOT = "\uFFFC";

export function Slotted({ text, children }: { text: string; children: ReactNode }) {
  const [before, after] = text.split(SLOT);
  return (
    <>
      {before}
      {children}
      {after}
    </>
  );
}
