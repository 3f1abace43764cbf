// The Terminal node: a shell that the human and the wired agents share.

import type { PtyStatus } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button, Tip } from "../../kit/Button";
import { displayPath } from "../../kit/paths";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { SharedLimit } from "../confinement/banners";
import { confinementTraits } from "../confinement/traits";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import { stopAction } from "./actions";
import { Deadline } from "./Deadline";
import { durableTraits } from "./Durability";
import { ProcessView } from "./ProcessView";
import { Advice } from "./sharing/Advice";
import { GrantRows, ShareButton } from "./sharing/GuestAccess";
import { writersOf } from "./sharing/grants";
import { Leftovers } from "./sharing/Leftovers";
import { terminalStatus } from "./status";

export function TerminalNode({ node }: { node: NodeOf<"terminal"> }) {
  const pty = useCore((state) => state.ptys.get(node.id));
  const root = useCore((state) => state.workspace?.path ?? "");
  const thwartsAgents = useCore((state) => pty?.integration === "none" && writersOf(state, node.id).length > 0);
  return (
    <NodeFrame
      node={node}
      detail={pty && displayPath(pty.cwd, node.worktree ?? root)}
      traits={[...confinementTraits(node, pty), ...durableTraits(pty)]}
      status={terminalStatus(pty, labelOf, thwartsAgents)}
      summary={pty?.last_line ?? ""}
      controls={pty && <Controls pty={pty} />}
    >
      {pty?.guest && <GrantRows node={node.id} guest={pty.guest} />}
      <ProcessView node={node} pty={pty} hasGutter />
      {pty?.process.state === "running" && pty.sandbox && <SharedLimit sandbox={pty.sandbox} />}
      {pty?.process.state === "running" && <Advice node={node} pty={pty} />}
    </NodeFrame>
  );
}

function Controls({ pty }: { pty: PtyStatus }) {
  const { node, run, guest, leftovers } = pty;
  const stop = stopAction(pty);
  return (
    <>
      {leftovers.length > 0 && <Leftovers node={node} leftovers={leftovers} />}
      {guest && <ShareButton node={node} guest={guest} />}
      {run && <Deadline run={run} />}
      {stop && (
        <Tip label={stop.label}>
          <Button
            small
            look="quiet"
            icon={stop.icon}
            // The keyboard stays where it is, since this button is about to go.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => attempt(stop.run())}
          >
            {t("terminal.stop")}
          </Button>
        </Tip>
      )}
    </>
  );
}
