// Keeps the page in the theme and the language of the settings, and offers the actions that change them.

import { Languages, Monitor, Moon, MoonStar, Sun } from "lucide-react";
import { core, type DarkTheme, type Settings, type Theme, toApiError } from "../ipc";
import { useCore } from "../ipc/store";
import type { Action } from "../kit/Menu";
import { applyTheme } from "../kit/theme";
import { toast } from "../kit/toasts";
import { t } from "../locales";
import { applyLanguage, directionOf, useLanguage } from "../locales/current";
import { languageFor, LANGUAGES, TAGS } from "../locales/languages";

/** Lasts as long as the page. Returns what loads the language of some settings, to await before anything is drawn. */
export function followAppearance(systemLanguages?: string[]) {
  async function speak({ language }: Settings) {
    const system = systemLanguages?.length ? systemLanguages : navigator.languages;
    try {
      await applyLanguage(language, system);
    } catch (error) {
      const { name } = LANGUAGES[languageFor(language, system)];
      toast(t("language.failed", { name, cause: toApiError(error).message }), true);
    }
  }

  useLanguage.subscribe((lang) => Object.assign(document.documentElement, { lang, dir: directionOf(lang) }));
  useCore.subscribe(({ settings }, before) => {
    if (settings !== before.settings) applyTheme(settings);
    if (settings.language !== before.settings.language) void speak(settings);
  });
  window.addEventListener("languagechange", () => speak(useCore.getState().settings));
  applyTheme(useCore.getState().settings);
  return speak;
}

const ICONS = { system: Monitor, dark: Moon, light: Sun, black: MoonStar };

export function appearanceActions(): Action[] {
  const { settings } = useCore.getState();
  const themes = (Object.keys(ICONS) as Theme[]).map((theme) => ({
    id: `theme-${theme}`,
    label: t(`actions.theme.${theme}`),
    icon: ICONS[theme],
    isChecked: settings.theme === theme,
    run: () => core.call("settings_set", { theme }),
  }));
  const darkThemes = (["dark", "black"] satisfies DarkTheme[]).map((dark_theme) => ({
    id: `dark-theme-${dark_theme}`,
    label: t(`actions.darkTheme.${dark_theme}`),
    icon: ICONS[dark_theme],
    isChecked: settings.dark_theme === dark_theme,
    run: () => core.call("settings_set", { dark_theme }),
  }));
  const inEnglish = new Intl.DisplayNames("en", { type: "language" });
  const languages = (["system", ...TAGS] as const).map((language) => ({
    id: `language-${language.toLowerCase()}`,
    label: language === "system" ? t("language.system") : t("language.choose", LANGUAGES[language]),
    name: language === "system" ? undefined : inEnglish.of(language),
    icon: Languages,
    isChecked: settings.language === language,
    run: () => core.call("settings_set", { language }),
  }));
  return [...themes, ...darkThemes, ...languages];
}
