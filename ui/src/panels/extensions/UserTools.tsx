// The executables that the user or the workspace defines as tools.

import { core } from "../../ipc";
import { Rows } from "../../kit/Rows";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { Absence, changesExtensions, ExtensionRow, HowToAdd, matches, type TabProps } from "./parts";
import { ToolDetails } from "./Tool";
import { TrustPanel } from "./TrustPanel";

const listTools = () => core.call("tools_list", {});

export function UserTools({ query }: TabProps) {
  const { data, error } = useLiveQuery(listTools, changesExtensions);
  const shown = data?.filter(({ name, tool }) => matches(query, name, tool?.description)) ?? [];
  return (
    <>
      <TrustPanel />
      <Absence tab="tools" all={data} shown={shown} error={error} />
      <Rows>
        {shown.map((it) => (
          <ExtensionRow key={[it.name, it.file].join()} state={it}>
            {it.tool && <ToolDetails tool={it.tool} />}
          </ExtensionRow>
        ))}
      </Rows>
      <HowToAdd tab="tools" startsOpen={data?.length === 0} />
    </>
  );
}
