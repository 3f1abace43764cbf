// Asks before Patchbay writes among a CLI's own files, and shows exactly what it would write.

import { type AgentCli, core } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { restart } from "../terminal/process";
import { listClis } from "./clis";

/** Goes on with `then` once the CLI has what it needs, which is at once for most. */
export async function afterSetUp(cli: AgentCli, then?: () => Promise<unknown>) {
  if (cli.set_up.length > 0) openOverlay(<SetUpDialog cli={cli} then={then} />);
  else await then?.();
}

/** For a node that has started without it. The core restarts every such node. */
export async function openSetUp({ id, driver }: NodeOf<"agent">) {
  const cli = (await listClis()).find((it) => it.driver === driver);
  // Another window may have written the files since.
  await (cli?.set_up.length ? afterSetUp(cli) : restart(id));
}

function SetUpDialog({ cli: { driver, name, set_up }, then }: { cli: AgentCli; then?(): Promise<unknown> }) {
  return (
    <FormDialog
      wide
      title={t("team.setUp.title", { name })}
      description={t("team.setUp.description", { name })}
      action={t("team.setUp.confirm")}
      submit={() => core.call("agents_set_up", { driver }).then(then)}
    >
      {/* It takes the keyboard first, so that an Enter meant for the picker agrees to nothing. */}
      <div
        role="group"
        tabIndex={0}
        aria-label={t("team.setUp.files")}
        className="max-h-[46vh] divide-y overflow-y-auto rounded-md border bg-canvas text-sm"
      >
        {set_up.map(({ path, content }) => (
          <div key={path} data-file dir="ltr" className="flex flex-col gap-1 p-2">
            <p className="font-semibold">
              <Exact text={path} />
            </p>
            <p className="text-muted">
              <Exact text={content} />
            </p>
          </div>
        ))}
      </div>
    </FormDialog>
  );
}
