// One table of config.toml in a list, with its mistake and the buttons that edit and remove it.

import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { IconButton } from "../../kit/Button";
import { InlineConfirm } from "../../kit/InlineConfirm";
import { ErrorText } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { setConfig } from "./config";
import { DefinitionDialog, type DefinitionProps } from "./DefinitionDialog";
import { Visit } from "./rows";

interface DefinitionRowProps extends Required<DefinitionProps> {
  summary: string;
  children?: ReactNode;
}

export function DefinitionRow({ summary, children, ...definition }: DefinitionRowProps) {
  const { file, within, name } = definition;
  const visit = use(Visit);
  const [isRemoving, setRemoving] = useState(false);
  const keys = [...within, name];
  const edit = t("settings.definitions.edit", { name });
  return (
    <li data-definition={name} className="flex flex-col gap-1 py-2 ps-3 pe-2">
      <div className="flex items-center gap-2">
        <span dir="auto" title={name} className="max-w-40 shrink-0 truncate font-medium">
          {name}
        </span>
        <code dir="ltr" className="flex-1 truncate font-mono text-sm text-muted">
          {summary}
        </code>
        {children}
        <IconButton
          small
          icon={Pencil}
          label={edit}
          onClick={() => visit(() => openOverlay(<DefinitionDialog {...definition} />), edit)}
        />
        <IconButton
          small
          icon={Trash2}
          label={t("settings.definitions.remove", { name })}
          onClick={() => setRemoving(true)}
        />
      </div>
      <ErrorText error={file.problems.find(({ message }) => message.startsWith(`[${keys.join(".")}]`))} />
      {isRemoving && (
        <InlineConfirm
          text={t("settings.definitions.confirmRemoval", { name })}
          action={t("settings.definitions.removeAction")}
          confirm={() => setConfig(keys, null)}
          close={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
