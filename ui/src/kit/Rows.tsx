// A list in a frame, with a line between its items. With none, it takes no room.

import type { ReactNode } from "react";

export const Rows = ({ children }: { children: ReactNode }) => (
  <ul className="divide-y rounded-md border empty:hidden">{children}</ul>
);
