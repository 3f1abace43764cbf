// Sets up translation. A key that the English catalogue lacks is a type error.

import { init } from "i18next";
import { activity } from "./activity";
import { en } from "./en";

const translation = { ...en, activity };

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
