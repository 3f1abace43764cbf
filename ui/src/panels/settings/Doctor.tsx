// The report of `patchbay doctor`, and the export of the logs.

import { CircleCheck, CircleDashed, Copy, Download, RotateCw } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { core, type DoctorFinding, type DoctorReport } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Section } from "../../kit/Dialog";
import { ErrorText } from "../../kit/notices";
import { Rows } from "../../kit/Rows";
import { useSubmit } from "../../kit/useSubmit";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { SeverityIcon } from "./MistakeNotice";

const GROUPS = ["configuration", "shells", "agents", "confinement", "providers", "system"] as const;

export function Doctor() {
  const [report, setReport] = useState<DoctorReport>();
  const { submit, error, isBusy } = useSubmit(async () => setReport(await core.call("doctor_get", {})));
  const examine = useEffectEvent(submit);
  useEffect(() => examine(), []);
  return (
    <>
      <div className="flex shrink-0 items-center gap-2 px-4 pb-2">
        <p role="status" className="flex-1 text-sm text-muted select-text">
          {isBusy && t("settings.doctor.checking")}
          {!isBusy && report && t("settings.doctor.version", { version: report.version, platform: report.platform })}
        </p>
        <Button small icon={RotateCw} onClick={() => submit()}>
          {t("settings.doctor.again")}
        </Button>
      </div>
      <div tabIndex={0} className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto px-4 pb-4 -outline-offset-2!">
        <ErrorText error={error} />
        {report &&
          GROUPS.map((group) => (
            <Section key={group} title={t(`settings.doctor.groups.${group}`)}>
              <Rows>
                {report[group].map((finding, index) => (
                  <Finding key={index} {...finding} />
                ))}
              </Rows>
            </Section>
          ))}
      </div>
      <LogExport />
    </>
  );
}

function Finding({ name, status, detail, fix }: DoctorFinding) {
  const icon = { size: 14, role: "img", "aria-hidden": false, "aria-label": t(`settings.doctor.status.${status}`) };
  return (
    <li dir="ltr" data-finding={name} data-status={status} className="flex gap-2 px-3 py-1.5 text-sm">
      <span className="mt-0.5">
        {status === "ok" && <CircleCheck {...icon} className="text-terminal" />}
        {status === "missing" && <CircleDashed {...icon} className="text-faint" />}
        {(status === "error" || status === "warning") && <SeverityIcon severity={status} />}
      </span>
      <div lang="en" className="min-w-0 wrap-anywhere text-muted select-text">
        <p>
          <strong className="me-1 font-medium text-ink">{name}</strong> <Worded text={detail} />
        </p>
        {fix && (
          <p>
            <Worded text={fix} />
          </p>
        )}
      </div>
    </li>
  );
}

function LogExport() {
  const [path, setPath] = useState<string>();
  const { submit, error, isBusy } = useSubmit(async () => setPath((await core.call("logs_export", {})).path));
  return (
    <div className="flex shrink-0 items-center gap-2 border-t px-4 py-3">
      <div data-export role="status" className="min-w-0 flex-1 text-sm text-muted">
        {t(path ? "settings.doctor.exported" : "settings.doctor.exportHint")}
        {path && (
          <code dir="ltr" className="block font-mono wrap-anywhere text-ink select-text">
            {path}
          </code>
        )}
        <ErrorText error={error} />
      </div>
      {path && <IconButton icon={Copy} label={t("document.copyPath")} onClick={() => copy(path)} />}
      <Button icon={Download} aria-busy={isBusy} onClick={() => submit()}>
        {t("settings.doctor.export")}
      </Button>
    </div>
  );
}
