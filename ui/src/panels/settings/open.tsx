// The ways into the settings window.

import { FileCog, Settings, Stethoscope } from "lucide-react";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { type Place, SettingsDialog } from "./SettingsDialog";

export const openSettings = (place: Place = { tab: "general" }) => openOverlay(<SettingsDialog place={place} />);

export const settingsAction = (): Action => ({
  id: "app-settings",
  label: t("settings.open"),
  icon: Settings,
  shortcut: { code: "Comma" },
  run: () => openSettings(),
});

export const settingsActions = (): Action[] => [
  settingsAction(),
  { id: "config-file", label: t("settings.openFile"), icon: FileCog, run: () => openSettings({ tab: "file" }) },
  { id: "doctor", label: t("settings.openDoctor"), icon: Stethoscope, run: () => openSettings({ tab: "doctor" }) },
];
