// A line that opens and closes what is under it.

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface FoldProps {
  isOpen: boolean;
  toggle(): void;
  className?: string;
  children: ReactNode;
}

export function Fold({ isOpen, toggle, className, children }: FoldProps) {
  return (
    <button
      type="button"
      data-fold
      aria-expanded={isOpen}
      onClick={toggle}
      className={clsx(
        "flex h-7 min-w-0 items-center gap-2 rounded-md text-start text-sm text-muted hover:text-ink pointer-coarse:h-9",
        className,
      )}
    >
      {children}
      <ChevronRight size={12} className={clsx("text-faint", isOpen && "rotate-90")} />
    </button>
  );
}
