// The transport of a page in a browser: HTTP, server-sent events and WebSockets.

import { t } from "../locales";
import { type Boot, keepKey } from "./admission";
import type { ApiError, CoreEvent, NodeId } from "./generated";
import { watchLine } from "./line";
import { createSseParser } from "./sse";
import { type EventSink, type FrameSink, toApiError, type Transport } from "./transport";

/** In characters. A browser lets 64 KiB in all outlive their page. */
const MAX_LAST_WORDS = 4096;

const unreachable = (): ApiError => ({ code: "internal", message: t("link.unreachable") });
const shutOut = (): ApiError => ({ code: "unauthorized", message: t("link.noBoot") });

export function browserTransport({ url, keys, token = "" }: Boot): Transport {
  const line = watchLine();

  async function request(path: string, content?: object): Promise<Response> {
    const body = content && JSON.stringify(content);
    const response = await fetch(url + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body,
      signal: line.signal(),
      // What is said while the page is being left must still arrive.
      keepalive: document.visibilityState === "hidden" && body !== undefined && body.length < MAX_LAST_WORDS,
    }).catch(() => Promise.reject(unreachable()));
    if (response.ok) return response;
    if (response.status === 401) throw shutOut();
    throw toApiError(await response.json().catch(() => `${response.status} ${response.statusText}`));
  }

  async function join() {
    for (const key of keys) {
      try {
        const admission = (await (await request("/global/join", { key })).json()) as { token: string; key: string };
        keepKey(admission.key);
        return admission.token;
      } catch (error) {
        if (toApiError(error).code !== "unauthorized") throw error;
      }
    }
    throw shutOut();
  }

  async function follow(sink: EventSink) {
    for (let failures = 0; ; failures++) {
      let error = unreachable();
      try {
        line.heard();
        token ||= await join();
        const reader = (await request("/global/event")).body!.getReader();
        const parse = createSseParser();
        const next = () => reader.read().catch(() => ({ value: undefined }));
        for (let chunk = await next(); chunk.value; chunk = await next()) {
          failures = 0;
          line.heard();
          for (const data of parse(chunk.value)) sink.event(JSON.parse(data) as CoreEvent);
        }
      } catch (cause) {
        error = toApiError(cause);
      }
      sink.dropped(error);
      // A server that was started again has a new token, which this page cannot learn.
      if (error.code === "unauthorized") return;
      await line.pause(failures);
    }
  }

  function attach(node: NodeId, history: boolean, sink: FrameSink) {
    let failures = 0;
    let isAttached = true;
    let close = open();

    function reopen() {
      close();
      void line.pause(failures++).then(() => isAttached && (close = open()));
    }

    /** Returns what closes it. */
    function open(): () => void {
      const socket = new WebSocket(`${url.replace(/^http/, "ws")}/global/pty`);
      const signal = line.signal();
      signal.addEventListener("abort", reopen);
      socket.binaryType = "arraybuffer";
      socket.onopen = () => socket.send(JSON.stringify({ token, node, previews: true, history }));
      socket.onclose = reopen;
      socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
        if (typeof data === "string") {
          close();
          return sink.refused(toApiError(JSON.parse(data)));
        }
        failures = 0;
        sink.frame(new Uint8Array(data), () => {
          if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ ack: data.byteLength }));
        });
      };
      return () => {
        signal.removeEventListener("abort", reopen);
        socket.onclose = socket.onmessage = null;
        socket.close();
      };
    }

    return () => {
      isAttached = false;
      close();
    };
  }

  return {
    call: async (command, body) => (await request(`/api/${command.replace("_", "/")}`, body)).json(),
    subscribe: (sink) => void follow(sink),
    attach,
  };
}
