// What config.toml may say of a provider besides its address and its key, and of each of its models.

import { Pencil, Plus } from "lucide-react";
import { use } from "react";
import type { ConfigFile } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { openOverlay } from "../../kit/overlay";
import { Rows } from "../../kit/Rows";
import { t } from "../../locales";
import { DefinitionDialog } from "./DefinitionDialog";
import { DefinitionRow } from "./DefinitionRow";
import { Row, Visit } from "./rows";
import { asTable, tableAt } from "./shapes";

export function ProviderDetails({ file, name }: { file: ConfigFile; name: string }) {
  const visit = use(Visit);
  const models = { file, kind: "models" as const, within: ["providers", name, "models"] };
  const written = Object.entries(tableAt(file.values, models.within));
  const title = t("settings.definitions.providers.title", { name });
  const [edit, add] = [t("settings.changeNamed", { name: title }), t("settings.definitions.models.add")];
  const addNamed = t("settings.definitions.models.addTo", { name });
  const openProvider = () =>
    openOverlay(<DefinitionDialog {...{ file, name }} kind="providers" within={["providers"]} />);
  const rows = written.map(([id, model]) => (
    <DefinitionRow key={id} {...models} name={id} summary={Object.keys(asTable(model)).join(", ")} />
  ));
  return (
    <Row
      name={title}
      hint={written.length > 0 ? undefined : t("settings.definitions.models.none")}
      below={<Rows>{rows}</Rows>}
    >
      <div className="flex items-center gap-2">
        <IconButton icon={Pencil} label={edit} onClick={() => visit(openProvider, edit)} />
        <Button
          icon={Plus}
          aria-label={addNamed}
          onClick={() => visit(() => openOverlay(<DefinitionDialog {...models} />), addNamed)}
        >
          {add}
        </Button>
      </div>
    </Row>
  );
}
