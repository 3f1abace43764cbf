// Schedules, on a clock that the test moves.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { clock } from "../support/clock";
import { text } from "../support/confined";
import { sql } from "../support/record";
import { add, careful, external, serve, wire } from "../support/serve";

const START = "2027-03-01T08:59:00Z";
const TICK = "echo tick >> ticks";
const minute = (count) => `2027-03-01T09:${String(count).padStart(2, "0")}:00Z`;

function controls(app) {
  const history = async () => (await app.ok("schedules/history", { node: "s" })).toReversed();
  return {
    app,
    history,
    reaches: (...states) => expect.poll(async () => (await history()).map((it) => it.state)).toEqual(states),
    status: async () => (await app.ok("schedules/list"))[0],
    settings: async () => (await app.ok("canvas/get")).nodes.find((node) => node.id === "s"),
    resume: () => app.ok("schedules/resume", { node: "s" }),
    ticks: () => (existsSync(join(app.workspace, "ticks")) ? text(app.workspace, "ticks").split("\n").length - 1 : 0),
  };
}

/** Every minute, unless the settings say otherwise. */
async function running(settings = {}, start = START) {
  const box = careful();
  const set = clock(box, start);
  const app = await serve(box, { TZ: "Asia/Tokyo" });
  const schedule = { payload: TICK, cron: "* * * * *", zone: "UTC", paused: false, ...settings };
  await app.apply(add("t", "terminal"), add("s", "schedule", schedule), wire("s", "t"));
  await app.ready("t");
  return { box, set, ...controls(app) };
}

test("the preview gives instants, or says what is wrong", async () => {
  const app = await serve();
  const monthly = { cron: "0 9 31 * *", zone: "Europe/Berlin", after: "2027-01-31T09:00:00+01:00", count: 2 };
  expect(await app.ok("schedules/preview", monthly)).toEqual(["2027-03-31T07:00:00Z", "2027-05-31T07:00:00Z"]);
  expect(await app.ok("schedules/preview", { ...monthly, cron: "0 0 30 2 *" })).toEqual([]);
  for (const at of ["2027-03-28T02:30", "2027-03-27T20:00:00-05:00"]) {
    expect(await app.ok("schedules/preview", { ...monthly, cron: null, at })).toEqual(["2027-03-28T01:00:00Z"]);
  }
  for (const [wrong, cause] of [
    [{ cron: "0 0 9 * * *" }, "5 fields, not 6"],
    [{ cron: "61 * * * *" }, "61 * * * *"],
    [{ cron: "*/0 * * * *" }, "not valid"],
    [{ cron: "@reboot" }, "not valid"],
    [{ zone: "Mars/Olympus" }, "Mars/Olympus"],
    [{ zone: "../../etc/passwd" }, "not a time zone"],
    [{ at: "2027-03-28T02:30" }, "not both"],
    [{ cron: null, at: "tomorrow" }, "tomorrow"],
  ]) {
    const refusal = { code: "invalid", message: expect.stringContaining(cause) };
    expect(await app.refused("schedules/preview", { ...monthly, ...wrong })).toMatchObject(refusal);
    const changes = [add("s", "schedule", { payload: "true", cron: monthly.cron, ...wrong })];
    expect(await app.refused("canvas/apply", { changes })).toMatchObject(refusal);
  }
  expect((await app.refused("schedules/preview", { ...monthly, count: 1e9 })).code).toBe("too_large");
});

describe("across daylight saving", () => {
  test("a time that does not exist fires at the first instant after it", async () => {
    const { set, status, reaches, history } = await running(
      { cron: "30 2 * * *", zone: "America/New_York" },
      "2027-03-14T06:59:59Z",
    );
    set("2027-03-14T07:00:00Z");
    await reaches("completed");
    expect((await status()).next).toBe("2027-03-15T06:30:00Z");
    set("2027-03-15T06:30:00Z");
    await reaches("completed", "completed");
    expect((await history()).map((it) => it.due)).toEqual(["2027-03-14T07:00:00Z", "2027-03-15T06:30:00Z"]);
  });

  test("a time that happens twice fires once, at the first", async () => {
    const { set, status, reaches, ticks } = await running(
      { cron: "30 1,2 * * *", zone: "America/New_York" },
      "2027-11-07T05:00:00Z",
    );
    set("2027-11-07T05:30:00Z");
    await reaches("completed");
    set("2027-11-07T06:30:00Z");
    expect((await status()).next).toBe("2027-11-07T07:30:00Z");
    set("2027-11-07T07:30:00Z");
    await reaches("completed", "completed");
    expect(ticks()).toBe(2);
  });
});

describe("the human's approval", () => {
  test("is needed for it to fire, and holds for the future only; Run now needs none", async () => {
    const { app, set, status, settings, resume, reaches, history } = await running({ paused: undefined, zone: null });
    expect(await settings()).toMatchObject({ paused: true, zone: "Asia/Tokyo" });
    set(minute(0));
    await app.ok("schedules/run", { node: "s" });
    await reaches("completed");
    expect(await status()).not.toHaveProperty("next");
    expect((await app.refused("schedules/resume", { node: "s", payload: "other" })).code).toBe("conflict");
    set(minute(5));
    expect((await resume()).next).toBe(minute(6));
    set(minute(6));
    await reaches("completed", "completed");
    const { run } = (await history())[1];
    const cause = { kind: "schedule", node: "s", due: minute(6) };
    expect(await app.ok("runs/get", { id: run })).toMatchObject({ actor: "s", command: TICK, cause, exit_code: 0 });
    await app.shows("t", `[Schedule] ${TICK}`);
  });

  test("ends with another payload, another target or none, and undo does not renew it", async () => {
    const { app, settings, resume, status } = await running();
    await app.apply(add("other", "terminal"));
    const cut = { op: "disconnect", id: "s-t" };
    for (const changes of [
      [{ op: "update_node", id: "s", payload: "rm -r src" }],
      [cut],
      [cut, wire("s", "other")],
      [{ op: "remove_node", id: "t" }],
      [{ op: "update_node", id: "s", paused: true }],
    ]) {
      await app.apply(...changes);
      expect((await settings()).paused).toBe(true);
      await app.ok("canvas/undo");
      expect(await settings()).toMatchObject({ paused: true, payload: TICK });
      await resume();
    }
    await app.apply({ op: "update_node", id: "s", label: "Nightly", cron: "0 3 * * *" });
    expect((await status()).next).toBe("2027-03-02T03:00:00Z");
    await app.apply(cut);
    expect((await status()).problem).toContain("no target");
    expect((await app.refused("schedules/resume", { node: "s" })).message).toContain("no target");
  });

  test("of one time is spent once it has fired", async () => {
    const { app, set, reaches, settings } = await running({ cron: null, at: "2027-03-01T10:00", zone: "Europe/Paris" });
    set(minute(0));
    await reaches("completed");
    expect((await settings()).paused).toBe(true);
    expect((await app.refused("schedules/resume", { node: "s" })).message).toContain("has passed");
  });
});

describe("an attempt", () => {
  test("outlasts its Schedule's one time, until the human pauses it", async () => {
    const { app, set, reaches, settings } = await running({ cron: null, at: minute(0) });
    await app.type("t", "draft");
    await app.ok("schedules/run", { node: "s" });
    set(minute(0));
    await reaches("waiting", "coalesced");
    await expect.poll(settings).toMatchObject({ paused: true });
    await app.type("t", "\x15");
    await reaches("completed", "coalesced");
    await app.type("t", "draft");
    await app.ok("schedules/run", { node: "s" });
    await app.ok("schedules/pause", { node: "s" });
    await reaches("completed", "coalesced", "interrupted");
  });

  test("waits for the human's line, alone, and is withdrawn by a pause", async () => {
    const { app, set, reaches, status, ticks } = await running();
    await app.type("t", "echo mi");
    set(minute(0));
    await reaches("waiting");
    set(minute(1));
    await reaches("waiting", "coalesced");
    expect((await app.ok("schedules/run", { node: "s" })).state).toBe("coalesced");
    expect(await status()).toMatchObject({ last: { state: "coalesced" }, under_way: { state: "waiting" } });
    await app.type("t", "ne\r");
    await reaches("completed", "coalesced", "coalesced");
    await app.shows("t", /^mine$/m);

    await app.type("t", "draft");
    set(minute(2));
    await reaches("completed", "coalesced", "coalesced", "waiting");
    await app.ok("schedules/pause", { node: "s" });
    await reaches("completed", "coalesced", "coalesced", "interrupted");
    expect(await status()).not.toHaveProperty("under_way");
    expect(ticks()).toBe(1);
  });

  test("that fails is told of, until one succeeds", async () => {
    const { app, set, reaches, status } = await running({ payload: "mkdir made 2>/dev/null && exit 4; cd made" });
    const events = await app.events();
    set(minute(0));
    await expect
      .poll(() => events.findLast((it) => it.type === "schedule")?.status.trouble)
      .toMatchObject({
        state: "failed",
        exit_code: 4,
      });
    set(minute(1));
    await reaches("failed", "completed");
    expect(await status()).not.toHaveProperty("trouble");
    expect((await app.status("t")).cwd).toBe(app.workspace);
  });

  test("needs attention at a prompt, and is interrupted when it is stopped", async () => {
    const { app, set, reaches } = await running({ payload: "read -p 'Go on? [y/N] ' answer" });
    set(minute(0));
    await reaches("needs_attention");
    await app.type("t", "y\r");
    await reaches("completed");
    set(minute(1));
    await reaches("completed", "needs_attention");
    await app.ok("runs/stop_all");
    await reaches("completed", "interrupted");
  });

  test("is blocked by a target that is not live, and does not start it", async () => {
    const { app, set, reaches, history, resume, ticks } = await running();
    await app.type("t", "exit\r");
    await expect.poll(async () => (await app.status("t")).process).not.toBe("running");
    set(minute(0));
    await reaches("blocked");
    expect([(await history())[0].reason, ticks()]).toEqual([expect.stringContaining("not running"), 0]);
    await app.apply({ op: "disconnect", id: "s-t" }, external("a"), wire("s", "a"));
    await resume();
    set(minute(1));
    await reaches("blocked", "blocked");
  });

  test("comes back with its Schedule after an undo, and is over", async () => {
    const { app, set, reaches, settings } = await running();
    await app.type("t", "draft");
    set(minute(0));
    await reaches("waiting");
    await app.apply({ op: "remove_node", id: "s" });
    await app.ok("canvas/undo");
    await reaches("interrupted");
    expect((await settings()).paused).toBe(true);
  });
});

describe("nothing runs by itself", () => {
  test("after sleep, which leaves one record", async () => {
    const { app, set, reaches, status, ticks } = await running();
    set(minute(30));
    await reaches("missed");
    expect([(await status()).trouble, ticks()]).toMatchObject([{ state: "missed", due: minute(0), count: 31 }, 0]);
    set(minute(31));
    await reaches("missed", "completed");
    expect((await status()).trouble.state).toBe("missed");
    await app.ok("schedules/run", { node: "s" });
    await reaches("missed", "completed", "completed");
    expect(await status()).not.toHaveProperty("trouble");
  });

  test("after sleep, not even an attempt that was waiting", async () => {
    const { app, set, reaches, ticks } = await running();
    await app.type("t", "draft");
    set(minute(0));
    await reaches("waiting");
    set(minute(30));
    await reaches("interrupted", "missed");
    expect(ticks()).toBe(0);
  });

  test("after a clock that was a year ahead, and it then goes on", async () => {
    const { app, set, reaches } = await running();
    set("2028-03-01T09:00:00Z");
    await reaches("missed");
    set("2027-03-01T09:04:30Z");
    await expect.poll(() => sql(app, "SELECT through FROM schedule_cursors")).toBe("2027-03-01T09:04:30Z");
    set(minute(5));
    await reaches("missed", "completed");
  });

  test("after downtime, however short, and the saved zone holds when the machine's changes", async () => {
    const { app, box, set } = await running({ cron: "0 18 * * *", zone: null });
    await app.stop();
    set(minute(0));
    const { reaches, status, ticks } = controls(await serve(box, { TZ: "America/Lima" }));
    await reaches("missed");
    expect([(await status()).next, ticks()]).toEqual(["2027-03-02T09:00:00Z", 0]);
  });

  test("after a crash, or when the clock is set back", async () => {
    const { app, box, set, ticks } = await running({ payload: `${TICK}; test -f go || cat` });
    set(minute(0));
    await expect.poll(ticks).toBe(1);
    await app.stop("SIGKILL");

    const again = controls(await serve(box));
    await again.reaches("interrupted");
    expect((await again.status()).trouble.reason).toContain("stopped");
    set(START);
    await again.app.ok("schedules/pause", { node: "s" });
    await again.app.apply({ op: "update_node", id: "s", payload: TICK, cron: "0,1 9 * * *", paused: false });
    set(minute(0));
    await expect.poll(async () => (await again.status()).next).toBe(minute(1));
    // A change to any Schedule has every one looked at.
    await again.app.apply(add("other", "schedule", { payload: "" }));
    set(minute(1));
    await again.reaches("interrupted", "completed");
    expect(ticks()).toBe(2);
  });
});
