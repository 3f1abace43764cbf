// Writes the canvas, or the selection, to a JSON Canvas file.

import { useState } from "react";
import { core, toApiError } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Choice } from "../../kit/Choice";
import { FormDialog } from "../../kit/Dialog";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { flushNotes } from "../losses";
import { selection } from "./copying";

export function ExportDialog() {
  const [part] = useState(selection);
  const [scope, setScope] = useState<"all" | "selection">("all");
  const [typed, setTyped] = useState(() => `${useCore.getState().workspace!.name}.canvas`);
  /** The path that was found to exist. Only its own button replaces it, never a second Enter. */
  const [taken, setTaken] = useState<string>();
  const path = typed.trim();

  async function write(overwrite: boolean) {
    await flushNotes(scope === "selection" ? part.nodes : [...useCore.getState().nodes.keys()]);
    try {
      const { redacted } = await core.call("layouts_export", { ...(scope === "selection" && part), path, overwrite });
      toast(t(redacted ? "transfer.export.redacted" : "transfer.export.done", { path }));
    } catch (error) {
      if (overwrite || toApiError(error).code !== "conflict") throw error;
      setTaken(path);
      throw new Error(t("transfer.export.exists", { path }), { cause: error });
    }
  }

  return (
    <FormDialog
      title={t("transfer.export.title")}
      description={t("transfer.export.description")}
      action={t("transfer.export.submit")}
      alternative={path === taken ? { action: t("transfer.export.replace"), submit: () => write(true) } : undefined}
      isIncomplete={path === ""}
      submit={() => write(false)}
    >
      <input
        aria-label={t("transfer.export.path")}
        spellCheck={false}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        className="field font-mono"
      />
      {part.nodes.length + part.groups.length > 0 && (
        <Choice<typeof scope>
          label={t("transfer.export.scope")}
          value={scope}
          options={[
            ["all", t("transfer.export.all")],
            ["selection", t("transfer.export.selection")],
          ]}
          onChange={setScope}
        />
      )}
    </FormDialog>
  );
}
