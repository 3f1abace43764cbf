// Attaches a viewer to the core. It gets the history only once the user turns to it.
//
// A history takes megabytes in xterm.js, and most terminals that come into view are only glanced at.

import { core, type NodeId } from "../../../ipc";
import type { FrameSink } from "../../../ipc/transport";
import { DATA, PREVIEW } from "./painter";

export function openFeed(node: NodeId, wantsHistory: boolean, sink: FrameSink) {
  let [getsHistory, lacksHistory] = [wantsHistory, false];
  const attach = () => core.attach(node, getsHistory, { ...sink, frame });
  let detach = attach();

  function frame(bytes: Uint8Array, ack: () => void) {
    if (bytes[0] !== DATA) lacksHistory = bytes[0] === PREVIEW;
    sink.frame(bytes, ack);
    fetchIfNeeded();
  }

  function fetchIfNeeded() {
    if (getsHistory || !wantsHistory || !lacksHistory) return;
    getsHistory = true;
    detach();
    detach = attach();
  }

  return {
    wantHistory() {
      wantsHistory = true;
      fetchIfNeeded();
    },
    close: () => detach(),
  };
}
