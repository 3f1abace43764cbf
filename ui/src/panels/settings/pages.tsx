// The pages that are lists of settings. What has a dialog already is opened, not drawn again.

import { type ConfigFile, core, type SettingsChange } from "../../ipc";
import { useCore } from "../../ipc/store";
import { openOverlay } from "../../kit/overlay";
import { Select } from "../../kit/Select";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { formatList } from "../../locales/format";
import { LANGUAGES, TAGS } from "../../locales/languages";
import { FontDialog } from "../../nodes/terminal/FontDialog";
import { openLimits } from "../activity/LimitsDialog";
import { chooseDefault } from "../models/firstRun";
import { openProviders } from "../models/ProvidersDialog";
import { openRules } from "../rules/RulesDialog";
import { shortcutsAction } from "../shortcuts/ShortcutsDialog";
import { openVoiceSettings } from "../voice/SettingsDialog";
import { setConfig } from "./config";
import { ProviderDetails } from "./ProviderDetails";
import { ChoiceRow, DialogRow, Row, TextRow } from "./rows";
import { SearchDialog, serviceName } from "./SearchDialog";
import { asList, asTable, asText } from "./shapes";
import { UserRulesDialog } from "./UserRulesDialog";

const VOICE_IDLE_SECONDS = 600;

const set = (change: SettingsChange) => core.call("settings_set", change);

export function General() {
  const { theme, dark_theme, language, tray, shortcuts } = useCore((state) => state.settings);
  const count = Object.keys(shortcuts).length;
  return (
    <>
      <ChoiceRow
        name={t("settings.theme.name")}
        value={theme}
        options={(["system", "dark", "light", "black"] as const).map((it) => [it, t(`settings.theme.${it}`)])}
        save={(chosen) => set({ theme: chosen })}
      />
      <ChoiceRow
        name={t("settings.darkTheme.name")}
        hint={t("settings.darkTheme.hint")}
        value={dark_theme}
        options={(["dark", "black"] as const).map((it) => [it, t(`settings.theme.${it}`)])}
        save={(chosen) => set({ dark_theme: chosen })}
      />
      <Row name={t("settings.language.name")}>
        <div className="flex w-52">
          <Select
            aria-label={t("settings.language.name")}
            value={language}
            onChange={({ target }) => attempt(set({ language: target.value }))}
          >
            <option value="system">{t("settings.language.system")}</option>
            {TAGS.map((tag) => (
              <option key={tag} value={tag} lang={tag}>
                {LANGUAGES[tag].name}
              </option>
            ))}
          </Select>
        </div>
      </Row>
      <ChoiceRow
        name={t("settings.tray.name")}
        hint={t("settings.tray.hint")}
        value={tray}
        options={(["one", "each", "off"] as const).map((it) => [it, t(`settings.tray.${it}`)])}
        save={(chosen) => set({ tray: chosen })}
      />
      <DialogRow
        name={t("settings.shortcuts.name")}
        hint={count > 0 ? t("settings.shortcuts.changed", { count }) : t("settings.shortcuts.none")}
        open={shortcutsAction().run}
      />
    </>
  );
}

export function Terminals() {
  const { font_family: family, font_size: size, history_lines } = useCore((state) => state.settings);
  return (
    <>
      <DialogRow
        name={t("settings.font.name")}
        hint={family ? t("settings.font.chosen", { family, size }) : t("settings.font.bundled", { size })}
        open={() => openOverlay(<FontDialog />)}
      />
      <TextRow
        isNumber
        name={t("settings.history.name")}
        hint={t("settings.history.hint")}
        value={String(history_lines)}
        save={(text) => set({ history_lines: Number(text) })}
      />
      <DialogRow name={t("settings.limits.name")} hint={t("settings.limits.hint")} open={openLimits} />
    </>
  );
}

export function Models({ file }: { file: ConfigFile }) {
  const { model, providers, catalogue, search, voice } = asTable(file.values);
  const names = Object.keys(asTable(providers));
  const orNone = (text: string) => text || t("settings.notSetUp");
  return (
    <>
      <DialogRow name={t("settings.providers.name")} hint={orNone(formatList(names))} open={openProviders} />
      <DialogRow name={t("settings.model.name")} hint={orNone(asText(model))} open={() => chooseDefault()} />
      <DialogRow
        name={t("settings.search.name")}
        hint={orNone(serviceName(asTable(search).service))}
        open={() => openOverlay(<SearchDialog file={file} />)}
      />
      <DialogRow
        name={t("settings.voice.name")}
        hint={orNone(asText(asTable(voice).base_url))}
        open={openVoiceSettings}
      />
      {voice !== undefined && (
        <TextRow
          isNumber
          name={t("settings.voice.wait")}
          value={String(asTable(voice).idle_seconds ?? VOICE_IDLE_SECONDS)}
          save={(text) => setConfig(["voice", "idle_seconds"], Number(text))}
        />
      )}
      <TextRow
        example="https://models.dev/api.json"
        name={t("settings.catalogue.name")}
        hint={t("settings.catalogue.hint")}
        value={asText(asTable(catalogue).url)}
        save={(url) => setConfig(["catalogue", "url"], url || null)}
      />
      {names.map((name) => (
        <ProviderDetails key={name} file={file} name={name} />
      ))}
    </>
  );
}

export function Rules({ file }: { file: ConfigFile }) {
  const count = asList(file.values?.rules).length;
  return (
    <>
      <DialogRow
        name={t("settings.rules.everywhere")}
        hint={count > 0 ? t("settings.rules.count", { count }) : t("settings.rules.none")}
        open={() => openOverlay(<UserRulesDialog file={file} />)}
      />
      <DialogRow
        name={t("settings.rules.workspace")}
        hint={t("settings.rules.workspaceHint")}
        open={() => openRules()}
      />
    </>
  );
}
