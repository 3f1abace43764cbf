// Sets up translation. A key that the English catalogue lacks is a type error.

import i18next from "i18next";
import { activity } from "./activity";
import { arrange } from "./arrange";
import { isolated } from "./bidi";
import { canvasEdit } from "./canvasEdit";
import { changes } from "./changes";
import { composer } from "./composer";
import { conversation } from "./conversation";
import { durable } from "./durable";
import { en } from "./en";
import { extensions } from "./extensions";
import { formatList, formatNumber } from "./format";
import { language } from "./language";
import { messages } from "./messages";
import { models } from "./models";
import { monitors } from "./monitors";
import { navigation } from "./navigation";
import { phone } from "./phone";
import { plugins } from "./plugins";
import { safety } from "./safety";
import { schedules } from "./schedules";
import { sessions } from "./sessions";
import { settings } from "./settings";
import { specification } from "./specifications";
import { team } from "./team";
import { terminals } from "./terminals";
import { transfer } from "./transfer";
import { tray } from "./tray";
import { viewers } from "./viewers";
import { voice } from "./voice";
import { worktrees } from "./worktrees";

export const translation = {
  ...en,
  ...safety,
  ...terminals,
  activity,
  arrange,
  canvasEdit,
  changes,
  composer,
  conversation,
  durable,
  extensions,
  language,
  messages,
  models,
  monitors,
  navigation,
  phone,
  plugins,
  schedules,
  sessions,
  settings,
  specification,
  team,
  transfer,
  tray,
  viewers,
  voice,
  worktrees,
};

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof translation };
  }
}

void i18next.init({
  lng: "en",
  resources: { en: { translation } },
  initAsync: false,
  fallbackLng: "en",
  load: "currentOnly",
  // React escapes what it renders, so this hook is free for another use.
  interpolation: { escape: isolated },
});

i18next.services.formatter!.add("number", (value, _, { notation }) => formatNumber(value, { notation }));
i18next.services.formatter!.add("list", (items) => formatList(items, "long"));

export { t } from "i18next";
