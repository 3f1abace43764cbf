// Chooses whether a Terminal outlives the app, and says how to attach to one that does.

import { Anchor, Copy } from "lucide-react";
import { useState } from "react";
import { apply } from "../../canvas/edits";
import type { Node, PtyStatus } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { useCore } from "../../ipc/store";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { FormDialog, listLosses, Section } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { openOverlay } from "../../kit/overlay";
import { Switch } from "../../kit/Switch";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import type { Trait } from "../NodeHeader";
import { workIn } from "./work";

export const durableTraits = (pty?: PtyStatus): Trait[] =>
  pty?.durable ? [{ icon: Anchor, text: t("durable.name"), hint: t("durable.hint") }] : [];

export function durableActions(node: Node): Action[] {
  if (node.kind !== "terminal") return [];
  const attach = useCore.getState().ptys.get(node.id)?.durable?.attach;
  const open = () => openOverlay(<DurabilityDialog node={node} />);
  return [
    { id: "durability", label: t("durable.open"), icon: Anchor, run: open },
    ...(attach ? [{ id: "copy-attach", label: t("durable.attach.copy"), icon: Copy, run: () => copy(attach) }] : []),
  ];
}

function DurabilityDialog({ node }: { node: NodeOf<"terminal"> }) {
  const [durable, setDurable] = useState(node.durable ?? false);
  const attach = useCore((state) => state.ptys.get(node.id)?.durable?.attach);
  const isChanged = durable !== (node.durable ?? false);
  const losses = isChanged ? workIn(node) : [];
  return (
    <FormDialog
      wide
      title={t("durable.title", { label: node.label })}
      description={t("durable.description")}
      action={t(isChanged ? "durable.apply" : "durable.done")}
      isDestructive={losses.length > 0}
      submit={async () => isChanged && apply(updateNode(node.id, { durable }))}
    >
      <Switch label={t("durable.name")} isOn={durable} disabled={node.confined} onChange={setDurable} />
      <p className="text-sm whitespace-pre-line text-muted">
        {node.confined ? t("durable.confined") : listLosses([t("durable.restarts"), ...losses])}
      </p>
      {durable && attach && (
        <Section title={t("durable.attach.title")}>
          <div className="flex items-start gap-2 rounded-md border p-2">
            <code dir="ltr" className="flex-1 py-0.5 font-mono text-sm wrap-anywhere select-text">
              {attach}
            </code>
            <IconButton small icon={Copy} label={t("durable.attach.copy")} onClick={() => copy(attach)} />
          </div>
          <p className="text-sm text-muted">{t("durable.attach.how")}</p>
        </Section>
      )}
    </FormDialog>
  );
}
