// The MCP servers, tools and language servers that config.toml defines. It starts none of them.

import { Pencil, Plus, Trash2 } from "lucide-react";
import { use, useState } from "react";
import type { ConfigFile } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { InlineConfirm } from "../../kit/InlineConfirm";
import { ErrorText } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { Rows } from "../../kit/Rows";
import { Switch } from "../../kit/Switch";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { openPluginManager } from "../plugins/open";
import { setConfig } from "./config";
import { DefinitionDialog } from "./DefinitionDialog";
import { type DefinitionKind, KINDS, showField } from "./definitions";
import { DialogRow, Visit } from "./rows";
import { asTable } from "./shapes";

export const Extensions = ({ file }: { file: ConfigFile }) => (
  <>
    {(Object.keys(KINDS) as DefinitionKind[]).map((kind) => (
      <Definitions key={kind} file={file} kind={kind} />
    ))}
    <DialogRow name={t("settings.plugins.name")} hint={t("settings.plugins.hint")} open={openPluginManager} />
  </>
);

function Definitions({ file, kind }: { file: ConfigFile; kind: DefinitionKind }) {
  const visit = use(Visit);
  const names = Object.keys(asTable(file.values?.[kind]));
  const [title, add] = [t(`settings.definitions.${kind}.title`), t(`settings.definitions.${kind}.add`)];
  return (
    <section aria-label={title} className="flex flex-col gap-2 py-3">
      <div className="flex items-center gap-4">
        <div className="flex-1">
          <h3 className="font-medium">{title}</h3>
          {names.length === 0 && <p className="text-sm text-muted">{t("settings.definitions.none")}</p>}
        </div>
        <Button icon={Plus} onClick={() => visit(() => openOverlay(<DefinitionDialog file={file} kind={kind} />), add)}>
          {add}
        </Button>
      </div>
      <Rows>
        {names.map((name) => (
          <Definition key={name} file={file} kind={kind} name={name} />
        ))}
      </Rows>
    </section>
  );
}

function Definition({ file, kind, name }: { file: ConfigFile; kind: DefinitionKind; name: string }) {
  const visit = use(Visit);
  const [isRemoving, setRemoving] = useState(false);
  const written = asTable(asTable(file.values?.[kind])[name]);
  const edit = t("settings.definitions.edit", { name });
  return (
    <li data-definition={name} className="flex flex-col gap-1 py-2 ps-3 pe-2">
      <div className="flex items-center gap-2">
        <span dir="auto" className="max-w-40 shrink-0 truncate font-medium">
          {name}
        </span>
        <code dir="ltr" className="flex-1 truncate font-mono text-sm text-muted">
          {showField(written, "command") || showField(written, "url")}
        </code>
        <Switch
          hidesLabel
          label={t("settings.definitions.isOn", { name })}
          isOn={written.enabled !== false}
          onChange={(isOn) => attempt(setConfig([kind, name, "enabled"], isOn ? null : false))}
        />
        <IconButton
          small
          icon={Pencil}
          label={edit}
          onClick={() => visit(() => openOverlay(<DefinitionDialog {...{ file, kind, name }} />), edit)}
        />
        <IconButton
          small
          icon={Trash2}
          label={t("settings.definitions.remove", { name })}
          onClick={() => setRemoving(true)}
        />
      </div>
      <ErrorText error={file.problems.find(({ message }) => message.startsWith(`[${kind}.${name}]`))} />
      {isRemoving && (
        <InlineConfirm
          text={t("settings.definitions.confirmRemoval", { name })}
          action={t("settings.definitions.removeAction")}
          confirm={() => setConfig([kind, name], null)}
          close={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
