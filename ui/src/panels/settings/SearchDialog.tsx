// Chooses the service that searches the web.

import { useState } from "react";
import { type ConfigFile, core } from "../../ipc";
import { Choice } from "../../kit/Choice";
import { FormDialog } from "../../kit/Dialog";
import { TextField } from "../../kit/Field";
import { t } from "../../locales";
import { setConfig } from "./config";
import { asTable, asText } from "./shapes";

const SERVICES: [id: string, name: string][] = [
  ["searxng", "SearXNG"],
  ["brave", "Brave"],
  ["tavily", "Tavily"],
];

export const serviceName = (id: unknown) => SERVICES.find(([it]) => it === id)?.[1] ?? "";

export function SearchDialog({ file }: { file: ConfigFile }) {
  const saved = asTable(file.values?.search);
  const formFor = (service: string) => {
    // One service's key is not for another.
    const { base_url, api_key_env } = service === saved.service ? saved : asTable(undefined);
    return { service, url: asText(base_url), variable: asText(api_key_env), key: "" };
  };
  const [form, setForm] = useState(() => formFor(serviceName(saved.service) ? asText(saved.service) : "searxng"));
  const [service, url, variable] = [form.service, form.url.trim(), form.variable.trim()];
  const isOwn = service === "searxng";
  const usesKeyring = !isOwn && !variable;

  async function save() {
    await setConfig(["search"], { service, base_url: url || undefined, api_key_env: variable || undefined });
    if (usesKeyring && form.key) await core.call("search_set_key", { key: form.key });
  }
  const remove = { action: t("settings.search.remove"), submit: () => setConfig(["search"], null) };
  return (
    <FormDialog
      title={t("settings.search.name")}
      description={t("settings.search.description")}
      action={t("settings.save")}
      submit={save}
      alternative={file.values?.search === undefined ? undefined : remove}
    >
      <Choice
        label={t("settings.search.service")}
        value={service}
        options={SERVICES}
        onChange={(chosen) => setForm(formFor(chosen))}
      />
      <TextField
        label={t("settings.search.address")}
        hint={isOwn ? undefined : t("settings.search.addressHint")}
        placeholder={isOwn ? "http://127.0.0.1:8888" : undefined}
        value={form.url}
        onChange={(typed) => setForm({ ...form, url: typed })}
      />
      <TextField
        label={t("settings.search.variable")}
        hint={t("settings.search.variableHint")}
        value={form.variable}
        onChange={(typed) => setForm({ ...form, variable: typed })}
      />
      {usesKeyring && (
        <TextField
          type="password"
          label={t("settings.search.key")}
          hint={t("settings.search.keyHint")}
          value={form.key}
          onChange={(key) => setForm({ ...form, key })}
        />
      )}
    </FormDialog>
  );
}
