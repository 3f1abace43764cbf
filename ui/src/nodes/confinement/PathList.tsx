// The paths that the human has added to a sandbox.

import { Plus, X } from "lucide-react";
import type { PathAccess, SandboxPath } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { t } from "../../locales";

const ACCESSES: PathAccess[] = ["hide", "read", "write"];

export function PathList({ paths, onChange }: { paths: SandboxPath[]; onChange(paths: SandboxPath[]): void }) {
  const change = (index: number, to: Partial<SandboxPath>) => onChange(paths.with(index, { ...paths[index]!, ...to }));
  return (
    <div className="flex flex-col items-start gap-1">
      {paths.map(({ path, access }, index) => (
        <div key={index} data-path className="flex w-full items-center gap-1">
          <input
            aria-label={t("confinement.paths.path")}
            placeholder={t("confinement.paths.example")}
            value={path}
            spellCheck={false}
            autoFocus={path === ""}
            onChange={(event) => change(index, { path: event.target.value })}
            className="field font-mono text-sm"
          />
          <Choice
            label={t("confinement.paths.access")}
            value={access}
            options={ACCESSES.map((it) => [it, t(`confinement.paths.${it}`)])}
            onChange={(chosen) => change(index, { access: chosen })}
          />
          <IconButton
            small
            icon={X}
            label={t("confinement.paths.remove")}
            onClick={() => onChange(paths.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button small icon={Plus} onClick={() => onChange([...paths, { path: "", access: "read" }])}>
        {t("confinement.paths.add")}
      </Button>
    </div>
  );
}
