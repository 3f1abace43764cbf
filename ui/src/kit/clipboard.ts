// Copies text, and says that it did.

import { t } from "../locales";
import { toast } from "./toasts";

export function copy(text: string) {
  navigator.clipboard.writeText(text).then(
    () => toast(t("common.copied")),
    () => toast(t("common.copyRefused"), true),
  );
}
