// Who is told when a Monitor's title changes, and how often.

import { useState } from "react";
import { apply } from "../../canvas/edits";
import { touches } from "../../canvas/graph";
import { updateNode } from "../../ipc/changes";
import { useCore } from "../../ipc/store";
import { FormDialog } from "../../kit/Dialog";
import { TextField } from "../../kit/Field";
import { Switch } from "../../kit/Switch";
import { t } from "../../locales";
import type { Monitor } from "./condition";

const USUAL_QUIET_SECONDS = 60;
const MAX_QUIET_SECONDS = 86_400;

export function OptionsDialog({ node }: { node: Monitor }) {
  const [notifies, setNotifies] = useState(node.notifies ?? false);
  const [messages, setMessages] = useState(node.messages ?? false);
  const [quiet, setQuiet] = useState(node.quiet_seconds?.toString() ?? "");
  const isWired = useCore(({ connections }) => [...connections.values()].some((wire) => touches(wire, node.id)));
  const seconds = quiet.trim() === "" ? null : Number(quiet);
  const isValid = seconds === null || (Number.isInteger(seconds) && seconds >= 1 && seconds <= MAX_QUIET_SECONDS);
  return (
    <FormDialog
      title={t("monitors.options.title", { label: node.label })}
      description={t("monitors.options.about")}
      action={t("monitors.options.save")}
      isIncomplete={!isValid}
      submit={() => apply(updateNode(node.id, { notifies, messages, quiet_seconds: seconds }))}
    >
      <Switch label={t("monitors.options.notify")} isOn={notifies} onChange={setNotifies} />
      <div>
        <Switch label={t("monitors.options.message")} isOn={messages} onChange={setMessages} />
        <p className="text-sm text-faint">{t(isWired ? "monitors.options.costs" : "monitors.options.unwired")}</p>
      </div>
      <TextField
        name="quiet"
        inputMode="numeric"
        label={t("monitors.options.quiet")}
        placeholder={`${USUAL_QUIET_SECONDS}`}
        hint={t("monitors.options.quietHint")}
        problem={isValid ? undefined : t("monitors.options.quietProblem", { max: MAX_QUIET_SECONDS })}
        value={quiet}
        onChange={setQuiet}
      />
    </FormDialog>
  );
}
