// Shows a shortcut as key caps.

import { keyNames, type Shortcut } from "./shortcuts";

export function Keys({ shortcut }: { shortcut: Shortcut }) {
  return (
    <span className="flex shrink-0 gap-0.5">
      {keyNames(shortcut).map((name) => (
        <kbd key={name} className="min-w-4.5 rounded bg-hover px-1 text-center font-sans text-xs/4.5 text-muted">
          {name}
        </kbd>
      ))}
    </span>
  );
}
