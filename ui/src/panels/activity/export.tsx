// Exports the runs that match the filter, and says where the file went.

import { Copy, Download, FileJson, Sheet, X } from "lucide-react";
import { useRef } from "react";
import { create } from "zustand";
import { type ApiError, core, type ExportedRuns, type ExportFormat, toApiError } from "../../ipc";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { type Action, Menu } from "../../kit/Menu";
import { ErrorText } from "../../kit/notices";
import { SLOT, Slotted } from "../../kit/Slotted";
import { t } from "../../locales";
import { useActivity } from "./state";

/** Outside the panel, so that closing it does not lose the answer. */
const useExport = create<{ isBusy?: boolean; file?: ExportedRuns; error?: ApiError }>(() => ({}));

async function exportRuns(format: ExportFormat) {
  if (useExport.getState().isBusy) return;
  useExport.setState({ isBusy: true }, true);
  const result = await core.call("runs_export", { format, ...useActivity.getState().filter }).then(
    (file) => ({ file }),
    (error) => ({ error: toApiError(error) }),
  );
  useExport.setState(result, true);
}

const ICONS = { csv: Sheet, jsonl: FileJson };

export function ExportMenu() {
  const trigger = useRef<HTMLButtonElement>(null);
  const isBusy = useExport((state) => state.isBusy);
  const action = (format: ExportFormat): Action => ({
    id: format,
    label: t(`activity.export.${format}`),
    icon: ICONS[format],
    run() {
      trigger.current?.focus();
      return exportRuns(format);
    },
  });
  return (
    <Menu
      heading={t(isBusy ? "activity.export.busy" : "activity.export.title")}
      actions={() => (isBusy ? [] : [action("csv"), action("jsonl")])}
    >
      <IconButton ref={trigger} small icon={Download} label={t("activity.export.title")} />
    </Menu>
  );
}

export function ExportNotice() {
  const { isBusy, file, error } = useExport();
  return (
    <div role="status" className="shrink-0">
      {(isBusy || file || error) && (
        <div data-export className="flex items-start gap-1 border-t bg-header py-2 pe-2 ps-3 text-sm">
          <div className="min-w-0 flex-1 py-0.5 text-muted">
            {isBusy && t("activity.export.busy")}
            {file && (
              <Slotted text={t("activity.export.done", { count: file.count, path: SLOT })}>
                <code className="block font-mono wrap-anywhere text-ink select-text">{file.path}</code>
              </Slotted>
            )}
            <ErrorText error={error} />
          </div>
          {file && <IconButton small icon={Copy} label={t("document.copyPath")} onClick={() => copy(file.path)} />}
          {!isBusy && (
            <IconButton small icon={X} label={t("common.dismiss")} onClick={() => useExport.setState({}, true)} />
          )}
        </div>
      )}
    </div>
  );
}
