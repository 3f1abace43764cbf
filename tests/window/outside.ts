// Shows that a page can connect to nothing but Patchbay, by having it try a second server that the test has started.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished } from "vitest";
import { eventually, type Reader } from "./user";

const TRY = `
  const url = arguments[0];
  const refused = (window.refused = []);
  document.addEventListener("securitypolicyviolation", (it) => refused.push(it.effectiveDirective.replace(/-elem$/, "")));
  const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
  for (const attempt of [
    () => fetch(url, { mode: "no-cors" }),
    () => new WebSocket(url.replace("http", "ws")),
    () => new EventSource(url),
    () => navigator.sendBeacon(url),
    () => add("img", { src: url }),
    () => add("script", { src: url }),
    () => add("link", { rel: "stylesheet", href: url }),
    () => add("iframe", { src: url }),
    () => new FontFace("x", "url(" + url + ")").load(),
    () => add("form", { action: url }).submit(),
  ]) (async () => attempt())().catch(() => {});`;

const DIRECTIVES = ["connect-src", "font-src", "form-action", "frame-src", "img-src", "script-src", "style-src"];

export async function expectNoWayOut({ driver }: Reader) {
  const requests: (string | undefined)[] = [];
  const other = createServer((request, response) => (requests.push(request.url), response.end()));
  await once(other.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void other.close());
  const origin = `http://127.0.0.1:${(other.address() as AddressInfo).port}`;

  await driver.executeScript(TRY, `${origin}/page`);
  await eventually(() => driver.executeScript("return [...new Set(refused)].sort()")).toEqual(DIRECTIVES);
  await fetch(`${origin}/test`);
  expect(requests).toEqual(["/test"]);
}
