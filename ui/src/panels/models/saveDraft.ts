// Saves a provider and its key.

import { core, type ProviderStatus } from "../../ipc";
import { type Draft, settingsIn, settingsOf } from "./draft";

/** All of it or nothing: if the keyring refuses the key, the provider is put back as it was. */
export async function saveDraft(draft: Draft, before?: ProviderStatus): Promise<ProviderStatus> {
  const name = draft.name.trim();
  const saved = await core.call("providers_set", { name, settings: settingsOf(draft, before) });
  if (draft.keyIn !== "keyring" || draft.key.trim() === "") return saved;
  try {
    return await core.call("providers_set_key", { name, key: draft.key });
  } catch (error) {
    if (before) await core.call("providers_set", { name, settings: settingsIn(before) });
    // This removes it, and then fails on the same keyring.
    else await core.call("providers_remove", { name }).catch(() => {});
    throw error;
  }
}
