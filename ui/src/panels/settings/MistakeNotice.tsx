// A strip under the top bar that names a mistake in config.toml, and opens the text there.

import clsx from "clsx";
import { CircleAlert, TriangleAlert, X } from "lucide-react";
import { useState } from "react";
import type { ConfigSeverity } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { useConfig } from "./config";
import { openSettings } from "./open";

export function SeverityIcon({ severity, className }: { severity: ConfigSeverity; className?: string }) {
  const [Icon, color] = severity === "error" ? [CircleAlert, "text-danger"] : [TriangleAlert, "text-muted"];
  const label = t(`settings.doctor.status.${severity}`);
  return <Icon size={14} role="img" aria-hidden={false} aria-label={label} className={clsx(color, className)} />;
}

export function MistakeNotice() {
  const all = useConfig().data?.problems ?? [];
  const [dismissed, setDismissed] = useState<string[]>([]);
  const problems = all.filter(({ message }) => !dismissed.includes(message));
  const first = problems.find(({ severity }) => severity === "error") ?? problems[0];
  if (!first) return null;
  const { file, line, severity, message } = first;
  return (
    <div
      role="status"
      data-mistake
      className="flex shrink-0 items-center gap-2 border-b bg-header py-1 ps-3.5 pe-2 text-sm"
    >
      <SeverityIcon severity={severity} />
      <bdi title={file} className="shrink-0 font-medium">
        {line ? `config.toml:${line}` : "config.toml"}
      </bdi>
      <p dir="auto" title={message} className="truncate text-muted select-text">
        <Worded text={message} />
      </p>
      <span className="me-auto shrink-0 text-faint">
        {all.length > 1 && t("settings.file.more", { count: all.length - 1 })}
      </span>
      <Button small onClick={() => openSettings({ tab: "file", line })}>
        {line ? t("settings.file.openAt", { line }) : t("settings.file.openAtTop")}
      </Button>
      <IconButton
        small
        icon={X}
        label={t("common.dismiss")}
        onClick={() => setDismissed(all.map((it) => it.message))}
      />
    </div>
  );
}
