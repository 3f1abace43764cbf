// Browses what is plugged into a built-in agent.

import { Tabs } from "radix-ui";
import { useState } from "react";
import type { NodeId } from "../../ipc";
import { useLabel } from "../../ipc/store";
import { openOverlay } from "../../kit/overlay";
import { TitledDialog } from "../../kit/TitledDialog";
import { t } from "../../locales";
import { LanguageServers } from "./LanguageServers";
import { McpServers } from "./McpServers";
import { Skills } from "./Skills";
import { UserTools } from "./UserTools";

const TABS = [
  ["mcp", McpServers],
  ["skills", Skills],
  ["tools", UserTools],
  ["languages", LanguageServers],
] as const;

export const openExtensions = (node: NodeId) => openOverlay(<ExtensionsDialog node={node} />);

function ExtensionsDialog({ node }: { node: NodeId }) {
  const [query, setQuery] = useState("");
  return (
    <TitledDialog title={t("extensions.title", { label: useLabel(node) })}>
      <Tabs.Root defaultValue="mcp" onValueChange={() => setQuery("")} className="flex flex-col gap-3">
        <Tabs.List aria-label={t("extensions.kinds")} className="flex flex-wrap gap-x-4 border-b">
          {TABS.map(([tab]) => (
            <Tabs.Trigger
              key={tab}
              value={tab}
              className="-mb-px h-8 border-b-2 border-transparent font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink"
            >
              {t(`extensions.${tab}.name`)}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <input
          // On a phone, its keyboard would cover the list.
          autoFocus={!matchMedia("(pointer: coarse)").matches}
          name="search"
          aria-label={t("extensions.search")}
          placeholder={t("extensions.search")}
          spellCheck={false}
          autoComplete="off"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          className="field"
        />
        {TABS.map(([tab, Content]) => (
          <Tabs.Content key={tab} value={tab} className="-mx-4 -mb-4 max-h-[calc(80vh-9.5rem)] overflow-y-auto">
            <div className="flex flex-col gap-3 px-4 pb-4">
              <Content node={node} query={query} />
            </div>
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </TitledDialog>
  );
}
