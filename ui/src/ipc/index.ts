// The UI's one way to the core: picks the transport, and exposes the API's types.

import { browserTransport, takeBoot } from "./browser";
import { isDesktop, tauriTransport } from "./tauri";
import type { Transport } from "./transport";

export * from "./generated";
export { desktop, type DesktopBoot, isDesktop, type WindowNotice } from "./tauri";
export { toApiError } from "./transport";

const boot = takeBoot();

/** False for a page that was opened at any address other than the one that `patchbay serve` printed. */
export const hasCore = isDesktop || boot !== undefined;

export const core: Transport = boot ? browserTransport(boot) : tauriTransport;
