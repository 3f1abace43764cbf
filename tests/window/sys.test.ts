// The commands of `patchbay sys` that need a desktop: a session bus for notify, and an X server for clipboard.
import { expect, onTestFinished, test } from "vitest";
import { folders } from "../support/serve";
import { sysIn } from "../support/sys";
import { startBus, startEmptyBus } from "./bus";
import { startDisplay } from "./display";
import { eventually } from "./user";

test("a notification shows its message as text", async () => {
  const box = folders();
  const bus = await startBus(box.root);
  onTestFinished(bus.stop);
  const sys = sysIn(box, { DBUS_SESSION_BUS_ADDRESS: bus.address });

  expect(await sys.text("notify", "-5° & <falling>", '<a href="x">R&D</a>')).toBe("Notification sent");
  const options = ["--icon", "dialog-error", "--priority", "critical"];
  expect(await sys.json("--notify", ...options, "Done")).toEqual({ success: true, action: "notify" });
  await eventually(bus.inFull).toEqual([
    { title: "-5° & <falling>", body: '&lt;a href="x"&gt;R&amp;D&lt;/a&gt;', icon: "", urgency: 1 },
    { title: "Done", body: "", icon: "dialog-error", urgency: 2 },
  ]);
});

test("with no notification service, notify fails and says why", async () => {
  const box = folders();
  const bus = await startEmptyBus(box.root);
  onTestFinished(bus.stop);
  const sys = sysIn(box, { DBUS_SESSION_BUS_ADDRESS: bus.address });
  expect(await sys.refused("notify", "Done")).toMatch(/Could not show the notification.*org.freedesktop.Notifications/);
});

test("copied text outlasts the command, and can be read back", async () => {
  const box = folders();
  const display = await startDisplay(box.env);
  onTestFinished(display.stop);
  const sys = sysIn(box, { DISPLAY: await display.run("printenv", "DISPLAY") });
  expect(await sys.json("clipboard")).toEqual({ content: "" });

  const text = "- é 日本 $(touch gone)\n'second' line";
  expect(await sys.text("clipboard", text)).toBe("Copied to clipboard");
  await eventually(() => display.clipboard()).toBe(text);
  expect([await sys.text("clipboard", "get"), await sys.json("--clipboard")]).toEqual([text, { content: text }]);

  expect(await sys.json("--clipboard-set", "get")).toEqual({ success: true, action: "copy" });
  await eventually(() => display.clipboard()).toBe("get");
  expect((await sys.run(["clipboard", "set"], "piped")).status).toBe(0);
  await eventually(() => display.clipboard()).toBe("piped");
});
