// A run's exact command, a part at a time if it is long.

import { Copy } from "lucide-react";
import { useState } from "react";
import type { Run } from "../../ipc";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Exact } from "../../kit/Exact";
import { t } from "../../locales";
import { Pager } from "./Pager";
import { evenStarts } from "./parts";

/** Each character may become an element of its own. */
const PART_CHARS = 2048;

export function Command({ run: { command, keys } }: { run: Run }) {
  const [part, setPart] = useState(0);
  const starts = evenStarts(command, PART_CHARS);
  const name = t(keys ? "activity.keys" : "activity.run.command");
  return (
    <div className="shrink-0">
      <div className="flex items-center">
        <h4 className="flex-1 text-faint">{name}</h4>
        <Pager part={part} total={starts.length} onPart={setPart} />
        <IconButton small icon={Copy} label={t("activity.run.copyCommand")} onClick={() => copy(command)} />
      </div>
      <div
        key={part}
        data-command
        dir="ltr"
        role="group"
        aria-label={name}
        tabIndex={0}
        className="max-h-24 overflow-y-auto rounded-md border bg-surface px-2 py-1.5"
      >
        <Exact text={command.slice(starts[part], starts[part + 1])} isKeys={keys} />
      </div>
    </div>
  );
}
