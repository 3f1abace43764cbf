// Hands out a Specification's evidence report, as a file or through the clipboard.

import { Copy, Download } from "lucide-react";
import { core, type Node } from "../../ipc";
import { copy, writeClipboard } from "../../kit/clipboard";
import type { Action } from "../../kit/Menu";
import { offer, toast } from "../../kit/toasts";
import { t } from "../../locales";
import { saveOrFail } from "../document/sessions";

async function saveReport(node: Node) {
  await saveOrFail(node);
  const { path } = await core.call("specs_export", { node: node.id });
  offer(t("specification.report.saved", { path }), { label: t("document.copyPath"), run: () => copy(path) });
}

async function copyReport(node: Node) {
  const report = saveOrFail(node).then(() => core.call("specs_report", { node: node.id }));
  await writeClipboard(report.then(({ content }) => content));
  toast(t("common.copied"));
}

export const reportActions = (node: Node): Action[] => [
  { id: "save-report", label: t("specification.report.save"), icon: Download, run: () => saveReport(node) },
  { id: "copy-report", label: t("specification.report.copy"), icon: Copy, run: () => copyReport(node) },
];
