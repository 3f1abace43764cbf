// A tool, and what it takes.

import type { ExtensionTool } from "../../ipc";
import { SLOT, Slotted } from "../../kit/Slotted";
import { t } from "../../locales";
import { Fold, Listing } from "./parts";
import { MAX_PARAMETERS, parametersOf } from "./schema";

export function Tool({ tool }: { tool: ExtensionTool }) {
  const summary = (
    <>
      <span dir="auto" data-tool className="max-w-[70%] shrink-0 truncate font-mono text-ink">
        {tool.name.replace(/^mcp__.+?__/, "")}
      </span>
      <span dir="auto" className="mx-1 truncate text-faint group-aria-expanded:hidden">
        {tool.description}
      </span>
    </>
  );
  return (
    <Fold summary={summary}>
      <ToolDetails tool={tool} />
    </Fold>
  );
}

export function ToolDetails({ tool: { name, description, schema, read_only } }: { tool: ExtensionTool }) {
  const parameters = parametersOf(schema);
  return (
    <div className="flex flex-col gap-1.5 text-sm wrap-anywhere select-text">
      <p className="whitespace-pre-line">{description}</p>
      <dl className="divide-y rounded-md border empty:hidden">
        {parameters.map(({ name, type, isRequired, description, bounds }) => (
          <div key={name} data-parameter={name} className="px-2 py-1">
            <dt className="flex flex-wrap gap-x-2">
              <code className="font-semibold">{name}</code>
              <code className="text-file">{type}</code>
              <span className="text-faint">
                {[
                  t(isRequired ? "extensions.tool.required" : "extensions.tool.optional"),
                  ...bounds.map(([keyword, value]) => t(`extensions.tool.bounds.${keyword}`, { value })),
                ].join(" · ")}
              </span>
            </dt>
            <dd className="text-muted">{description}</dd>
          </div>
        ))}
      </dl>
      <p className="text-faint">
        {parameters.length === 0 && `${t("extensions.tool.takesNothing")} `}
        {parameters.length === MAX_PARAMETERS && `${t("extensions.tool.cut")} `}
        {read_only && `${t("extensions.tool.readOnly")} `}
        <Slotted text={t("extensions.tool.inRules", { name: SLOT })}>
          <code>{name}</code>
        </Slotted>
      </p>
      <Fold summary={t("extensions.tool.schema")}>
        <Listing text={JSON.stringify(schema, null, 2)} />
      </Fold>
    </div>
  );
}
