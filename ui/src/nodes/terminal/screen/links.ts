// Makes addresses and places in files clickable. A plain click stays free for selecting and for the program.

import { WebLinksAddon } from "@xterm/addon-web-links";
import type { ILink, Terminal } from "@xterm/xterm";
import { core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { openLink } from "../../../kit/links";
import { isMac } from "../../../kit/shortcuts";
import { attempt } from "../../../kit/toasts";
import { openFileAt } from "../../file/open";
import { logicalLine, readCells } from "./lines";
import { findLocations } from "./locations";

/** Bounds the work for each move of the pointer over one enormous line. */
const REACH_ROWS = 4;
const MAX_CANDIDATES = 32;

const isOpening = (event: MouseEvent) => event.button === 0 && (isMac ? event.metaKey : event.ctrlKey);

/** `pointAt` is told where the link under the pointer really leads, which its text need not say. */
export function addLinks(terminal: Terminal, node: NodeId, pointAt: (target?: string) => void) {
  const leave = () => pointAt(undefined);
  const hover = (_: MouseEvent, address: string) => pointAt(URL.canParse(address) ? new URL(address).href : address);
  const activate = (event: MouseEvent, address: string) => isOpening(event) && attempt(openLink(address));
  terminal.options.linkHandler = { activate, hover, leave, allowNonHttpProtocols: true };
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }));

  async function fileLinks(row: number): Promise<ILink[]> {
    const buffer = terminal.buffer.active;
    const { text, cells } = readCells(buffer, logicalLine(buffer, row, REACH_ROWS));
    const candidates = findLocations(text).slice(0, MAX_CANDIDATES);
    // Under ssh the paths are another machine's.
    if (candidates.length === 0 || useCore.getState().ptys.get(node)?.guest?.host) return [];
    const paths = await core.call("pty_locate", { node, paths: candidates.map(({ path }) => path) });
    return candidates.flatMap(({ line, column, from, to }, index): ILink | [] => {
      const [path, start, end] = [paths[index], cells[from], cells[to - 1]];
      if (!path || !start || !end) return [];
      return {
        text: text.slice(from, to),
        range: { start, end },
        activate: (event) => isOpening(event) && attempt(openFileAt(path, { line, column }, node)),
        hover: () => pointAt(`${path}:${line}`),
        leave,
      };
    });
  }

  let latest = 0;
  terminal.registerLinkProvider({
    provideLinks(y, answer) {
      const mine = ++latest;
      // xterm.js would take a late answer for the row that the pointer has moved on to.
      void fileLinks(y - 1)
        .catch(() => [])
        .then((links) => mine === latest && answer(links));
    },
  });
}
