// Chooses the speech provider.

import { useState } from "react";
import { core, type KeySource } from "../../ipc";
import { Choice } from "../../kit/Choice";
import { FormDialog } from "../../kit/Dialog";
import { TextField } from "../../kit/Field";
import { ErrorText } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { readForm, type Saved, type Typed } from "./form";

const SOURCES: KeySource[] = ["none", "keyring", "environment"];

export async function openVoiceSettings() {
  const settings = await core.call("voice_get", {});
  const saved = settings ? { settings, ...(await core.call("voice_status", {})) } : undefined;
  openOverlay(<SettingsDialog saved={saved} problem={saved?.problem} />);
}

function SettingsDialog({ saved, problem }: { saved?: Saved; problem?: string }) {
  const [typed, setTyped] = useState<Typed>({});
  const { fields, change, isStored, isComplete, leavesKey, isExposed } = readForm(saved, typed);
  const field = (name: Exclude<keyof Typed, "source">) => ({
    name,
    label: t(`voice.settings.${name}`),
    hint: t(`voice.settings.${name}Hint`),
    value: fields[name],
    onChange: (text: string) => setTyped({ ...typed, [name]: text }),
  });
  return (
    <FormDialog
      wide
      title={t("voice.settings.title")}
      description={t("voice.settings.description")}
      action={t("voice.settings.save")}
      isIncomplete={!isComplete}
      submit={() => core.call("voice_set", change)}
      alternative={saved && { action: t("voice.settings.remove"), submit: () => core.call("voice_remove", {}) }}
    >
      <TextField {...field("url")} inputMode="url" />
      {isExposed && <p className="-mt-2 text-sm text-danger">{t("voice.settings.unencrypted")}</p>}
      <div className="grid grid-cols-[2fr_1fr] gap-2">
        <TextField {...field("model")} placeholder={t("voice.settings.optional")} />
        <TextField {...field("language")} placeholder={t("voice.settings.optional")} />
      </div>
      <div className="flex flex-col gap-1 text-sm text-muted">
        <span aria-hidden className="font-medium">
          {t("voice.settings.key")}
        </span>
        <Choice
          label={t("voice.settings.key")}
          value={fields.source}
          options={SOURCES.map((source) => [source, t(`voice.settings.source.${source}`)])}
          onChange={(source) => setTyped({ ...typed, source })}
        />
        {leavesKey && <p role="status">{t("voice.settings.moved")}</p>}
      </div>
      {fields.source === "keyring" && (
        <TextField
          {...field("secret")}
          type="password"
          placeholder={isStored ? t("voice.settings.stored") : undefined}
        />
      )}
      {fields.source === "environment" && <TextField {...field("variable")} />}
      {problem && Object.keys(typed).length === 0 && <ErrorText error={{ code: "unauthorized", message: problem }} />}
    </FormDialog>
  );
}
