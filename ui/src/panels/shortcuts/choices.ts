// Keeps the user's keys in step with the `shortcuts` setting.

import { useCore } from "../../ipc/store";
import { type BadEntry, readChoices, useChoices } from "../../kit/bindings";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { DESKTOP_ONLY, listBindable } from "./catalogue";

export const describeBad = ({ id, text, reason }: BadEntry) => t(`navigation.keys.bad.${reason}`, { id, text });

function read() {
  const ids = new Set(listBindable().flatMap(([, entries]) => entries.map(({ id }) => id)));
  const known = useChoices.getState().bad.map(describeBad);
  const next = readChoices(useCore.getState().settings.shortcuts, (id) => ids.has(id) || DESKTOP_ONLY.includes(id));
  useChoices.setState(next);
  for (const problem of next.bad.map(describeBad)) {
    if (!known.includes(problem)) toast(t("navigation.keys.ignored", { problem }), true);
  }
}

/** Returns what stops it. */
export function followChoices(): () => void {
  read();
  return useCore.subscribe(({ settings }, before) => settings !== before.settings && read());
}
