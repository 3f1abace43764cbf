// Copies text, and says that it did.

import { t } from "../locales";
import { toast } from "./toasts";

export function copy(text: string) {
  navigator.clipboard.writeText(text).then(
    () => toast(t("common.copied")),
    () => toast(t("common.copyRefused"), true),
  );
}

/** Copies text that is still being made. WebKit allows a write only if it begins during the user's gesture. */
export async function writeClipboard(text: Promise<string>) {
  const blob = text.then((it) => new Blob([it], { type: "text/plain" }));
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  } catch (cause) {
    // If the text could not be made, that is the failure to report.
    await blob;
    throw new Error(t("common.copyRefused"), { cause });
  }
}
