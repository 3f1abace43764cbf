// The header's control for sharing the human's program, and the rows that show who is in it.

import clsx from "clsx";
import { CirclePause, Hourglass, KeyRound, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Guest, NodeId } from "../../../ipc";
import { useCore, useLabel } from "../../../ipc/store";
import { Button, IconButton } from "../../../kit/Button";
import { Menu } from "../../../kit/Menu";
import { attempt } from "../../../kit/toasts";
import { t } from "../../../locales";
import { grantActions, revoke, usePendingGrants, writersOf } from "./grants";

interface GuestProps {
  node: NodeId;
  guest: Guest;
}

export function ShareButton({ node, guest }: GuestProps) {
  const hasAgents = useCore((state) => writersOf(state, node).length > 0);
  const isPending = usePendingGrants((pending) => pending.has(node));
  if (!hasAgents) return null;
  return (
    <Menu
      heading={t(guest.host ? "sharing.grant.hostHint" : "sharing.grant.keysHint")}
      actions={() => grantActions(node)}
    >
      <IconButton
        small
        icon={KeyRound}
        disabled={isPending}
        label={t("sharing.grant.share", { target: guest.host ?? guest.program })}
      />
    </Menu>
  );
}

export function GrantRows({ node, guest }: GuestProps) {
  const pending = usePendingGrants((all) => all.get(node));
  return (
    <>
      {guest.granted.map((agent) => (
        <Granted key={agent} node={node} guest={guest} agent={agent} />
      ))}
      {pending && !guest.granted.includes(pending) && (
        <Row icon={Hourglass} text={t("sharing.grant.pending", { target: guest.host ?? guest.program })} />
      )}
    </>
  );
}

function Granted({ node, guest, agent: id }: GuestProps & { agent: NodeId }) {
  const agent = useLabel(id);
  const { identity, program, suspended } = guest;
  const host =
    guest.host && identity && identity !== guest.host
      ? t("sharing.grant.as", { host: guest.host, identity })
      : guest.host;
  const active = host ? t("sharing.grant.onHost", { agent, host }) : t("sharing.grant.onKeys", { agent, program });
  return (
    <Row
      icon={suspended ? CirclePause : KeyRound}
      isActive={!suspended}
      text={suspended ? t("sharing.grant.suspended", { agent, target: host ?? program }) : active}
    >
      <Button small look="quiet" onClick={() => attempt(revoke(node, id, guest))}>
        {t("sharing.grant.revoke")}
      </Button>
    </Row>
  );
}

function Row(props: { icon: LucideIcon; text: string; isActive?: boolean; children?: ReactNode }) {
  const { icon: Icon, text, isActive, children } = props;
  return (
    <div
      role="status"
      data-grant
      className={clsx(
        "nokey flex min-h-7 shrink-0 items-center gap-2 border-b py-0.5 pe-1 ps-3 text-sm",
        isActive ? "bg-agent/10 text-agent" : "bg-header text-muted",
      )}
    >
      <Icon size={13} />
      <p className="flex-1 wrap-anywhere">{text}</p>
      {children}
    </div>
  );
}
