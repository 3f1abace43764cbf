// Opens an address outside the app.

import { desktop, isDesktop } from "../ipc";
import { t } from "../locales";

/** Any other scheme could start a program. */
const SCHEMES = ["http:", "https:", "mailto:"];

export async function openLink(address: string) {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !SCHEMES.includes(url.protocol)) throw new Error(t("common.linkRefused"));
  if (isDesktop) await desktop.openLink(url.href);
  else window.open(url, "_blank", "noopener,noreferrer");
}
