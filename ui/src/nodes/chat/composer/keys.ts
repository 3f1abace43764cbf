// The composer's keys, for showing. They are fixed, as an editor's are.

import { chordOf } from "../../../kit/shortcuts";
import { t } from "../../../locales";

export const STEER_KEYS = chordOf({ code: "Enter", onCanvas: true });

const plain = (code: string, shift = false) => chordOf({ code, bare: true, shift });

export const composerKeys = () => [
  { label: t("composer.keys.send"), chord: plain("Enter") },
  { label: t("composer.keys.newLine"), chord: plain("Enter", true) },
  { label: t("composer.keys.steer"), chord: STEER_KEYS },
  { label: t("composer.keys.stop"), chord: plain("Escape") },
  { label: t("composer.keys.older"), chord: plain("ArrowUp") },
  { label: t("composer.keys.newer"), chord: plain("ArrowDown") },
  { label: t("composer.keys.complete"), chord: plain("Tab") },
];
