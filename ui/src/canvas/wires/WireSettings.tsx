// What can be changed about a wire: its guardrail, its variable, and whether it exists.

import { Unplug } from "lucide-react";
import { useState } from "react";
import type { Connection, Guardrail, Node } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { keyboardHolder } from "../../kit/overlay";
import { Switch } from "../../kit/Switch";
import { attempt } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { isReviewer } from "../../nodes/confinement/settings";
import { KindIcon } from "../../nodes/kinds";
import { AcrossTrees } from "../../panels/worktrees/AcrossTrees";
import { apply } from "../edits";
import { pairOf } from "../graph";
import { disconnect } from "../removal";
import { useView } from "../view";
import { Enforcement } from "./Enforcement";
import { VariableInput } from "./VariableDialog";

const close = () => useView.setState({ openWire: undefined });

let opener: Element | null | undefined;
useView.subscribe(({ openWire }, before) => {
  if (openWire && !before.openWire) opener = keyboardHolder();
});

/** For Radix's `onCloseAutoFocus`: settings that were opened from a node hand the keyboard back to it. */
export function returnToNode(event: Event) {
  if (document.activeElement !== document.body || !(opener instanceof HTMLElement)) return;
  if (!opener.isConnected || !opener.closest(".react-flow__node")) return;
  event.preventDefault();
  opener.focus({ preventScroll: true });
}

export function WireSettings({ wire }: { wire: Connection }) {
  const nodes = useCore((state) => state.nodes);
  const [a, b] = [nodes.get(wire.a), nodes.get(wire.b)];
  if (!a || !b) return null;

  const guardrail = pairOf(a.kind, b.kind)?.guardrail;
  const yieldsToRole = guardrail !== "messages_held" && guardrail !== "note_read_only";
  const reviewer = yieldsToRole ? [a, b].find(isReviewer) : undefined;
  return (
    <div className="divide-y">
      <div className="flex h-10 items-center gap-2 px-3 font-medium">
        <End node={a} />
        <span className="h-px w-4 shrink-0 bg-wire" />
        <End node={b} />
      </div>
      {wire.across_trees && <AcrossTrees ends={[a, b]} />}
      {guardrail && <GuardrailSwitch wire={wire} guardrail={guardrail} reviewer={reviewer} />}
      <Enforcement wire={wire} />
      {wire.env && <Variable key={wire.env} wire={wire} saved={wire.env} />}
      <div className="p-1">
        <button
          type="button"
          className="option w-full hover:bg-hover focus-visible:bg-hover"
          onClick={() => {
            close();
            attempt(disconnect(wire));
          }}
        >
          <Unplug size={14} className="text-muted" />
          {t("wire.disconnect")}
        </button>
      </div>
    </div>
  );
}

function End({ node }: { node: Node }) {
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      <KindIcon kind={node.kind} />
      <span dir="auto" className="truncate">
        {node.label}
      </span>
    </span>
  );
}

function GuardrailSwitch({ wire, guardrail, reviewer }: { wire: Connection; guardrail: Guardrail; reviewer?: Node }) {
  const { submit, error } = useSubmit((isOn: boolean) =>
    apply({ op: "set_guardrail", id: wire.id, guardrail: isOn ? guardrail : null }),
  );
  return (
    <div className="flex flex-col gap-1 p-3">
      <Switch
        label={t(guardrail === "messages_held" ? "wire.held" : "wire.readOnly")}
        isOn={wire.guardrail !== undefined || reviewer !== undefined}
        disabled={reviewer !== undefined}
        onChange={submit}
      />
      <p className="text-sm text-muted">
        {t(`wire.guardrail.${guardrail}`)} {reviewer && t("reviewer.wire", { agent: reviewer.label })}
      </p>
      <ErrorText error={error} />
    </div>
  );
}

function Variable({ wire, saved }: { wire: Connection; saved: string }) {
  const [name, setName] = useState(saved);
  const env = name.trim();
  const { submit, error, clearError } = useSubmit(() => apply({ op: "set_env", id: wire.id, env }), close);
  return (
    <form
      className="flex flex-col gap-2 p-3"
      onChange={clearError}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div className="flex gap-2">
        <VariableInput
          value={name}
          aria-invalid={error !== undefined}
          onChange={(event) => setName(event.target.value)}
        />
        <Button type="submit" disabled={env === "" || env === saved}>
          {t("variable.rename")}
        </Button>
      </div>
      {error ? <ErrorText error={error} /> : <p className="text-sm text-muted">{t("variable.holds")}</p>}
    </form>
  );
}
