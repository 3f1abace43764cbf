// The UI's one way to the core: picks the transport, and exposes the API's types.

import { takeBoot } from "./admission";
import { browserTransport } from "./browser";
import { isDesktop, tauriTransport } from "./tauri";
import type { Transport } from "./transport";

export * from "./generated";
export {
  desktop,
  type DesktopBoot,
  type Invitation,
  isDesktop,
  type Remote,
  type TrayOutline,
  type WindowNotice,
} from "./tauri";
export { toApiError } from "./transport";

const boot = takeBoot();

/** False for a page that Patchbay did not serve, such as Vite's in a browser. */
export const hasCore = isDesktop || boot !== undefined;

export const core: Transport = boot ? browserTransport(boot) : tauriTransport;
