// Opens this workspace in a browser, here or on a phone. An address is made only when one is asked for.

import { Copy, ExternalLink, EyeOff, QrCode, ShieldAlert, Smartphone } from "lucide-react";
import { useState } from "react";
import { desktop, type Invitation, type Remote } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { copy, writeClipboard } from "../../kit/clipboard";
import { Section } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { ErrorText } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { TitledDialog } from "../../kit/TitledDialog";
import { toast } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { tunnelCommand } from "./tunnel";

/** In modules. A scanner needs this much white around a code. */
const QUIET_ZONE = 4;

export const remoteAction = (): Action => ({
  id: "open-in-browser",
  label: t("phone.remote.action"),
  icon: Smartphone,
  run: async () => openOverlay(<RemoteDialog remote={await desktop.remote()} />),
});

const newAddress = async () => (await desktop.invite()).address;

function RemoteDialog({ remote }: { remote: Remote }) {
  const [shown, setShown] = useState<Invitation>();
  const { submit, error } = useSubmit((work: () => Promise<unknown>) => work());
  const command = tunnelCommand(remote);
  const openHere = async () => desktop.openLink(await newAddress());
  const copyAddress = () => writeClipboard(newAddress()).then(() => toast(t("common.copied")));
  const toggle = async () => setShown(shown ? undefined : await desktop.invite());

  return (
    <TitledDialog title={t("phone.remote.title")} about={t("phone.remote.description")}>
      <p className="flex gap-2 rounded-md border p-3">
        <ShieldAlert size={14} className="mt-0.75 text-danger" />
        {t("phone.remote.grants", { count: remote.invitation_minutes })}
      </p>
      <Section title={t("phone.remote.address")}>
        <div className="flex items-center gap-3 rounded-md border bg-surface px-3 py-2">
          <code data-address className="flex-1 font-mono text-sm wrap-anywhere select-text">
            {shown?.address ?? `${remote.url}/join#${"•".repeat(16)}`}
          </code>
          {shown && <Code rows={shown.code} />}
        </div>
        <div className="flex flex-wrap gap-2">
          <Button icon={Copy} onClick={() => submit(copyAddress)}>
            {t("phone.remote.copy")}
          </Button>
          <Button icon={ExternalLink} onClick={() => submit(openHere)}>
            {t("phone.remote.open")}
          </Button>
          <Button icon={shown ? EyeOff : QrCode} onClick={() => submit(toggle)}>
            {t(shown ? "phone.remote.hide" : "phone.remote.show")}
          </Button>
        </div>
        <ErrorText error={error} />
      </Section>
      <Section title={t("phone.remote.elsewhere")}>
        <p className="text-muted">{t("phone.remote.tunnel")}</p>
        <div className="flex items-center gap-2 rounded-md border bg-surface py-1 ps-3 pe-1">
          <code data-tunnel className="flex-1 font-mono text-sm wrap-anywhere select-text">
            {command}
          </code>
          <IconButton small icon={Copy} label={t("phone.remote.copyCommand")} onClick={() => copy(command)} />
        </div>
      </Section>
    </TitledDialog>
  );
}

/** Black on white in every theme, since not all scanners read the reverse. */
function Code({ rows }: { rows: boolean[][] }) {
  const side = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg
      role="img"
      aria-label={t("phone.remote.code")}
      width={side * 4}
      viewBox={`${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`}
      shapeRendering="crispEdges"
      className="my-1 shrink-0 rounded-sm bg-[white]"
    >
      <path d={squares.join("")} fill="black" />
    </svg>
  );
}
