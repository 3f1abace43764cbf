// The transport of a page served by `patchbay serve`: HTTP, server-sent events and WebSockets.

import { t } from "../locales";
import type { ApiError, CoreEvent, NodeId } from "./generated";
import { createSseParser } from "./sse";
import { type EventSink, type FrameSink, toApiError, type Transport } from "./transport";

interface Boot {
  url: string;
  token: string;
}

const retryDelay = (failures: number) => Math.min(250 * 2 ** failures, 5000);
const unreachable = (): ApiError => ({ code: "internal", message: t("link.unreachable") });

/** Takes the boot data out of the page, so that the token stays in memory only. */
export function takeBoot(): Boot | undefined {
  const element = document.getElementById("boot");
  element?.remove();
  return element ? (JSON.parse(element.textContent) as Boot) : undefined;
}

export function browserTransport({ url, token }: Boot): Transport {
  async function request(path: string, body?: object): Promise<Response> {
    const response = await fetch(url + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
      body: body && JSON.stringify(body),
    }).catch(() => Promise.reject(unreachable()));
    if (response.ok) return response;
    throw toApiError(await response.json().catch(() => `${response.status} ${response.statusText}`));
  }

  async function follow(sink: EventSink) {
    for (let failures = 0; ; failures++) {
      let error = unreachable();
      try {
        const reader = (await request("/global/event")).body!.getReader();
        const parse = createSseParser();
        const next = () => reader.read().catch(() => ({ value: undefined }));
        for (let chunk = await next(); chunk.value; chunk = await next()) {
          failures = 0;
          for (const data of parse(chunk.value)) sink.event(JSON.parse(data) as CoreEvent);
        }
      } catch (cause) {
        error = toApiError(cause);
      }
      sink.dropped(error);
      // A server that was started again has a new token, which this page cannot learn.
      if (error.code === "unauthorized") return;
      await new Promise((resolve) => setTimeout(resolve, retryDelay(failures)));
    }
  }

  function attach(node: NodeId, history: boolean, sink: FrameSink) {
    let failures = 0;
    let retry: number | undefined;
    let socket = open();

    function open(): WebSocket {
      const opened = new WebSocket(`${url.replace(/^http/, "ws")}/global/pty`);
      opened.binaryType = "arraybuffer";
      opened.onopen = () => opened.send(JSON.stringify({ token, node, previews: true, history }));
      opened.onclose = () => {
        retry = window.setTimeout(() => (socket = open()), retryDelay(failures++));
      };
      opened.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
        if (typeof data === "string") {
          opened.onclose = null;
          return sink.refused(toApiError(JSON.parse(data)));
        }
        failures = 0;
        sink.frame(new Uint8Array(data), () => {
          if (opened.readyState === WebSocket.OPEN) opened.send(JSON.stringify({ ack: data.byteLength }));
        });
      };
      return opened;
    }

    return () => {
      clearTimeout(retry);
      socket.onclose = socket.onmessage = null;
      socket.close();
    };
  }

  return {
    call: async (command, body) => (await request(`/api/${command.replace("_", "/")}`, body)).json(),
    subscribe: (sink) => void follow(sink),
    attach,
  };
}
