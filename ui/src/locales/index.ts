// Sets up translation. A key that the English catalogue lacks is a type error.

import { init } from "i18next";
import { activity } from "./activity";
import { arrange } from "./arrange";
import { canvasEdit } from "./canvasEdit";
import { changes } from "./changes";
import { en } from "./en";
import { messages } from "./messages";
import { navigation } from "./navigation";
import { safety } from "./safety";
import { schedules } from "./schedules";
import { specification } from "./specifications";
import { team } from "./team";
import { terminals } from "./terminals";
import { transfer } from "./transfer";
import { viewers } from "./viewers";
import { worktrees } from "./worktrees";

const translation = {
  ...en,
  ...safety,
  ...terminals,
  activity,
  arrange,
  canvasEdit,
  changes,
  messages,
  navigation,
  schedules,
  specification,
  team,
  transfer,
  viewers,
  worktrees,
};

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof translation };
  }
}

void init({
  lng: "en",
  resources: { en: { translation } },
  initAsync: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});

export { t } from "i18next";
