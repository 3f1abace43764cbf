// The MCP servers, tools and language servers that config.toml defines. It starts none of them.

import { Plus } from "lucide-react";
import { use } from "react";
import type { ConfigFile } from "../../ipc";
import { Button } from "../../kit/Button";
import { openOverlay } from "../../kit/overlay";
import { Rows } from "../../kit/Rows";
import { Switch } from "../../kit/Switch";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { openPluginManager } from "../plugins/open";
import { setConfig } from "./config";
import { DefinitionDialog } from "./DefinitionDialog";
import { DefinitionRow } from "./DefinitionRow";
import { showField } from "./definitions";
import { DialogRow, Visit } from "./rows";
import { tableAt } from "./shapes";

const KINDS = ["mcp", "tools", "lsp"] as const;
type Kind = (typeof KINDS)[number];

export const Extensions = ({ file }: { file: ConfigFile }) => (
  <>
    {KINDS.map((kind) => (
      <Definitions key={kind} file={file} kind={kind} />
    ))}
    <DialogRow name={t("settings.plugins.name")} hint={t("settings.plugins.hint")} open={openPluginManager} />
  </>
);

function Definitions({ file, kind }: { file: ConfigFile; kind: Kind }) {
  const visit = use(Visit);
  const names = Object.keys(tableAt(file.values, [kind]));
  const [title, add] = [t(`settings.definitions.${kind}.title`), t(`settings.definitions.${kind}.add`)];
  const open = () => openOverlay(<DefinitionDialog file={file} kind={kind} within={[kind]} />);
  return (
    <section aria-label={title} className="flex flex-col gap-2 py-3">
      <div className="flex items-center gap-4">
        <div className="flex-1">
          <h3 className="font-medium">{title}</h3>
          {names.length === 0 && <p className="text-sm text-muted">{t("settings.definitions.none")}</p>}
        </div>
        <Button icon={Plus} onClick={() => visit(open, add)}>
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

function Definition({ file, kind, name }: { file: ConfigFile; kind: Kind; name: string }) {
  const written = tableAt(file.values, [kind, name]);
  const summary = showField(written, "command") || showField(written, "url");
  return (
    <DefinitionRow {...{ file, kind, name, summary }} within={[kind]}>
      <Switch
        hidesLabel
        label={t("settings.definitions.isOn", { name })}
        isOn={written.enabled !== false}
        onChange={(isOn) => attempt(setConfig([kind, name, "enabled"], isOn ? null : false))}
      />
    </DefinitionRow>
  );
}
