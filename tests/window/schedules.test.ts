// A Schedule in the real window, from its form to the inbox, on a clock that the test moves.

import { afterAll, expect, test } from "vitest";
import { clock } from "../support/clock";
import { add } from "../support/serve";
import { audit } from "./audit";
import { startBus } from "./bus";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type Target, type User } from "./user";

const scene = new Scene();
const setClock = clock(scene.folders, "2027-03-01T07:00:00Z");
let bus: Awaited<ReturnType<typeof startBus>>;
let user: User;

afterAll(() => bus?.stop());

const SCHEDULE = node("Schedule");
const STATUS = `${SCHEDULE} [data-status]`;
const NEXT = `${SCHEDULE} [data-next]`;
const attempts = (state: string) => `${SCHEDULE} [data-attempt=${state}]`;
const runs = () => scene.read("runs") ?? "";
const upcoming = () =>
  user.driver.executeScript(`return [...document.querySelectorAll("[data-upcoming] time")].map((it) => it.dateTime)`);

const open = () =>
  scene.openTerminal({
    TZ: "UTC",
    DBUS_SESSION_BUS_ADDRESS: bus.address,
    PATCHBAY_TEST_CLOCK: scene.folders.env.PATCHBAY_TEST_CLOCK,
  });

async function fill(name: string, text: string) {
  const field = `${DIALOG} [name=${name}]`;
  await user.click(field);
  await user.sees(`${field}:focus`);
  await user.press("ctrl+a");
  await user.type(text);
  await eventually(() => user.text(field)).toBe(text);
}

async function submit(action: string) {
  await user.click([`${DIALOG} [type=submit]:enabled`, action]);
  await user.seesNo(DIALOG);
}

/** An audit changes the theme, so it is left out while pictures are taken. */
async function inspect(name: string, selector: string) {
  await scene.portray(`schedule-${name}`);
  if (!process.env.PATCHBAY_SCREENSHOTS) await audit(user, name, selector);
}

const preset = (name: string): Target => [`${DIALOG} [role=radio]`, name];

test("the form previews a preset in both zones, and says what is wrong", async () => {
  scene.write("check", '#!/bin/sh\necho ran >> runs\necho "checked $((6 * 7))"\n! test -e broken || exit 3\n', 0o755);
  scene.write("plan.md", "- [ ] It asks first `$ bash -c 'read -rp Sure?'`\n");
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 20, y: 40, width: 420, height: 300 }),
    add("p", "specification", { label: "Plan", path: "plan.md", x: 0, y: -2000 }),
    add("n", "note", { label: "Far", text: "", x: 0, y: 9000 }),
  );
  bus = await startBus(scene.folders.root);
  user = await open();

  await user.wire("Terminal", { x: 540, y: 260 });
  await user.click(option("Schedule"));
  await user.typeIn(`${DIALOG} [name=payload]`, "./check");
  await eventually(() => user.text(`${DIALOG} [name=payload]`)).toBe("./check");

  await user.click(preset("Monthly"));
  await fill("day", "31");
  await user.sees([DIALOG, "Months without a day 31 are skipped."]);
  expect(await upcoming()).toEqual(["03", "05", "07", "08", "10"].map((month) => `2027-${month}-31T09:00:00Z`));

  await user.click(preset("Cron"));
  await eventually(() => user.text(`${DIALOG} [name=cron]`)).toBe("0 9 31 * *");
  await fill("cron", "61 * * * *");
  await user.sees("[data-upcoming] [role=alert]");

  await user.click(preset("Weekdays"));
  await fill("zone", "berl");
  await user.click(button("Europe/Berlin", DIALOG));
  await eventually(upcoming).toEqual([1, 2, 3, 4, 5].map((day) => `2027-03-0${day}T08:00:00Z`));
  expect(await user.text("[data-upcoming] tbody tr")).toMatch(/9:00.*8:00/s);
  await inspect("form", DIALOG);

  await submit("Add");
  await user.sees([STATUS, "Paused"]);
  await user.sees([`${SCHEDULE} [data-timing]`, "Weekdays at 9:00"]);
});

test("Resume shows the command, the clock fires it, and the attempt leads to its run", async () => {
  await user.click(button("Resume", SCHEDULE));
  await user.sees([DIALOG, "will run in Terminal"]);
  expect(await user.text(`${DIALOG} [data-payload]`)).toBe("./check");
  await user.sees("[data-upcoming] time");
  await inspect("resume", DIALOG);
  await submit("Resume");
  await user.sees([NEXT, "Mar 1"]);
  expect(runs()).toBe("");

  setClock("2027-03-01T08:00:01Z");
  await user.click(`${attempts("completed")} button`);
  await user.sees(["#activity pre", "checked 42"]);
  await user.sees(["#activity [role=option]", "Schedule in Terminal"]);
  await user.sees([NEXT, "Mar 2"]);
  await inspect("run", `${SCHEDULE}, #activity`);

  await user.click('#activity [aria-label^="Actor"]');
  await user.click(["[role=menuitemradio]", "Schedule"]);
  await user.sees('#activity [aria-label="Actor: Schedule"]');
  await user.click("#activity [data-cause] button");
  await user.sees(`.react-flow__node:focus ${SCHEDULE}`);
  await user.click('[aria-label="Close activity"]');
  await user.seesNo("#activity");
});

test("each failure notifies once and reaches the inbox, also from far out of view", async () => {
  scene.write("broken", "");
  await user.command("Go to Far");
  await user.seesNo(NEXT);
  await user.setFocus(false);
  for (const day of [2, 3]) {
    setClock(`2027-03-0${day}T08:00:01Z`);
    await eventually(() => bus.notifications().length).toBe(day - 1);
  }
  await user.sees(["[data-inbox]", "1 needs you"]);

  await user.setFocus(true);
  await user.press("ctrl+shift+j");
  await user.sees(["[data-trouble]", "Schedule: Failed with exit 3"]);
  await inspect("inbox", DIALOG);
  await user.click(button("Show the run", DIALOG));
  await user.sees(["#activity h3", "Exit 3"]);
  await user.click('[aria-label="Close activity"]');
  await user.click("[data-inbox]");
  await user.click(button("Dismiss", DIALOG));
  await user.sees([DIALOG, "Nothing needs you"]);
  await user.press("Escape");

  expect(bus.notifications()).toEqual(
    [2, 3].map((day) => ({
      title: "A Schedule needs you",
      body: expect.stringMatching(`^Schedule: Failed with exit 3 \\(.*Mar ${day}`),
    })),
  );
  await user.command("Go to Terminal");
  await user.command("Go to Schedule");
  await eventually(() => user.count(attempts("failed"))).toBe(2);
});

test("what was missed while the window was closed is in the inbox at start, and runs only by hand", async () => {
  await scene.quit();
  scene.write("check", "#!/bin/sh\necho again >> runs\n");
  setClock("2027-03-05T12:00:00Z");
  user = await open();
  await user.sees([STATUS, "Missed 2 times"]);
  await user.sees(button("Run now", attempts("missed")));
  await scene.portray("schedule-missed");
  await user.click(["[data-inbox]", "1 needs you"]);
  expect(await user.text("[data-trouble] [data-payload]")).toBe("./check");
  expect(runs()).toBe("ran\n".repeat(3));

  await user.click(button("Run now", DIALOG));
  await user.sees([DIALOG, "Nothing needs you"]);
  await user.press("Escape");
  await user.sees([attempts("completed"), "manual run"]);
  expect(runs()).toBe(`${"ran\n".repeat(3)}again\n`);
});

test("a new command pauses it, is shown whole before it runs, and the card has the result", async () => {
  const command = `true\ntrue\ntrue\necho ${"long ".repeat(12)}>> runs`;
  await user.click(button("Edit", SCHEDULE));
  await fill("payload", command);
  await submit("Save");
  await user.sees([STATUS, "Paused"]);

  await user.click(button("Run now", attempts("missed")));
  await eventually(() => user.text(`${DIALOG} [data-payload]`)).toBe(command);
  await submit("Run now");
  await eventually(() => user.count(attempts("completed"))).toBe(3);
  expect(runs()).toContain("long long");
  await scene.portray("schedule-history");

  await user.press(...Array<string>(4).fill("ctrl+shift+minus"));
  await user.sees([`${SCHEDULE} [data-card]`, "PausedCompleted"]);
  await scene.portray("schedule-card");
  await user.zoomTo("100%");
});

test("a command that stops at a prompt leads from the inbox to its Terminal, and the answer settles it", async () => {
  await user.click(button("Edit", SCHEDULE));
  await fill("payload", "bash -c 'read -rp \"Sure? \"'");
  await submit("Save");
  await user.command("Run the Schedule now");
  await submit("Run now");
  await user.sees([`${node("Terminal")} [data-status]`, "Schedule’s command waits for input"]);
  await user.click(["[data-inbox]", "1 needs you"]);
  await user.click(button("Go to Terminal", "[data-trouble]"));
  await user.typeIn(`${node("Terminal")} .xterm`, "y\n");
  await eventually(() => user.count(attempts("completed"))).toBe(4);
  await user.sees(["[data-inbox]", "Inbox"]);
});

test("an attempt that waits for the human's line is cancelled, and one that is cut short says so", async () => {
  const screen = `${node("Terminal")} .xterm`;
  await user.command("Go to Schedule");
  await user.click(button("Resume", SCHEDULE));
  await user.sees(`${DIALOG} [data-upcoming] time`);
  await submit("Resume");
  await user.command("Go to Terminal");
  await user.typeIn(screen, "echo mine");
  await eventually(() => user.screen("Terminal")).toContain("echo mine");
  await user.command("Go to Schedule");
  setClock("2027-03-08T08:00:01Z");
  await user.sees([STATUS, "Waiting for the line"]);
  await scene.portray("schedule-waiting");
  await user.click(button("Cancel and pause", attempts("waiting")));
  await user.sees(attempts("interrupted"));
  await user.sees([STATUS, "Paused"]);

  await user.command("Run the Schedule now");
  await submit("Run now");
  await user.sees(attempts("waiting"));
  await user.command("Cancel the waiting attempt");
  await eventually(() => user.count(attempts("interrupted"))).toBe(2);
  await user.sees(["[data-inbox]", "Inbox"]);

  await user.command("Go to Terminal");
  await user.typeIn(screen, "\n");
  await user.command("Go to Schedule");
  await user.command("Run the Schedule now");
  await submit("Run now");
  await user.sees(attempts("needs_attention"));
  await scene.quit();
  user = await open();
  await user.click(["[data-inbox]", "1 needs you"]);
  await user.sees(["[data-trouble] h2", "Schedule: Interrupted while it ran"]);
  await user.sees(["[data-trouble]", "only part of its work"]);
  await scene.portray("schedule-interrupted");
  await user.click(button("Dismiss", DIALOG));
  await user.sees([DIALOG, "Nothing needs you"]);
  await user.press("Escape");
  await user.seesNo(DIALOG);
});

test("the human's own check is named as theirs in its Terminal, and beside a Schedule's runs", async () => {
  await user.command("Go to Plan");
  await user.click(`${node("Plan")} [data-verify]`);
  await submit("Run the check");
  await user.sees(["[data-inbox]", "1 needs you"]);
  await user.press("ctrl+shift+j");
  await user.sees([`${node("Terminal")} [data-status]`, "Your check’s command waits for input"]);
  await user.typeIn(`${node("Terminal")} .xterm`, "y\n");
  await user.sees(["[data-inbox]", "Inbox"]);

  await user.press("ctrl+shift+l");
  await user.click('#activity [aria-label^="Actor"]');
  await user.click(["[role=menuitemradio]", "You"]);
  await eventually(() => user.count("#activity [role=option]")).toBe(1);
  await user.click(["#activity [role=option]", "Plan · You in Terminal"]);
  await user.sees(["#activity [data-cause]", "Plan · It asks first"]);
  await scene.portray("schedule-check");
  await user.click('[aria-label="Close activity"]');
  await user.seesNo("#activity");
});

test("one from the toolbar needs a wire, and is blocked while its Agent is not running", async () => {
  const second = node("Schedule 2");
  await user.click('[role=toolbar] [aria-label="Add Schedule"]');
  await user.typeIn(`${DIALOG} [name=payload]`, "Look");
  await eventually(() => user.text(`${DIALOG} [name=payload]`)).toBe("Look");
  await submit("Add");
  await user.sees([`${second} button:disabled`, "Resume"]);
  await user.sees(`${second} [role=status]`);

  await user.wire("Schedule 2", await user.emptySpot());
  await user.click(option("Agent"));
  await user.pick("External agent");
  await user.sees(node("External agent"));
  await user.wire("Schedule 2", await user.emptySpot());
  await user.sees(["[role=region] li", "Schedule 2 already has its one target."]);
  await user.command("Go to Schedule 2");
  await user.command("Run the Schedule now");
  await submit("Run now");
  await user.sees([`${second} [data-attempt=blocked]`, "is not running"]);
  await scene.portray("schedule-agent");
});
