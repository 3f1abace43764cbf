// Shows a shortcut as key caps.

import { type Bindable, bindingsOf, useChoices } from "./bindings";
import { type Chord, keyNames } from "./shortcuts";

export function Keys({ chord }: { chord: Chord }) {
  return (
    <span dir="ltr" className="flex shrink-0 gap-0.5">
      {keyNames(chord).map((name) => (
        <kbd key={name} className="min-w-4.5 rounded bg-hover px-1 text-center font-sans text-xs/4.5 text-muted">
          {name}
        </kbd>
      ))}
    </span>
  );
}

/** The keys that an action has now, if any. */
export function ActionKeys({ action }: { action: Bindable }) {
  const [binding] = bindingsOf(action, useChoices().choices);
  return binding && <Keys chord={binding} />;
}
