// One of many options, in the system's own list.

import { ChevronDown } from "lucide-react";
import type { ComponentProps } from "react";

export const Select = (props: ComponentProps<"select">) => (
  <span className="relative flex min-w-0 flex-1 items-center">
    <select {...props} className="field appearance-none pe-7" />
    <ChevronDown size={14} className="pointer-events-none absolute end-2 text-muted" />
  </span>
);
