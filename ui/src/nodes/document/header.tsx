// What the header of a File or a Specification says about its file.

import { useEffect } from "react";
import { useCore } from "../../ipc/store";
import { Button, IconButton } from "../../kit/Button";
import { baseName, displayPath } from "../../kit/paths";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import type { Status } from "../NodeHeader";
import { type Format, formatOf, hasPreview, isMedia } from "./formats";
import { previewAction, useIsPreviewed } from "./previewing";
import type { DocumentStatus } from "./session";
import { followWhileDrawn, sessionOf, useDocumentStatus } from "./sessions";

function describe({ problem, saveError, hasConflict, isDirty }: DocumentStatus, format: Format): Status | undefined {
  if (hasConflict) return { text: t("document.status.conflict"), tone: "attention" };
  if (problem?.code === "not_found") return { text: t("document.status.missing"), tone: "danger" };
  if (isMedia(format) && !isDirty) return undefined;
  if (problem?.code === "too_large") return { text: t("viewers.large.status"), tone: "neutral" };
  if (problem) return { text: t("document.status.unreadable"), tone: "neutral" };
  if (saveError) return { text: t("document.status.saveFailed"), tone: "danger" };
  return isDirty ? { text: t("document.status.unsaved"), tone: "neutral" } : undefined;
}

export function useFileHeader(node: NodeOf<"file" | "specification">) {
  const state = useDocumentStatus(node.id);
  useEffect(() => followWhileDrawn(node.id), [node.id]);
  const path = useCore(({ workspace }) => displayPath(node.path, workspace?.path ?? ""));
  const hasAlert = useCore(({ alerts }) => [...alerts.values()].some((alert) => alert.node === node.id));
  const alerted: Status | undefined = hasAlert ? { text: t("alert.status"), tone: "attention" } : undefined;
  const isPreviewed = useIsPreviewed(node);
  const toggle = hasPreview(formatOf(node)) && !state?.problem && previewAction(node, isPreviewed);
  return {
    node,
    detail: baseName(path) === node.label ? path.slice(0, -node.label.length) : path,
    summary: path,
    status: alerted ?? (state && describe(state, formatOf(node))),
    controls: (
      <>
        {state?.isDirty && !state.hasConflict && !state.problem && (
          <Button small look="quiet" className="text-accent!" onClick={() => sessionOf(node).save()}>
            {t("document.save")}
          </Button>
        )}
        {toggle && <IconButton small icon={toggle.icon} label={toggle.label} onClick={toggle.run} />}
      </>
    ),
  };
}
