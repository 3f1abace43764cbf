// Chooses the font of every terminal.

import { useState } from "react";
import { core } from "../../ipc";
import { useCore } from "../../ipc/store";
import { FormDialog } from "../../kit/Dialog";
import { t } from "../../locales";
import { terminalFont } from "./screen/font";

const [MIN_SIZE, MAX_SIZE] = [6, 72];

export function FontDialog() {
  const saved = useCore((state) => state.settings);
  const [family, setFamily] = useState(saved.font_family);
  const [size, setSize] = useState(String(saved.font_size));
  const font = { font_family: family.trim(), font_size: Number(size) };
  const isValid = Number.isInteger(font.font_size) && font.font_size >= MIN_SIZE && font.font_size <= MAX_SIZE;
  return (
    <FormDialog
      title={t("terminal.font.title")}
      description={t("terminal.font.description", { min: MIN_SIZE, max: MAX_SIZE })}
      action={t("terminal.font.apply")}
      isIncomplete={!isValid}
      submit={() => core.call("settings_set", font)}
    >
      <div className="flex gap-2">
        <label className="flex flex-1 flex-col gap-1 text-sm text-muted">
          {t("terminal.font.family")}
          <input
            value={family}
            spellCheck={false}
            placeholder={t("terminal.font.bundled")}
            onChange={(event) => setFamily(event.target.value)}
            className="field text-base text-ink"
          />
        </label>
        <label className="flex w-20 flex-col gap-1 text-sm text-muted">
          {t("terminal.font.size")}
          <input
            value={size}
            inputMode="numeric"
            aria-invalid={!isValid}
            onChange={(event) => setSize(event.target.value)}
            className="field text-base text-ink"
          />
        </label>
      </div>
      <p
        style={terminalFont(isValid ? font : { ...font, font_size: saved.font_size })}
        className="truncate rounded-md border bg-surface px-3 py-2 [font-variant-ligatures:none]"
      >
        {t("terminal.font.sample")}
      </p>
    </FormDialog>
  );
}
