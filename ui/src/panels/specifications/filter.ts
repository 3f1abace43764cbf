// Narrows the list of Specifications.

import type { SpecStatus, SpecSummary } from "../../ipc/generated";
import { isDoneUnproven } from "../../nodes/specification/progress";

export interface Filter {
  text: string;
  status?: SpecStatus | "unproven";
}

/** Each word must be in the title or the path. */
export function narrow(all: SpecSummary[], { text, status }: Filter): SpecSummary[] {
  const words = text.toLowerCase().split(/\s+/);
  return all.filter((spec) => {
    const hasStatus = status === "unproven" ? isDoneUnproven(spec) : !status || spec.status === status;
    const names = `${spec.title} ${spec.path}`.toLowerCase();
    return hasStatus && words.every((word) => names.includes(word));
  });
}
