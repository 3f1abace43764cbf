// A provider as its form has it.

import type { ProviderApi, ProviderSettings, ProviderStatus } from "../../ipc";
import { t } from "../../locales";

export interface Draft {
  name: string;
  api: ProviderApi;
  address: string;
  keyIn: "keyring" | "environment";
  /** Only ever what was just typed. The core does not give a stored one back. */
  key: string;
  variable: string;
}

export const VENDORS = {
  anthropic: { api: "anthropic", address: "", variable: "ANTHROPIC_API_KEY" },
  openai: { api: "openai-responses", address: "", variable: "OPENAI_API_KEY" },
  gemini: { api: "gemini", address: "", variable: "GEMINI_API_KEY" },
  openrouter: { api: "openai-chat", address: "https://openrouter.ai/api/v1", variable: "OPENROUTER_API_KEY" },
} satisfies Record<string, Partial<Draft>>;

export type Vendor = keyof typeof VENDORS;

/** Where the core goes with no `base_url`. */
export const USUAL_ADDRESS: Record<ProviderApi, string | undefined> = {
  "openai-chat": undefined,
  "openai-responses": "https://api.openai.com/v1",
  anthropic: "https://api.anthropic.com",
  gemini: "https://generativelanguage.googleapis.com",
  ollama: "http://127.0.0.1:11434",
};

export const addressOf = ({ api, base_url }: ProviderSettings) => base_url ?? USUAL_ADDRESS[api] ?? "";

export function newDraft(vendor: Vendor | undefined, taken: string[]): Draft {
  const stem = vendor ?? "custom";
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  const blank = { api: "openai-chat", address: "", keyIn: "keyring", key: "", variable: "" } as const;
  return { ...blank, ...(vendor && VENDORS[vendor]), name };
}

export const draftOf = ({ name, api, base_url = "", api_key_env }: ProviderStatus): Draft => ({
  name,
  api,
  address: base_url,
  keyIn: api_key_env ? "environment" : "keyring",
  key: "",
  variable: api_key_env ?? "",
});

export const settingsIn = ({ name: _name, key: _key, problem: _problem, ...settings }: ProviderStatus) => settings;

/** Keeps what the form has no field for, such as headers and the settings of models. */
export const settingsOf = (draft: Draft, before?: ProviderStatus): ProviderSettings => ({
  ...(before && settingsIn(before)),
  api: draft.api,
  base_url: draft.address.trim() || undefined,
  api_key_env: draft.keyIn === "environment" ? draft.variable.trim() : undefined,
});

const hostOf = (settings: ProviderSettings) =>
  URL.canParse(addressOf(settings)) ? new URL(addressOf(settings)).hostname : "";

/** A key is stored for one host, and is never sent to another. */
export const keepsKey = (draft: Draft, before?: ProviderStatus) =>
  before?.key === "keyring" && hostOf(before) === hostOf(settingsOf(draft));

/** A key that is pasted in a variable's place would be written to config.toml. */
export function problemOfVariable(typed: string): string | undefined {
  const name = typed.trim();
  const isLikeKey = name.length >= 24 && /[a-z]/.test(name) && /\d/.test(name);
  return isLikeKey || !/^([A-Za-z_]\w*)?$/.test(name) ? t("models.form.notVariable") : undefined;
}
