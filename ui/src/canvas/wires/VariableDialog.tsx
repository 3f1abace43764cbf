// Asks for the name of the variable that will hold a document's path in a Terminal.

import { type ComponentProps, useState } from "react";
import { FormDialog } from "../../kit/Dialog";
import { baseName } from "../../kit/paths";
import { t } from "../../locales";
import { suggestVariable } from "../graph";

export function VariableInput(props: ComponentProps<"input">) {
  return (
    <div dir="ltr" className="relative flex-1 font-mono">
      <span aria-hidden className="absolute top-1.5 start-2 text-faint">
        $
      </span>
      <input
        aria-label={t("variable.label")}
        spellCheck={false}
        autoComplete="off"
        className="field ps-4.5"
        {...props}
      />
    </div>
  );
}

export function VariableDialog({ path, connect }: { path: string; connect(env: string): Promise<unknown> }) {
  const [name, setName] = useState(() => suggestVariable(path));
  return (
    <FormDialog
      title={t("variable.title")}
      description={t("variable.description", { file: baseName(path) })}
      action={t("variable.connect")}
      isIncomplete={name.trim() === ""}
      submit={() => connect(name.trim())}
    >
      <VariableInput value={name} onChange={(event) => setName(event.target.value)} />
    </FormDialog>
  );
}
