// When the human must read a plugin before it runs, and what agreeing then does.

import { core, type Plugin } from "../../ipc";
import { needsTrust } from "./words";

export interface Consent {
  /** What follows from agreeing. */
  to: "run" | "rerun" | "add" | "resume" | "enable";
  /** `digest` is that of what was shown. */
  agree(digest: string): Promise<unknown>;
}

export const trusting = (path: string, to: Consent["to"], then?: (trusted: Plugin) => Promise<unknown>): Consent => ({
  to,
  agree: (digest) => core.call("plugins_trust", { path, digest }).then(then),
});

/** Absent for a plugin that does not lack trust. */
export const consentFor = ({ path, state }: Pick<Plugin, "path"> & Partial<Pick<Plugin, "state">>) =>
  needsTrust(state) ? trusting(path, state === "changed" ? "rerun" : "run") : undefined;

/** One that has never run may have been installed and left unread, so it is shown first. */
export async function enable(path: string, review: (consent: Consent) => void) {
  const { output, failure } = await core.call("plugins_read", { path });
  if (output ?? failure) await core.call("plugins_set", { path, enabled: true });
  else review(trusting(path, "enable"));
}
