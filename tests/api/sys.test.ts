// `patchbay sys`, checked against what the system's own tools say.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { program } from "../support/programs";
import { folders } from "../support/serve";
import { sysIn } from "../support/sys";

const tool = (name, args = [], options = {}) => execFileSync(name, args, { encoding: "utf8", ...options }).trim();
const AWKWARD = `-5° <b>&"é'</b> $(touch gone) \\n`;

/** Folders whose PATH holds nothing but these shell scripts. */
function withPrograms(scripts, files = {}) {
  const named = Object.entries(scripts).map(([name, script]) => [`~/bin/${name}`, `#!/bin/sh\n${script}\n`]);
  const box = folders({ ...files, ...Object.fromEntries(named) });
  box.env.PATH = join(box.home, "bin");
  Object.keys(scripts).forEach((name) => chmodSync(join(box.env.PATH, name), 0o755));
  return box;
}

/** The machine with `files` laid over a part of /proc or /sys. */
function pretending(files, ...mounts) {
  return sysIn(folders(files), {}, ["bwrap", "--dev-bind", "/", "/", ...mounts]);
}

describe("facts", () => {
  test("cpu is a bare number, which sees a busy processor", async () => {
    const sys = sysIn(folders());
    const busy = spawn("sh", ["-c", "while :; do :; done"]);
    onTestFinished(() => void busy.kill());
    const share = 100 / readFileSync("/proc/stat", "utf8").match(/^cpu\d/gm).length;
    await expect.poll(async () => (await sys.json("cpu")).cpu).toBeGreaterThan(share / 2);
    expect(await sys.text("--cpu")).toMatch(/^(100|\d\d?)\.\d$/);
  });

  test("memory counts what is not available as used", async () => {
    const total = Number(readFileSync("/proc/meminfo", "utf8").match(/MemTotal: +(\d+)/)[1]);
    expect((await sysIn(folders()).json("memory")).total).toBe(Number((total / 2 ** 20).toFixed(1)));
    const meminfo = "MemTotal: 16777216 kB\nMemFree: 1048576 kB\nMemAvailable: 11010048 kB\n";
    const sys = pretending({ meminfo }, "--bind", "meminfo", "/proc/meminfo");
    expect(await sys.json("memory")).toEqual({ used: 5.5, total: 16, unit: "GB", percent: 34, raw: "5.5/16.0 GB" });
    expect(await sys.text("memory")).toBe("5.5/16.0 GB");
  });

  test.each([
    ["Discharging", 41, "41%"],
    ["Charging", 80, "80% ⚡"],
    ["Full", 100, "100% ✓"],
  ])("a battery that is %s", async (state, level, status) => {
    const energy = { energy_full: 5e7, energy_full_design: 5e7, energy_now: level * 5e5, voltage_now: 12e6 };
    const values = Object.entries({ type: "Battery", status: state, capacity: level, ...energy });
    const files = Object.fromEntries(values.map(([name, value]) => [`power_supply/BAT0/${name}`, `${value}\n`]));
    const sys = pretending(files, "--bind", ".", "/sys/class");
    expect(await sys.json("battery")).toEqual({ level, charging: state === "Charging", status, available: true });
    expect(await sys.text("battery")).toBe(status);
  });

  test("having no battery is not an error", async () => {
    const sys = pretending({}, "--tmpfs", "/sys/class");
    expect(await sys.json("battery")).toEqual({ level: null, charging: false, status: "N/A", available: false });
  });

  test.each([
    [59, "0m"],
    [3600, "1h"],
    [273_900, "3d 4h 5m"],
  ])("an uptime of %i seconds is %s", async (seconds, uptime) => {
    const sys = pretending({ uptime: `${seconds}.25 9.00\n` }, "--bind", "uptime", "/proc/uptime");
    expect([await sys.json("uptime"), await sys.text("uptime")]).toEqual([{ uptime, seconds }, uptime]);
  });

  test("disk agrees with df", async () => {
    const df = (...args) => tool("df", args).split("\n")[1].trim().split(/ +/);
    expect((await sysIn(folders()).json("disk")).total).toBe(Number(df("-B1", "--output=size", "/")[0]));

    // Nothing else writes to this one, so every figure holds still.
    const box = folders();
    const fill = 'head -c 3200000 /dev/zero > /mnt/file && df -h --output=used,size,pcent /mnt >&2 && exec "$@"';
    const own = ["bwrap", "--dev-bind", "/", "/", "--size", `${50 << 20}`, "--tmpfs", "/mnt", "sh", "-c", fill, "-"];
    const { stdout, stderr } = await sysIn(box, {}, own).run(["disk", "/mnt/file", "--json"]);
    const [used, size, percent] = stderr.split("\n")[1].trim().split(/ +/);
    expect(JSON.parse(stdout)).toMatchObject({ disk: `${used}/${size}`, total: 50 << 20, percent: parseInt(percent) });
    expect(await sysIn(box).refused("disk", "nowhere")).toMatch(/nowhere: No such file/);
  });

  test("the machine's and the user's names, in both spellings", async () => {
    const box = folders();
    const sys = sysIn(box, { TMPDIR: box.data, LANG: "pt_BR.UTF-8", TZ: "NPT-5:45" });
    const [kernel, arch, hostname] = ["-r", "-m", "-n"].map((flag) => tool("uname", [flag]));
    const user = { username: tool("id", ["-un"]), home: box.home, temp: box.data, locale: "pt_BR.UTF-8" };
    for (const [name, value] of Object.entries({ kernel, arch, hostname, ...user, timezone: "NPT" })) {
      expect([await sys.text(name), await sys.json(`--${name}`)]).toEqual([value, { [name]: value }]);
    }
    expect(await sys.text("os")).toBe("linux");
    expect(await sys.json("os")).toMatchObject({ short: "linux", version: tool("uname", ["-sr"]) });
  });

  test("env gives one variable or all", async () => {
    const box = folders();
    const sys = sysIn(box, { ODD: AWKWARD });
    expect([await sys.text("env", "ODD"), await sys.json("env", "UNSET")]).toEqual([AWKWARD, { UNSET: "" }]);
    expect(await sys.json("env")).toEqual({ ...box.env, ODD: AWKWARD });
    expect((await sys.text("env")).split("\n")).toContain(`ODD=${AWKWARD}`);
  });
});

describe("net", () => {
  test("the address is an interface's, and loopback alone is offline", async () => {
    const sys = sysIn(folders());
    const own = Object.values(networkInterfaces()).flatMap((list) => list.map(({ address }) => address));
    const { ip } = await sys.json("net", "ip");
    expect(own).toContain(ip);
    expect(await sys.text("--net-status")).toBe(ip === "127.0.0.1" ? "offline" : "online");
    expect(await pretending({}, "--unshare-net").json("net")).toEqual({ status: "offline", localIp: "127.0.0.1" });
  });

  test.each([
    ["eth0", "up", "10.1.0.2", "online"],
    ["eth0", "down", "10.1.0.2", "offline"],
    ["eth0", "up", "169.254.7.7", "offline"],
    ["docker0", "up", "10.1.0.2", "offline"],
  ])("%s, %s at %s, is %s", async (name, state, address, status) => {
    const box = folders({ [`${name}/operstate`]: `${state}\n` });
    const setUp = `ip link set lo name ${name} && ip address add ${address} dev ${name} && mount --bind . /sys/class/net`;
    const alone = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", `${setUp} && exec "$@"`, "-"];
    const sys = sysIn(box, { PATH: `${box.env.PATH}:/usr/sbin:/sbin` }, alone);
    expect(await sys.json("net")).toEqual({ status, localIp: status === "online" ? address : "127.0.0.1" });
  });

  test("ping reads the time from the system's ping", async () => {
    const reply = "64 bytes from 127.0.0.1: icmp_seq=1 ttl=64 time=0.045 ms";
    const sys = sysIn(withPrograms({ ping: `[ "$*" = "-c 1 127.0.0.1" ] && echo "${reply}"` }));
    expect(await sys.json("net", "ping", "127.0.0.1")).toEqual({ ping: "0.045ms", host: "127.0.0.1" });
    expect(await sys.text("--net-ping", "127.0.0.2")).toBe("timeout");
    expect(await sys.refused("net", "ping", "--", "-f")).toContain("is not a host");
  });
});

describe("utilities", () => {
  test("time and date agree with date, in the local zone", async () => {
    const env = { TZ: "NPT-5:45", LC_ALL: "C" };
    const sys = sysIn(folders(), env);
    const now = () => Math.floor(Date.now() / 1000);
    for (const [pattern, ...args] of [
      ["%H:%M", "time"],
      ["%I:%M %p", "time", "12h"],
      ["%I:%M %p", "--time", "--fmt", "12h"],
      ["%T", "time", "--fmt", "HH:mm:ss"],
      ["%-I:%M %p", "time", "--fmt", "h:mm a"],
      ["%F", "date"],
      ["%-m/%-d/%Y", "date", "--fmt", "us"],
      ["%-d/%-m/%Y", "date", "--fmt", "eu"],
      ["%s", "date", "--fmt", "unix"],
      ["%d/%m/%Y", "date", "--fmt", "dd/MM/yyyy"],
      ["%m/%d/%Y", "date", "--fmt", "MM/dd/yyyy"],
      ["%A, %B %-d, %Y", "date", "--fmt", "EEEE, MMMM d, yyyy"],
    ]) {
      const [before, printed, after] = [now(), await sys.text(...args), now()];
      const input = Array.from({ length: after - before + 1 }, (_, index) => `@${before + index}\n`).join("");
      expect(tool("/bin/date", ["-f", "-", `+${pattern}`], { env, input }).split("\n")).toContain(printed);
    }
    expect(await sys.text("time", "--fmt", "HH:mm:ss.SSS")).toMatch(/^\d\d:\d\d:\d\d\.\d{3}$/);
    expect(await sys.json("date", "--fmt", "unix")).toEqual({ date: expect.any(Number), fmt: "unix" });
    expect(await sys.refused("date", "--fmt", "mayan")).toContain("possible values: iso, us, eu, unix");
  });

  test("hash and base64 agree with coreutils", async () => {
    const sys = sysIn(folders());
    const sum = (algo) => tool(`${algo}sum`, [], { input: AWKWARD }).split(" ")[0];
    expect(await sys.text("hash", AWKWARD)).toBe(sum("sha256"));
    for (const algo of ["md5", "sha1", "sha384", "sha512"]) {
      expect(await sys.json("hash", AWKWARD, "--algo", algo.toUpperCase())).toEqual({ hash: sum(algo), algo });
    }
    const encoded = tool("base64", ["-w0"], { input: AWKWARD });
    expect(await sys.json("--base64-encode", AWKWARD)).toEqual({ encoded });
    expect(await sys.text("base64", "decode", tool("base64", ["-w9"], { input: AWKWARD }))).toBe(AWKWARD);
    expect(await sys.json("base64", "decode", "Pz8_Pw")).toEqual({ decoded: "????" });
    expect([...execFileSync(program("patchbay"), ["sys", "base64", "decode", "/wA="])]).toEqual([255, 0]);
    expect(await sys.refused("base64", "decode", "a*b")).toContain("not base64");
  });

  test("uuid and random differ from run to run, and keep their bounds", async () => {
    const sys = sysIn(folders());
    const { uuid } = await sys.json("uuid");
    expect(uuid).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect(await sys.text("uuid")).not.toBe(uuid);
    const seen = new Set();
    await expect.poll(async () => seen.add(await sys.text("random", "-1", "0"))).toEqual(new Set(["-1", "0"]));
    expect(await sys.json("random")).toEqual({ random: expect.any(Number), min: 0, max: 100 });
    expect(await sys.refused("random", "5", "4")).toContain("no number from 5 up to 4");
  });

  test("file and dir", async () => {
    const box = folders({ "-a b.txt": "one\ntwo", "sub/big": "x".repeat(1536) });
    symlinkSync("nowhere", join(box.workspace, "broken"));
    const sys = sysIn(box);
    expect([await sys.text("file", "exists", "sub"), await sys.text("--file-exists", "no")]).toEqual(["true", "false"]);
    expect(await sys.text("file", "read", "-a b.txt")).toBe("one\ntwo");
    expect(await sys.json("file", "read", "-a b.txt")).toEqual({ content: "one\ntwo", path: "-a b.txt" });
    expect(await sys.text("file", "size", "-a b.txt")).toBe("7 B");
    expect(await sys.text("file", "size", "sub/big")).toBe("1.50 KB");
    expect(await sys.json("file", "size", "sub/big")).toEqual({ size: 1536, path: "sub/big" });
    expect(await sys.text("--dir-list")).toBe("- -a b.txt\n- broken\nd sub");
    const [{ modified, ...entry }] = await sys.json("dir", "list", "sub");
    expect(entry).toEqual({ name: "big", path: "sub/big", type: "file", size: 1536 });
    expect(Math.abs(Date.parse(modified) - statSync(join(box.workspace, "sub/big")).mtimeMs)).toBeLessThan(2);
    expect(await sys.refused("file", "read", "no")).toMatch(/read no: No such file/);
    expect(await sys.refused("file", "read", "/dev/zero")).toContain("over 16 MiB");
    expect(await sys.refused("dir", "list", "sub/big")).toContain("Not a directory");
  });

  test("exec passes on the output and the exit code", async () => {
    const sys = sysIn(folders());
    const line = "printf out; printf err >&2; exit 3";
    expect(await sys.run(["exec", line])).toEqual({ status: 3, stdout: "out", stderr: "err" });
    const { status, stdout } = await sys.run(["--exec", line, "--json"]);
    expect([status, JSON.parse(stdout)]).toEqual([3, { stdout: "out", stderr: "err", exitCode: 3, success: false }]);
    expect(await sys.text("exec", "uname", "-s", "--machine")).toBe(tool("uname", ["-sm"]));
    expect(await sys.text("exec", "--", "echo", "--json")).toBe("--json");
    expect((await sys.run(["exec", "kill -9 $$"])).status).toBe(137);
    for (const flood of ["yes", "yes >&2"]) expect(await sys.refused("exec", flood, "--json")).toContain("over 16 MiB");
  });

  test("open gives the opener one argument, which is never an option", async () => {
    const record = `printf '%s\\n' "$#" "$@" > "$HOME/new" && /bin/mv "$HOME/new" "$HOME/opened"`;
    const box = withPrograms({ "xdg-open": record, editor: record }, { [AWKWARD.replace("/", "")]: "" });
    const sys = sysIn(box);
    const file = join(box.home, "opened");
    const opened = () => expect.poll(() => existsSync(file) && readFileSync(file, "utf8"));

    const url = "https://example.invalid/?a=1&b=$(touch gone);'";
    expect(await sys.json("--open-url", url)).toEqual({ success: true, action: "open-url", target: url });
    await opened().toBe(`1\n${url}\n`);
    await sys.text("open", "file", AWKWARD.replace("/", ""));
    await opened().toBe(`1\n${join(box.workspace, AWKWARD.replace("/", ""))}\n`);
    expect(await sys.text("open", "mailto:a@example.invalid")).toBe("Opened: mailto:a@example.invalid");
    await opened().toBe("1\nmailto:a@example.invalid\n");
    expect(await sys.text("open", "app", "editor")).toBe("Launched: editor");
    await opened().toBe("0\n");

    expect(await sys.refused("open", "url", "--", "--manual")).toContain("not a full address");
    expect(await sys.refused("open", "missing.txt")).toMatch(/open missing.txt: No such file/);
    expect(await sys.refused("open", "app", "missing")).toContain('no application named "missing"');
    expect(await sysIn(withPrograms({ "xdg-open": "exit 3" })).refused("open", url)).toContain("Could not open");
  });

  test("clipboard prefers Wayland's tools, and says what is missing", async () => {
    const box = withPrograms({ "wl-copy": "/bin/cat > copied", "wl-paste": "/bin/cat copied", xsel: "echo X11" });
    const sys = sysIn(box, { WAYLAND_DISPLAY: "none", DISPLAY: "none" });
    await sys.text("clipboard", AWKWARD);
    expect(await sys.text("clipboard")).toBe(AWKWARD);
    expect(await sysIn(box, { DISPLAY: "none" }).text("clipboard")).toBe("X11");
    expect(await sysIn(box).refused("clipboard")).toContain("neither WAYLAND_DISPLAY nor DISPLAY is set");
    expect(await sysIn(withPrograms({}), { DISPLAY: "none" }).refused("clipboard")).toContain("needs xclip or xsel");
  });
});

describe("web", () => {
  const ROUTES = {
    "/pretty": (response) => response.setHeader("X-Twice", ["a", "b"]).end('{\n  "z": 1,\n  "a": [true]\n}'),
    "/moved": (response) => response.writeHead(302, { Location: "/pretty" }).end("moved"),
    "/missing": (response) => response.writeHead(404).end("no such page"),
    "/stalls": (response) => response.write("a start"),
    "/huge": (response) => response.end(Buffer.alloc((16 << 20) + 1)),
  };

  async function site(server = createServer()) {
    const requests = [];
    server.on("request", async (request, response) => {
      requests.push({ method: request.method, headers: request.headers, body: await readAll(request) });
      (ROUTES[request.url.split("?")[0]] ?? (() => response.end("fine")))(response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const host = `127.0.0.1:${server.address().port}`;
    return { host, url: `http://${host}`, requests };
  }

  test("it prints the body, or with --json the whole response", async () => {
    const [sys, { url }] = [sysIn(folders()), await site()];
    expect(await sys.text("web", `${url}/moved`)).toBe('{"z":1,"a":[true]}');
    expect(await sys.text("web", `${url}/moved`, "--no-redirects")).toBe("moved");
    const data = { z: 1, a: [true] };
    const whole = {
      status: 200,
      statusMessage: "OK",
      data,
      headers: { "x-twice": ["a", "b"], "content-length": "27" },
    };
    expect(await sys.json("web", `${url}/pretty`)).toMatchObject(whole);
    expect(await sys.json("--web", "--url", `${url}/pretty`)).toEqual(data);
    expect(await sys.run(["web", `${url}/missing`])).toEqual({ status: 1, stdout: "no such page\n", stderr: "" });
    expect(await sys.json("web", `${url}/missing`)).toMatchObject({ status: 404, data: "no such page" });
  });

  test("it sends the method, headers and body as given", async () => {
    const [sys, { url, requests }] = [sysIn(folders({ body: AWKWARD })), await site()];
    await sys.text("web", url, "--method", "post", "--body", '{"a": 1}', "--headers", '{"X-Key": "k", "X-N": 2}');
    await sys.text("web", "--method", "PUT", "--body-file", "body", "--user-agent", "mine", url);
    await sys.text("web", url, "--method", "PATCH", "--body", "1", "--headers", '{"Content-Type": "text/plain"}');
    expect(requests).toMatchObject([
      { method: "POST", body: '{"a": 1}', headers: { "content-type": "application/json", "x-key": "k", "x-n": "2" } },
      { method: "PUT", body: AWKWARD, headers: { "user-agent": "mine" } },
      { method: "PATCH", body: "1", headers: { "content-type": "text/plain" } },
    ]);
  });

  test("a failure names its cause and no key", async () => {
    const [sys, { url, requests }] = [sysIn(folders()), await site()];
    const complaints = [
      await sys.refused("web", url, "--headers", '{"X-Key": "secret\\r\\nX-Other: 1"}'),
      await sys.refused("web", url, "--headers", "X-Key: secret"),
      await sys.refused("web", url, "--method", "GET /"),
      await sys.refused("web", "file:///secret"),
    ];
    expect(requests).toEqual([]);
    complaints.push(await sys.refused("web", `${url}/stalls?key=secret`, "--timeout", "0.2"));
    complaints.push(await sys.refused("web", `${url}/huge?key=secret`));
    const causes = [/line break/, /JSON object/, /not an HTTP method/, /Only http/, /within 200ms/, /over 16777216/];
    expect(complaints).toEqual(causes.map((cause) => expect.stringMatching(cause)));
    expect(complaints.join()).not.toContain("secret");
    const { status, stdout } = await sys.run(["web", `${url}/stalls`, "--timeout", "200ms", "--json"]);
    expect([status, JSON.parse(stdout)]).toMatchObject([1, { error: true, message: expect.stringMatching(/200ms/) }]);
  });

  test("an address with no scheme is https, and its certificate is checked", async () => {
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout -";
    const pem = tool("openssl", request.split(" "), { stdio: "pipe" });
    const [sys, { host }] = [sysIn(folders()), await site(createTlsServer({ key: pem, cert: pem }))];
    expect(await sys.refused("web", host)).toMatch(/certificate/i);
    expect(await sys.text("web", `${host}/?next=http://elsewhere`, "--insecure")).toBe("fine");
  });
});

describe("the command line", () => {
  test("XML keeps any text as text", async () => {
    const sys = sysIn(folders({ "a&b": "" }), { "1 odd<": `${AWKWARD}\r\n\x1b]]>` });
    const parse =
      "import json, sys, xml.etree.ElementTree as E; print(json.dumps(E.parse(sys.stdin).findtext(sys.argv[1])))";
    const at = async (path, ...args) =>
      JSON.parse(tool("/usr/bin/python3", ["-c", parse, path], { input: await sys.text(...args, "--xml") }));
    expect(await at("_1_odd_", "env")).toBe(`${AWKWARD}\r\n\ufffd]]>`);
    expect(await at("item/name", "dir", "list")).toBe("a&b");
  });

  test("what is not implemented says so by name", async () => {
    const sys = sysIn(folders());
    const devices = "audio media screen power wallpaper dnd wifi bluetooth vpn location qr screenshot";
    for (const name of [...devices.split(" "), "--audio-volume", "--wifi-on", "--net-ssid"]) {
      expect(await sys.refused(name, "status", "--json")).toContain(`\`${name}\` is not implemented`);
    }
    expect(await sys.refused("--net-ip", "--public")).toContain("`net ip --public` is not implemented");
    expect(await sys.refused("install", "x")).toContain("Use `patchbay plugin install`");
  });

  test("help lists the commands, and a mistake is not taken for text", async () => {
    const sys = sysIn(folders());
    expect(await sys.text("--help")).toMatch(/Usage: patchbay sys [^]*\n +cpu +\w[^]*\n +exec +\w/);
    expect(await sys.text("--web", "--help")).toContain("--body-file <FILE>");
    expect(await sys.refused("cpuu")).toContain("similar subcommand exists: 'cpu'");
    expect(await sys.refused("clipboard", "--clear")).toContain("no option --clear");
    expect(await sys.refused("--clipboard-clear")).toContain("'--clipboard-clear'");
    expect(await sys.text("base64", "encode", "--", "--json")).toBe(btoa("--json"));
  });

  test("a closed pipe is no error, and a full disk is", () => {
    const box = folders();
    writeFileSync(join(box.workspace, "big"), "line\n".repeat(200_000));
    const shell = (line) =>
      spawnSync("bash", ["-o", "pipefail", "-c", line, program("patchbay")], { cwd: box.workspace, encoding: "utf8" });
    expect(shell('"$0" sys file read big | head -1')).toMatchObject({ status: 0, stdout: "line\n", stderr: "" });
    expect(shell('"$0" sys os > /dev/full')).toMatchObject({ status: 1, stderr: expect.stringContaining("No space") });
    expect(shell('"$0" sys wifi 2> /dev/full').status).toBe(1);
  });
});
