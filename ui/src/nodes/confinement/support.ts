// Finds out whether this system has a sandbox that works.

import { core } from "../../ipc";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";

export const sandboxSupport = () => core.call("sandbox_get", {});

/** Runs the self-test again, and says what it found. */
export async function checkAgain() {
  const support = await core.call("sandbox_get", { again: true });
  toast(t(support.available ? "confinement.found" : "confinement.stillNone"), !support.available);
  return support;
}
