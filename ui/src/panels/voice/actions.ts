// Dictation in menus, in the palette and on the keyboard.

import { Mic, RotateCw, Settings2 } from "lucide-react";
import type { NodeId } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { canDictate, listeningNode, toggle, useDictations } from "./dictation";
import { openVoiceSettings } from "./SettingsDialog";

export const voiceCommands = () => ({
  dictate: { id: "dictate", label: t("voice.dictate"), icon: Mic, shortcut: { code: "Space", macShift: true } },
  retry: { id: "dictate-again", label: t("voice.retryAction"), icon: RotateCw },
});

export const voiceSettingsAction = (): Action => ({
  id: "voice-settings",
  label: t("voice.settings.open"),
  icon: Settings2,
  run: openVoiceSettings,
});

export function dictationActions(node: NodeId): Action[] {
  if (!canDictate(node)) return [];
  const { dictate, retry } = voiceCommands();
  const dictation = useDictations.get(node);
  const label = listeningNode() === node ? t("voice.finish") : dictate.label;
  const again = dictation?.phase === "failed" && dictation.retry;
  return [{ ...dictate, label, run: () => toggle(node) }, ...(again ? [{ ...retry, run: again }] : [])];
}
