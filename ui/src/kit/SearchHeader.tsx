// The top row of a dialog that is searched.

import { Search } from "lucide-react";
import type { ReactNode } from "react";

/** The first child is the field. */
export const SearchHeader = ({ children }: { children: ReactNode }) => (
  <div className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
    <Search size={14} className="text-faint" />
    {children}
  </div>
);

export const SEARCH_FIELD = "h-full min-w-0 flex-1 text-[14px] outline-none";
