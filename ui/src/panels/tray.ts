// Gives the desktop's tray its words, the agents' status and the inbox's count. The core adds the plugins.

import { CircleOff, Ellipsis, PanelTop } from "lucide-react";
import { core, desktop, type TrayMode, type TrayOutline, type Workspace } from "../ipc";
import { useCore } from "../ipc/store";
import type { Action } from "../kit/Menu";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { useLanguage } from "../locales/current";
import { factsOf } from "../nodes/agent/facts";
import { agentStatus } from "../nodes/agent/status";
import { inboxCount, watchInbox } from "./inbox/count";

/** A timer, since a hidden window draws no frames. */
const SETTLING_MS = 150;

function outline({ name: workspace }: Workspace): TrayOutline {
  const state = useCore.getState();
  const count = inboxCount();
  const nodes = [...state.nodes.values()];
  const agents = nodes.filter((node) => node.kind === "agent");
  return {
    workspace,
    agents: agents.map((node) => ({
      node: node.id,
      text: t("tray.agent", { label: node.label, status: agentStatus(factsOf(node, state)).text }),
    })),
    inbox: count > 0 ? t("tray.inbox", { needs: t("inbox.count", { count }) }) : t("inbox.title"),
    needs_attention: count > 0,
    monitors: nodes.filter((node) => node.kind === "monitor" && !node.paused).map(({ id }) => id),
    words: {
      show: t("tray.show"),
      quit: t("tray.quit"),
      refresh: t("tray.refresh"),
      cut_short: t("tray.cutShort"),
      hidden_title: t("tray.hidden.title"),
      hidden_text: t("tray.hidden.text", { workspace }),
    },
  };
}

/** Lasts as long as the page. */
export function feedTray() {
  let timer: number | undefined;
  let sent = "";

  function send() {
    timer = undefined;
    const { workspace, settings } = useCore.getState();
    if (!workspace || settings.tray === "off") return;
    const next = outline(workspace);
    const text = JSON.stringify(next);
    if (text !== sent) attempt(desktop.outlineTray(next));
    sent = text;
  }
  const sendSoon = () => void (timer ??= window.setTimeout(send, SETTLING_MS));
  useCore.subscribe(sendSoon);
  useLanguage.subscribe(sendSoon);
  watchInbox(sendSoon);
}

const MODE_ICONS = { one: PanelTop, each: Ellipsis, off: CircleOff };

export const trayActions = (): Action[] =>
  (Object.keys(MODE_ICONS) as TrayMode[]).map((tray) => ({
    id: `tray-${tray}`,
    label: t(`tray.mode.${tray}`),
    icon: MODE_ICONS[tray],
    isChecked: useCore.getState().settings.tray === tray,
    run: () => core.call("settings_set", { tray }),
  }));
