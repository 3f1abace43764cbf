// What the voice settings' form saves. A saved key never follows the address to another server.

import type { KeySource, VoiceChange, VoiceSettings } from "../../ipc";

export interface Saved {
  settings: VoiceSettings;
  key: KeySource;
}

/** Only what the user has touched. */
export interface Typed {
  url?: string;
  model?: string;
  language?: string;
  source?: KeySource;
  variable?: string;
  secret?: string;
}

function parse(url: string): URL | undefined {
  try {
    return new URL(url);
  } catch {
    return undefined;
  }
}

export function readForm(saved: Saved | undefined, typed: Typed) {
  const url = typed.url ?? saved?.settings.base_url ?? "";
  const address = parse(url);
  const kept = saved && parse(saved.settings.base_url)?.origin === address?.origin ? saved : undefined;
  const fields = {
    url,
    model: typed.model ?? saved?.settings.model ?? "",
    language: typed.language ?? saved?.settings.language ?? "",
    source: typed.source ?? kept?.key ?? "none",
    variable: typed.variable ?? kept?.settings.api_key_env ?? "",
    secret: typed.secret ?? "",
  } satisfies Required<Typed>;
  const given = (name: keyof Typed) => fields[name].trim() || undefined;
  const isStored = kept?.key === "keyring";
  // Another address may still have a key from an earlier time.
  const dropsKey = isStored || (!kept && fields.source === "none");
  const change: VoiceChange = {
    settings: {
      base_url: url.trim(),
      model: given("model"),
      language: given("language"),
      api_key_env: fields.source === "environment" ? given("variable") : undefined,
      idle_seconds: saved?.settings.idle_seconds,
    },
    key: fields.source === "keyring" ? given("secret") : dropsKey ? "" : undefined,
  };
  const hasKey = { none: true, keyring: isStored || given("secret"), environment: given("variable") }[fields.source];
  return {
    fields,
    change,
    isStored,
    isComplete: Boolean(given("url") && hasKey),
    leavesKey: saved !== undefined && saved.key !== "none" && !kept,
    isExposed: address?.protocol === "http:" && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(address.hostname),
  };
}
