// The MCP servers, their tools, and which of them an agent gets.

import { RotateCw } from "lucide-react";
import { inOrder } from "../../canvas/order";
import { core, type McpServer, type NodeId } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { untilMirrored, useCore } from "../../ipc/store";
import { IconButton } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { Rows } from "../../kit/Rows";
import { Switch } from "../../kit/Switch";
import { attempt } from "../../kit/toasts";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { useAgent } from "../../nodes/chat/drivers";
import { Absence, changesExtensions, ExtensionRow, Fold, HowToAdd, matches, type TabProps } from "./parts";
import { Tool } from "./Tool";
import { TrustPanel } from "./TrustPanel";
import { Withheld } from "./Withheld";

const listServers = () => core.call("mcp_list", {});

const toolsFor = (query: string, { name, tools }: McpServer) =>
  tools.filter((tool) => matches(query, name, tool.name, tool.description));

export function McpServers({ node, query }: TabProps) {
  const { data, error, reload } = useLiveQuery(listServers, changesExtensions);
  const shown = data?.filter((server) => matches(query, server.name) || toolsFor(query, server).length > 0) ?? [];
  return (
    <>
      <Withheld node={node} from={data} />
      <TrustPanel />
      <Absence tab="mcp" all={data} shown={shown} error={error} />
      <Rows>
        {shown.map((server) => (
          <Server key={[server.name, server.file, server.tree].join()} {...{ node, query, server, reload }} />
        ))}
      </Rows>
      <HowToAdd tab="mcp" startsOpen={data?.length === 0} />
    </>
  );
}

/** In turn, so that one switch does not undo another that was flipped a moment before. */
function setOff(node: NodeId, name: string, isOff: boolean) {
  function offNow() {
    const agent = useCore.getState().nodes.get(node);
    return (agent?.kind === "agent" && agent.mcp_off) || [];
  }
  return inOrder(async () => {
    const mcp_off = [...offNow().filter((it) => it !== name), ...(isOff ? [name] : [])];
    await core.call("canvas_apply", { changes: [updateNode(node, { mcp_off })] });
    await untilMirrored(() => offNow().includes(name) === isOff);
  });
}

function Server({ node, query, server, reload }: TabProps & { server: McpServer; reload(): void }) {
  const { name, status } = server;
  const agent = useAgent(node);
  const reconnecting = useSubmit(() => core.call("mcp_reconnect", { name }), reload);
  const tools = toolsFor(query, server);
  const canRun = status !== "disabled" && status !== "untrusted";
  const isWithheld = agent?.confined && server.withheld_from.includes(node);
  const isOn = !isWithheld && !agent?.mcp_off?.includes(name);
  const controls = canRun && (
    <>
      {!isOn && <span className="truncate text-sm text-faint">{t("extensions.mcp.isOff")}</span>}
      <IconButton
        small
        icon={RotateCw}
        label={t("extensions.mcp.reconnect", { name })}
        onClick={() => reconnecting.submit()}
      />
      <Switch
        hidesLabel
        label={t("extensions.mcp.isOn", { name })}
        isOn={isOn}
        disabled={isWithheld}
        onChange={(isWanted) => attempt(setOff(node, name, !isWanted))}
      />
    </>
  );
  return (
    <ExtensionRow state={reconnecting.isBusy ? { ...server, status: "starting" } : server} controls={controls}>
      <ErrorText error={reconnecting.error} />
      {tools.length > 0 && (
        <Fold summary={t("extensions.mcp.tools", { count: tools.length })} startsOpen={query.trim() !== ""}>
          <div>
            {tools.map((tool) => (
              <Tool key={tool.name} tool={tool} />
            ))}
          </div>
        </Fold>
      )}
    </ExtensionRow>
  );
}
