// The transport of the desktop window, and the commands that only it has.

import { Channel, type InvokeArgs, invoke as invokeTauri, isTauri } from "@tauri-apps/api/core";
import type { ApiError, CoreEvent, NodeId, RecentWorkspace, Settings } from "./generated";
import { toApiError, type Transport } from "./transport";

export interface DesktopBoot {
  open: boolean;
  recent: RecentWorkspace[];
  /** Why the folder given on the command line did not open. */
  error?: ApiError | null;
  settings: Settings;
  /** The system's, where the webview does not know them. */
  languages: string[];
}

/** How the window's workspace is reached from a browser. It holds no secret. */
export interface Remote {
  url: string;
  user: string | null;
  host: string | null;
  invitation_minutes: number;
}

/** Lets one browser in. */
export interface Invitation {
  address: string;
  /** The rows of its QR code, with `true` for dark. */
  code: boolean[][];
}

/** All that the tray shows but the plugins. It is plain text. */
export interface TrayOutline {
  workspace: string;
  agents: { node: NodeId; text: string }[];
  inbox: string;
  needs_attention: boolean;
  /** Those that are not paused. */
  monitors: NodeId[];
  words: Record<"show" | "quit" | "refresh" | "cut_short" | "hidden_title" | "hidden_text", string>;
}

/** What the system does to the window. Positions are in CSS pixels. */
export type WindowNotice =
  | { type: "close_requested" }
  | { type: "quit_requested" }
  | { type: "go_to"; node: NodeId }
  | { type: "open_inbox" }
  | { type: "drag_over"; at: { x: number; y: number } }
  | { type: "drag_left" }
  | { type: "dropped"; at: { x: number; y: number }; paths: string[] };

function invoke<T>(command: string, body?: object): Promise<T> {
  return invokeTauri<T>(command, body as InvokeArgs).catch((error) => Promise.reject(toApiError(error)));
}

export const isDesktop = isTauri();

export const desktop = {
  boot: () => invoke<DesktopBoot>("desktop_boot"),
  pickFolder: () => invoke<string | null>("desktop_pick_folder"),
  open: (path: string) => invoke<unknown>("desktop_open", { path }),
  /** Without a path, the new window shows the welcome screen. A window that already has the folder is raised instead. */
  openWindow: (path?: string) => invoke<unknown>("desktop_open_window", { path }),
  /** Gives the folder `to` the canvas of `from`, which has moved. */
  relink: (from: string, to: string) => invoke<unknown>("desktop_relink", { from, to }),
  reveal: (node: NodeId) => invoke<unknown>("desktop_reveal", { node }),
  remote: () => invoke<Remote>("desktop_remote"),
  invite: () => invoke<Invitation>("desktop_invite"),
  openLink: (address: string) => invoke<unknown>("desktop_open_link", { address }),
  /** Shows a notification, unless the window has the keyboard. Both are plain text. */
  requestAttention: (title: string, body: string) => invoke<unknown>("desktop_request_attention", { title, body }),
  /** From now on, a request to close must soon be answered with `hide`, `close` or `holdOpen`. */
  listen: (heard: (notice: WindowNotice) => void) => invoke<unknown>("desktop_listen", { channel: new Channel(heard) }),
  holdOpen: () => invoke<unknown>("desktop_hold_open"),
  /** False if there is no tray to hide in. */
  hide: () => invoke<boolean>("desktop_hide"),
  close: () => invoke<unknown>("desktop_close"),
  outlineTray: (outline: TrayOutline) => invoke<unknown>("desktop_outline_tray", { outline }),
};

export const tauriTransport: Transport = {
  call: invoke,

  subscribe(sink) {
    invoke("events_subscribe", { channel: new Channel<CoreEvent>(sink.event) }).catch(sink.dropped);
  },

  attach(node, history, sink) {
    let isAttached = true;
    const channel = new Channel<ArrayBuffer>((frame) => {
      if (isAttached) sink.frame(new Uint8Array(frame), () => tell("viewer_ack", { bytes: frame.byteLength }));
    });
    // The first frame can arrive before the viewer's id does.
    const attached = invoke<unknown>("viewer_attach", { node, history, channel });
    attached.catch((error: ApiError) => isAttached && sink.refused(error));

    function tell(command: string, body?: object) {
      // This fails only for a viewer that the core has already ended.
      attached.then((viewer) => invoke(command, { viewer, ...body })).catch(() => {});
    }

    return () => {
      isAttached = false;
      tell("viewer_detach");
    };
  },
};
