// Ends a conflict without losing a side: the one that is not chosen becomes a file beside the original.

import { core } from "../../ipc";
import { toApiError } from "../../ipc/transport";
import { confirm } from "../../kit/Dialog";
import { baseName } from "../../kit/paths";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { toBase64 } from "./bytes";
import type { OnDisk } from "./formats";
import type { Preserve } from "./session";
import { sessionOf } from "./sessions";

export type Side = "mine" | "theirs";

/** The side is the name's last part, so that no build or test takes the copy for source. */
export async function saveCopy({ path }: OnDisk, side: Side, content: string) {
  const copy = await core.call("files_create", { path: `${path}.${side}`, base64: toBase64(content), like: path });
  toast(t(`viewers.copied.${side}`, { name: baseName(copy.path) }));
}

export async function choose(node: OnDisk, side: Side) {
  const session = sessionOf(node);
  const settle = (preserve: Preserve) => (side === "mine" ? session.keepMine(preserve) : session.loadTheirs(preserve));
  try {
    await settle((content) => saveCopy(node, side === "mine" ? "theirs" : "mine", content));
  } catch (error) {
    confirm({
      title: t("viewers.conflict.noCopy"),
      description: toApiError(error).message,
      action: t(side === "mine" ? "document.keepMine" : "document.loadTheirs"),
      submit: () => settle(async () => {}),
    });
  }
}
