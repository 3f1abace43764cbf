// Offers to send a selection or a command's output to the agents that its node is wired to.

import { MessageSquareQuote } from "lucide-react";
import { reach, touches } from "../../canvas/graph";
import type { Node, NodeId, RunDetails } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import type { Action } from "../../kit/Menu";
import { displayPath } from "../../kit/paths";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";
import { unmarked } from "../../locales/bidi";
import { documentStatus, sessionOf } from "../../nodes/document/sessions";
import { useViewers } from "../../nodes/terminal/screen/viewers";
import { bytesIn, MESSAGE_BYTES, quote } from "./quote";
import { compose, useMessages } from "./state";

/** The composer offers every other agent. */
const MAX_OFFERED = 3;
/** Left for the human's own words. */
const SPARE_BYTES = 2048;

type Quotation = [source: string, text: string];
type Read = () => Quotation | undefined;

/** Those with a wire to the node, or else those that reach it through others. */
function agentsOf(id: NodeId): Node[] {
  const { nodes, connections } = useCore.getState();
  const agentsAmong = (ids: Set<NodeId>) =>
    [...ids].flatMap((it) => nodes.get(it) ?? []).filter((node) => node.kind === "agent" && node.id !== id);
  const wires = [...connections.values()];
  const own = wires.filter((wire) => touches(wire, id));
  const direct = agentsAmong(reach([id], own));
  return (direct.length > 0 ? direct : agentsAmong(reach([id], wires))).slice(0, MAX_OFFERED);
}

function addToDraft(agent: NodeId, [source, text]: Quotation) {
  const before = useMessages.getState();
  const start = before.draft.trim() && `${before.draft.trimEnd()}\n\n`;
  const { quoted, wasCut } = quote(source, text, Math.max(SPARE_BYTES, MESSAGE_BYTES - SPARE_BYTES - bytesIn(start)));
  compose(agent, { draft: start + quoted, wasCut: wasCut || before.wasCut });
}

export const quoteCommands = () => ({
  selection: {
    id: "send-selection",
    label: t("messages.quote.anySelection"),
    shortcut: { code: "Period", macShift: true },
  },
  output: { id: "send-output", label: t("messages.quote.anyOutput") },
  runOutput: { id: "send-run-output", label: t("messages.quote.anyRunOutput") },
});

/** The first agent's action has the command's id, and so its keys. */
function offers(what: keyof ReturnType<typeof quoteCommands>, from: NodeId, read: Read): Action[] {
  const command = quoteCommands()[what];
  return agentsOf(from).map((agent, index) => ({
    ...(index === 0 ? command : { id: `${command.id}-${agent.id}` }),
    label: t(`messages.quote.${what}`, { agent: agent.label }),
    icon: MessageSquareQuote,
    run() {
      const quotation = read();
      if (quotation) addToDraft(agent.id, quotation);
      else toast(t("terminal.marks.noOutput"));
    },
  }));
}

/** Absent if nothing in the node is selected. */
function selectionIn(node: Node): Read | undefined {
  const name = "path" in node ? displayPath(node.path, useCore.getState().workspace?.path ?? "") : node.label;
  const names = { kind: t(`kinds.${node.kind}`), name };
  const source = unmarked(t("messages.quote.fromNode", names));

  const viewer = useViewers.get(node.id);
  if (viewer) return viewer.hasSelection() ? () => [source, viewer.selection()] : undefined;

  // Rendered Markdown has only the page's selection, which a menu or the palette is about to take.
  const selection = getSelection();
  const pane = selection?.anchorNode?.parentElement?.closest("[data-pane]");
  const rendered = pane?.closest<HTMLElement>(".react-flow__node")?.dataset.id === node.id && selection?.toString();
  if (rendered) return () => [source, rendered];

  const state = documentStatus(node.id) && sessionOf(node).view?.state;
  const ranges = state?.selection.ranges.filter(({ empty }) => !empty) ?? [];
  if (!state || ranges.length === 0) return undefined;
  return () => {
    const [first, last] = [state.doc.lineAt(ranges[0]!.from).number, state.doc.lineAt(ranges.at(-1)!.to - 1).number];
    const text = ranges.map(({ from, to }) => state.sliceDoc(from, to)).join("\n");
    return [
      unmarked(t(`messages.quote.${first === last ? "fromLine" : "fromLines"}`, { ...names, first, last })),
      text,
    ];
  };
}

const commandSource = (terminal: NodeId, code?: number) =>
  code === undefined
    ? unmarked(t("messages.quote.command", { name: labelOf(terminal) }))
    : unmarked(t("messages.quote.exited", { name: labelOf(terminal), code }));

/** For a command on a Terminal's screen. Without an id, the one that the user has jumped to, or else the last. */
export const commandQuoteActions = (terminal: NodeId, id?: string) =>
  offers(id === undefined ? "output" : "runOutput", terminal, () => {
    const command = useViewers.get(terminal)?.commands.transcript(id);
    return command && [commandSource(terminal, command.code), command.text];
  });

export const runQuoteActions = ({ terminal, exit_code, command, output }: RunDetails) =>
  offers("runOutput", terminal, () => [commandSource(terminal, exit_code), `$ ${command}\n${output}`]);

export function quoteActions(node: Node): Action[] {
  const read = selectionIn(node);
  return [
    ...(read ? offers("selection", node.id, read) : []),
    ...(useViewers.get(node.id)?.commands.exist() ? commandQuoteActions(node.id) : []),
  ];
}
