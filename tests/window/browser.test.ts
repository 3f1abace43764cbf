// The same UI in a browser, served by `patchbay serve`.

import { once } from "node:events";
import { createServer as createHttpServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { add, serve } from "../support/serve";
import { tunnel } from "../support/tunnel";
import { Scene } from "./scene";
import { button, eventually, node } from "./user";

const scene = new Scene();

test("the page runs a Terminal through a tunnel, survives a reload, and catches up after a drop", async () => {
  const app = await serve(scene.folders);
  const line = await tunnel(app.open);
  const user = await scene.openBrowser(line.address);
  const kept = "[document.documentElement.outerHTML, location.href, localStorage, sessionStorage, document.cookie]";
  expect(await user.driver.executeScript(`return JSON.stringify(${kept})`)).not.toContain(app.token);

  await user.click(button("Add a Terminal"));
  await eventually(() => user.screen("Terminal")).toBe("shop $");
  // More than the core sends without an acknowledgement.
  await user.typeIn(node("Terminal"), "seq 300000\n");
  await eventually(() => user.screen("Terminal")).toMatch(/299999\n300000\nshop \$$/);

  await app.apply(add("s", "schedule", { payload: "make test", cron: "0 9 * * *" }));
  await user.sees(node("Schedule"));
  await user.command("Zoom to fit");
  await user.sees([node("Schedule"), "Every day at"]);

  const before = await user.screen("Terminal");
  await user.driver.navigate().refresh();
  await eventually(() => user.screen("Terminal")).toBe(before);

  line.cut();
  await user.sees(["[role=alert]", "Disconnected"]);
  const [{ node: terminal }] = await app.ok("pty/list");
  await app.type(terminal, "clear; echo meanwhile\r");
  await app.apply({ op: "remove_node", id: "s" });
  line.mend();
  await user.seesNo("[role=alert]");
  await user.seesNo(node("Schedule"));
  await eventually(() => user.screen("Terminal")).toBe("meanwhile\nshop $");
});

test("of two viewers, the one that last had input sets the size", async () => {
  await scene.quit();
  const app = await serve(scene.folders);
  const user = await scene.openBrowser(app.open);
  await eventually(() => user.screen("Terminal")).toMatch(/shop \$$/);
  const [{ node: terminal }] = await app.ok("pty/list");
  const rows = () => user.count(".xterm-rows > div");
  await user.run("echo mine");
  await eventually(() => user.screen("Terminal")).toBe("mine\nshop $");
  const fitting = await rows();

  // The page fits the terminal a moment after its last key, which may come after the first of these.
  const askElsewhere = async () => {
    await app.ok("pty/resize", { node: terminal, cols: 40, rows: 9 });
    await app.type(terminal, "clear; stty size\r");
  };
  const seen = async () => {
    const now = [await rows(), await user.screen("Terminal")];
    if (now[0] !== 9 || now[1] !== "9 40\nshop $") await askElsewhere();
    return now;
  };
  await expect.poll(seen, { interval: 500 }).toEqual([9, "9 40\nshop $"]);
  await user.type(" ");
  await eventually(rows).toBe(fitting);
});

test("a link opens in a page of its own, which is not told where it came from", async () => {
  await scene.quit();
  const requests: IncomingMessage[] = [];
  const site = createHttpServer((request, response) => {
    requests.push(request);
    response.writeHead(200, { "content-type": "text/html", connection: "close" });
    response.end("<script>fetch(`/opener-${window.opener}`)</script>");
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void site.close());
  const address = `http://127.0.0.1:${(site.address() as AddressInfo).port}/docs`;

  const user = await scene.openBrowser((await serve(scene.folders)).open);
  await user.sees(["[data-status]", "Ready"]);
  await user.run(`echo ${address}`);
  await eventually(() => user.screen("Terminal")).toBe(`${address}\nshop $`);
  const link = await user.cell("Terminal", 5, 0);
  await user.point(link);
  await user.sees(["[data-link]", address]);
  await user.ctrlClick(link);
  await eventually(() => requests.map(({ url }) => url)).toContain("/opener-null");
  expect(requests[0].headers.referer ?? "").toBe("");
});
