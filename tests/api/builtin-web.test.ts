// fetch and search, against servers of the test's own.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { use } from "../support/builtin";
import { PNG, rule, withTools } from "../support/files";
import { careful, folders } from "../support/serve";

/** Each page is its status, headers and body. One without a body never ends. */
async function site(pages) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    requests.push({ method, url, headers, body: await text(request) });
    const [status, sent, body] = pages[url.split("?")[0]] ?? [404, {}, "No such page."];
    response.writeHead(status, sent);
    if (body === undefined) response.write("…");
    else response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const { port } = server.address();
  return { requests, port, url: `http://127.0.0.1:${port}` };
}

const page = (type, body) => [200, { "content-type": type }, body];
const moved = (location) => [302, { location }, ""];
const json = (value) => page("application/json", JSON.stringify(value));

test("fetch gives Markdown, text in any charset and images, and says why it gives nothing", async () => {
  const html = `<html><head><title>T</title><style>p{}</style></head><body><script>run()</script>
    <h1>Cart</h1><p>See <a href="/x">this</a>.<img alt="dot" src="data:image/png;base64,AAAA"></p></body></html>`;
  const { url } = await site({
    "/html": page("text/html", html),
    "/header": page("text/plain; charset=Shift_JIS", Buffer.from([0x93, 0xfa, 0x96, 0x7b])),
    "/meta": page("text/html", Buffer.from('<meta charset="koi8-r"><p>\xc4\xc1</p>', "latin1")),
    "/table": page("text/html", "<table><tr><th>a</th><th>b</th></tr>\n<tr><td>a long cell</td><td></td></tr></table>"),
    "/json": json({ a: "<b>" }),
    "/deep": page("text/html", `<script>run()</script>${"<div>".repeat(20_000)}bottom`),
    "/nested": page("text/html", `${"<div>".repeat(190)}bottom`),
    "/image": page("application/octet-stream", PNG),
    "/zip": page("application/zip", Buffer.from([80, 75, 3, 4, 0, 0, 0, 0, 0])),
    "/huge": page("text/plain", "x".repeat(6 << 20)),
    "/loop": moved("/loop"),
    "/old": moved("json"),
    "/local": moved("file:///absent"),
  });
  const { call, ok, failed } = await withTools(folders(), { config: "vision = true" });
  for (const [path, shown] of [
    ["/html", "# Cart\n\nSee [this](/x).dot"],
    ["/table", "| a | b |\n| a long cell |  |"],
    ["/header", "日本"],
    ["/meta", "да"],
    ["/deep", "bottom"],
    ["/nested", "bottom"],
    ["/old", `[Redirected to ${url}/json]\n{"a":"<b>"}`],
  ]) {
    expect(await ok("fetch", { url: url + path })).toBe(shown);
  }
  expect((await call("fetch", { url: `${url}/image` })).images).toMatchObject([{ mime: "image/png" }]);
  for (const [address, cause] of [
    [`${url}/absent`, "404 Not Found.\nNo such page."],
    [`${url}/zip`, "binary data (application/zip)"],
    [`${url}/huge`, "limit of 5 MiB"],
    [`${url}/loop`, "more than 10 times"],
    [`${url}/local`, "Only http and https"],
    [url.replace("//", "//docs.test@"), "user name"],
    ["docs", "no URL"],
  ]) {
    expect(await failed("fetch", { url: address })).toContain(cause);
  }
});

test("fetch asks, always saves the origin, and a redirect elsewhere is judged again", async () => {
  const other = await site({ "/": page("text/plain", "elsewhere") });
  const { url, requests } = await site({ "/a": page("text/plain", "a"), "/away": moved(other.url) });
  const { ok, failed, asking, answer, result, rules } = await withTools(careful());
  const question = await asking("fetch", { url: `${url}/a#part` });
  expect(question).toMatchObject({ command: `${url}/a`, always: [{ permission: "fetch", pattern: `${url}/*` }] });
  expect(requests).toEqual([]);
  await answer(question, "always");
  await result();
  expect(await ok("fetch", { url: `${url}/a?again` })).toBe("a");
  const second = await asking("fetch", { url: `${url}/away` });
  expect(second.command).toBe(`${other.url}/\n(redirected from ${url}/away)`);
  await rules(rule("fetch", other.url, "deny"));
  await answer(second);
  expect((await result()).output).toContain("denies it");
  expect(await failed("fetch", { url: `${url}/away` })).toContain("denies it");
  expect(other.requests).toEqual([]);
});

test("an allowed name that leads to a private address asks about that address", async () => {
  const { url, port, requests } = await site({ "/": page("text/plain", "here") });
  const { ok, asking, answer, result, rules } = await withTools(careful());
  await rules(rule("fetch", "*", "allow"));
  const question = await asking("fetch", { url: `http://shop.localhost:${port}/` });
  expect(question.parts).toMatchObject([{ text: `${url}/`, reason: expect.stringContaining("private network") }]);
  expect(requests).toEqual([]);
  await answer(question);
  expect([(await result()).output, requests[0].headers.host]).toEqual(["here", `shop.localhost:${port}`]);
  expect(await ok("fetch", { url })).toBe("here");
  expect(await ok("fetch", { url: `http://localhost:${port}` })).toBe("here");
});

test("an abort ends a fetch that hangs, and search is not offered without a service", async () => {
  const { url, requests } = await site({ "/": page("text/plain") });
  const { app, model, send, ended } = await withTools();
  await send("Go.", use("fetch", { url }));
  await expect.poll(() => requests).toHaveLength(1);
  await app.ok("messages/abort", { node: "a" });
  expect((await ended()).ending).toBe("aborted");
  expect(model.requests[0].tools).not.toContain("search");
});

const KEY = "made-up-search-key";
const HIT = { title: "Tokio &amp; you", url: "https://docs.test/a" };
const SNIPPET = "An <strong>async</strong> runtime";

test.each([
  [
    "searxng",
    "/search",
    { results: [{ ...HIT, title: "Tokio & you", content: "An async\nruntime" }] },
    { url: "/search?q=a+%26+b&format=json" },
  ],
  [
    "brave",
    "/res/v1/web/search",
    { web: { results: [{ ...HIT, description: SNIPPET }] } },
    { url: "/res/v1/web/search?q=a+%26+b&count=8", headers: { "x-subscription-token": KEY } },
  ],
  [
    "tavily",
    "/search",
    { results: [{ ...HIT, title: "Tokio & you", content: "An async runtime" }] },
    { method: "POST", headers: { authorization: `Bearer ${KEY}` }, body: expect.stringContaining('"query":"a & b"') },
  ],
])(
  "search speaks to %s, and its key reaches neither a command nor the model",
  async (service, path, answer, request) => {
    const pages = { [path]: json(answer) };
    const { url, requests } = await site(pages);
    const config = `[search]\nservice = "${service}"\nbase_url = "${url}"\napi_key_env = "FINDER"`;
    const { ok, failed, rules } = await withTools(folders({ copy: KEY }), { config, env: { FINDER: KEY } });
    expect(await ok("search", { query: "a & b" })).toBe("1. Tokio & you\nhttps://docs.test/a\nAn async runtime\n");
    expect(requests).toMatchObject([request]);
    expect(await ok("shell", { command: 'echo "[${#FINDER}]"' })).toContain("[0]");
    expect(await ok("read", { path: "copy" })).toBe("1\t[redacted]\n");
    pages[path] = json(service === "brave" ? { type: "search" } : { results: [] });
    expect(await ok("search", { query: "a" })).toContain("Nothing was found");
    pages[path] = [403, {}, `Bad key ${KEY}`];
    expect(await failed("search", { query: "a" })).toMatch(service === "searxng" ? /`json`/ : /refused the key/);
    pages[path] = moved(`${url}/other`);
    await failed("search", { query: "a" });
    await rules(rule("search", "*", "deny"));
    expect(await failed("search", { query: "a" })).toContain("denies it");
    expect(requests).toHaveLength(4);
  },
);
