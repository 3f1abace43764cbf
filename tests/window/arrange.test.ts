// Arranging the canvas: selecting, moving, snapping, groups, tidying, focus mode, and undoing each of them.

import { expect, test } from "vitest";
import { add, wire } from "../support/serve";
import { Scene } from "./scene";
import { type Box, button, DIALOG, eventually, node, type Point, type User } from "./user";

const scene = new Scene();
let user: User;

const GROUP = "[data-group-frame]";
const NOTES = ["One", "Two", "Three"];
const note = (label: string, x: number, y: number) =>
  add(label, "note", { label, text: `Text of ${label}`, x, y, width: 280, height: 140 });
const title = (label: string) => `${node(label)} h2`;
const tool = (label: string) => `[role=toolbar] [aria-label="${label}"]`;
const selection = () => user.labels(".react-flow__node.selected");
const zoom = () => user.text(["[role=toolbar] button", "%"]);
const plus = ({ x, y }: Point, dx: number, dy: number) => ({ x: x + dx, y: y + dy });
const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const overlapping = (boxes: Box[]) => boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)));

/** The boxes of the nodes or groups in the page, in the canvas's own coordinates. */
const boxes = (selector = ".react-flow__node") =>
  user.driver.executeScript<Record<string, Box>>(
    `return Object.fromEntries([...document.querySelectorAll(arguments[0])].map((it) => {
       const { e, f } = new DOMMatrix(it.style.transform);
       return [it.ariaLabel, { x: it.offsetLeft + e, y: it.offsetTop + f, width: it.offsetWidth, height: it.offsetHeight }];
     }))`,
    selector,
  );
const boxOf = async (label: string) => (await boxes())[label];
const layout = () => boxes(`.react-flow__node, ${GROUP}`);

async function holding(key: string, act: () => Promise<unknown>) {
  await scene.display.run("xdotool", "keydown", key);
  await act().finally(() => scene.display.run("xdotool", "keyup", key));
}

async function dragBy(target: string, dx: number, dy: number, beforeRelease?: () => Promise<unknown>) {
  const from = await user.middle(target);
  await user.drag(from, plus(from, dx, dy), beforeRelease);
}

/** Expects `act` to change the layout, and one undo to restore it. */
async function isOneStep(act: (before: Record<string, Box>) => Promise<unknown>) {
  const before = await layout();
  await act(before);
  expect(await layout()).not.toEqual(before);
  await user.press("ctrl+z");
  await eventually(layout).toEqual(before);
}

test("a marquee selects what it touches, Shift adds and takes away, and Esc clears", async () => {
  await scene.arrange(
    note("One", 100, 140),
    note("Two", 420, 200),
    note("Three", 900, 120),
    add("Shell", "terminal", { label: "Shell", x: 100, y: 480, width: 400, height: 240 }),
    add("Query", "file", { label: "Query", path: "check.sql", x: 640, y: 480, width: 300, height: 240 }),
    add("Critic", "agent", {
      label: "Critic",
      driver: "external",
      role: "reviewer",
      x: 1060,
      y: 440,
      width: 320,
      height: 280,
    }),
    wire("Query", "Shell", { env: "QUERY" }),
  );
  user = await scene.openDesktop(scene.project);
  await user.sees([`${node("Shell")} [data-status]`, "Ready"]);
  await user.sees(`${tool("Undo")}:disabled`);

  await user.drag({ x: 50, y: 120 }, { x: 460, y: 300 }, () => user.sees("[data-marquee]"));
  await eventually(selection).toEqual(["One", "Two"]);
  await holding("shift", () => user.click(node("Three")));
  await eventually(selection).toEqual(NOTES);
  await scene.portray("arrange-selection");
  await holding("shift", () => user.click(title("One")));
  await eventually(selection).toEqual(["Two", "Three"]);
  await user.press("ctrl+a");
  await eventually(selection).toHaveLength(6);
  await user.press("Escape");
  await eventually(selection).toEqual([]);
});

test("a dragged node snaps to a neighbour's edge, unless Ctrl is held, and the drag is undone and redone", async () => {
  await isOneStep(async () => {
    await dragBy(title("Two"), 50, -56, async () => {
      await user.sees("[data-guide=y]");
      await scene.portray("arrange-snap");
    });
    await eventually(() => boxOf("Two")).toMatchObject({ x: 470, y: 140 });
    await user.seesNo("[data-guide]");
  });
  await user.press("ctrl+shift+z");
  await eventually(() => boxOf("Two")).toMatchObject({ x: 470, y: 140 });
  await user.click(tool("Undo"));
  await eventually(() => boxOf("Two")).toMatchObject({ x: 420, y: 200 });

  await isOneStep(async () => {
    await holding("ctrl", () => dragBy(title("Two"), 50, -56));
    await eventually(() => boxOf("Two")).toMatchObject({ x: 470, y: 144 });
  });
});

test("Esc cancels a drag", async () => {
  await dragBy(title("Two"), 90, 40, async () => {
    await eventually(async () => (await boxOf("Two")).x).toBeGreaterThan(480);
    await user.press("Escape");
    await eventually(() => boxOf("Two")).toMatchObject({ x: 420, y: 200 });
  });
  expect(await selection()).toEqual(["Two"]);
});

test("the keyboard selects several, and a run of arrows that moves or resizes them is one step", async () => {
  await user.press("ctrl+shift+bracketleft");
  await user.sees('.react-flow__node[aria-label="One"]:focus');
  await user.press("shift+Return");
  await eventually(selection).toEqual(["One", "Two"]);
  await isOneStep(async () => {
    await user.press("Right", "Right", "shift+Down");
    await eventually(boxes).toMatchObject({ One: { x: 116, y: 180 }, Two: { x: 436, y: 240 } });
  });
  await isOneStep(async () => {
    await user.press("alt+Right", "alt+shift+Down");
    await eventually(() => boxOf("One")).toEqual({ x: 100, y: 140, width: 288, height: 180 });
  });
});

test("the selection is aligned and distributed", async () => {
  await holding("shift", () => user.click(title("Three")));
  await isOneStep(async () => {
    await user.click(tool("Align top edges"));
    await eventually(boxes).toMatchObject({ One: { y: 120 }, Two: { y: 120 }, Three: { y: 120 } });
  });
  await user.drag({ x: 50, y: 120 }, { x: 950, y: 300 });
  await isOneStep(async () => {
    await user.click(tool("Distribute horizontally"));
    await eventually(boxes).toMatchObject({ One: { x: 100 }, Two: { x: 500 }, Three: { x: 900 } });
  });
});

test("making and naming a group is one step", async () => {
  await user.drag({ x: 50, y: 120 }, { x: 460, y: 300 });
  await eventually(selection).toEqual(["One", "Two"]);
  await isOneStep(async () => {
    await user.press("ctrl+g");
    await user.typeIn(`${GROUP} input`, "Ideas <b>\n");
    await eventually(() => boxes(GROUP)).toEqual({ "Ideas <b>": { x: 60, y: 100, width: 680, height: 280 } });
  });
  await user.press("ctrl+y");
  await user.sees([GROUP, "Ideas <b>"]);
  await user.click(`${GROUP} [data-name]`, 2);
  await user.typeIn(`${GROUP} input`, "Ideas\n");
  await eventually(() => user.labels(GROUP)).toEqual(["Ideas"]);
  await scene.portray("arrange-group");
});

test("drag a group, then undo: it and its nodes go back in one step", async () => {
  await user.click(await user.emptySpot());
  await isOneStep(async (before) => {
    await holding("ctrl", () => dragBy(`${GROUP} [data-name]`, 70, 30));
    const moved = ["Ideas", "One", "Two"].map((label) => [label, { ...before[label], ...plus(before[label], 70, 30) }]);
    await eventually(layout).toEqual({ ...before, ...Object.fromEntries(moved) });
  });
});

test("a group is resized and ungrouped without its nodes moving", async () => {
  await isOneStep(async (before) => {
    await holding("ctrl", () => dragBy(`${GROUP} [data-grip="bottom right"]`, 60, 20));
    await eventually(layout).toEqual({ ...before, Ideas: { x: 60, y: 100, width: 740, height: 300 } });
  });
  await isOneStep(async () => {
    const nodes = await boxes();
    await user.press("ctrl+shift+g");
    await eventually(layout).toEqual(nodes);
  });
});

test("a dragged wire says what an agent would gain", async () => {
  await user.click(title("Critic"));
  await user.wire("Critic", "Query", async () => {
    await eventually(() => user.text("[data-gains]")).toMatch(/^Critic will be able to\s+only read Query, Shell\s*$/);
    await scene.portray("arrange-gains");
  });
  await user.seesNo("[data-gains]");
  await eventually(() => user.count(".cable")).toBe(2);
});

test("a removal asks nothing, and its Undo brings back the nodes, their wires and their text", async () => {
  await user.run("echo remember $((6 * 7))", "Shell");
  await eventually(() => user.screen("Shell")).toMatch(/remember 42\nshop \$$/);
  await user.sees([`${node("Shell")} [data-status]`, "Ready"]);
  await holding("shift", async () => {
    for (const label of ["Query", "Three"]) await user.click(title(label));
  });
  await eventually(selection).toEqual(["Three", "Shell", "Query"]);
  await user.press("Delete");
  await user.click(button("Undo", "li"));
  await user.sees([node("Three"), "Text of Three"]);
  await eventually(() => user.count(".cable")).toBe(2);
  await eventually(() => user.screen("Shell")).toContain("remember 42");
  expect(scene.read("check.sql")).toContain("SELECT");
});

test("a step that would end a running command asks first", async () => {
  await user.click(title("Shell"));
  await user.sees([`${node("Shell")} [data-status]`, "Ready"]);
  await user.run("sleep 600", "Shell");
  await user.sees([`${node("Shell")} header`, "sleep"]);
  await user.click(tool("Redo"));
  await user.sees([DIALOG, "is still running in Shell"]);
  await user.click(button("Cancel", DIALOG));
  await user.sees(`${node("Shell")} .xterm:focus-within`);
  await user.press("ctrl+c");
  await user.sees([`${node("Shell")} [data-status]`, "Ready"]);
});

test("a redo that would lift a protection asks first", async () => {
  await user.click(title("Critic"));
  const role = `${node("Critic")} [data-trait=Reviewer]`;
  await user.command("End its Reviewer role");
  await user.seesNo(role);
  await user.click(tool("Undo"));
  await user.sees(role);
  await user.click(tool("Redo"));
  await user.sees([DIALOG, "will lose a guardrail"]);
  expect(await user.count(role)).toBe(1);
  await user.click(button("Redo", DIALOG));
  await user.seesNo(`${role}, ${DIALOG}`);
});

test("focus mode gives a Terminal the window and keeps its session, its Esc and its stored box", async () => {
  const before = await layout();
  const columns = async (name: string) => {
    await user.typeIn(`${node("Shell")} .xterm`, `echo $kept $(tput cols) > ${name}\n`);
    await eventually(() => scene.read(name)).toMatch(/^yes \d+\n/);
    return Number(scene.read(name)!.slice(4));
  };
  const screenWidth = async () => (await user.box(`${node("Shell")} .xterm-screen`)).width;
  await user.run("kept=yes", "Shell");
  const narrow = await columns("narrow");

  await user.press("ctrl+shift+3");
  await eventually(() => user.box(node("Shell"))).toEqual(await user.box("#canvas"));
  await eventually(screenWidth).toBeGreaterThan(1300);
  expect(await columns("wide")).toBeGreaterThan(3 * narrow);
  await scene.portray("arrange-focus");
  await user.type("cat -v\n");
  await user.sees([`${node("Shell")} header`, "cat"]);
  await user.press("Escape", "Return", "ctrl+d");
  await eventually(() => user.screen("Shell")).toContain("^[");

  await user.click(button("Leave focus mode"));
  await eventually(layout).toEqual(before);
  await eventually(screenWidth).toBeLessThan(400);
  expect(await columns("again")).toBe(narrow);
});

test("a pinch zooms about the pointer, as WebKit's gesture or as the desktop app passes it on", async () => {
  const before = await user.box(node("One"));
  const send = (script: string) => user.driver.executeScript(script, before.x, before.y);
  await send(`for (const [type, scale] of [["start", 1], ["change", 0.9], ["change", 0.5], ["end", 0.5]])
    dispatchEvent(Object.assign(new Event("gesture" + type), { scale, clientX: arguments[0], clientY: arguments[1] }))`);
  await eventually(zoom).toBe("50%");
  const far = await user.box(node("One"));
  expect([far.x, far.y, far.width].map(Math.round)).toEqual([before.x, before.y, before.width / 2]);
  await send(
    `dispatchEvent(new CustomEvent("patchbay-pinch", { detail: { x: arguments[0], y: arguments[1], factor: 2 } }))`,
  );
  await eventually(zoom).toBe("100%");
});

test("with Space a drag pans, and moves no node", async () => {
  const [before, shown] = [await layout(), await user.box(node("One"))];
  await user.click(await user.emptySpot());
  await holding("space", async () => {
    await user.sees("[data-panning]");
    await dragBy(title("One"), 40, 20);
  });
  await eventually(() => user.box(node("One"))).toMatchObject(plus(shown, 40, 20));
  expect(await layout()).toEqual(before);
});

test("nodes that are added at once land on no other, and tidying keeps a group together in one step", async () => {
  await user.click('[role=toolbar] [aria-label="Add Note"]', 3);
  await user.sees(node("Note 3"));
  await user.command("Zoom to fit");
  await eventually(async () => Object.keys(await boxes())).toHaveLength(9);
  expect(overlapping(Object.values(await boxes()))).toEqual([]);

  await user.click(await user.emptySpot());
  for (let step = 0; step < 2; step++) await user.command("Zoom out");
  await isOneStep(async (before) => {
    await user.press("ctrl+u");
    await eventually(layout).not.toEqual(before);
    const { Ideas, One, Two, ...rest } = await layout();
    expect(overlapping([Ideas, ...Object.values(rest)])).toEqual([]);
    expect([overlap(One, Two), overlap(One, Ideas), overlap(Two, Ideas)]).toEqual([false, true, true]);
    await scene.portray("arrange-tidy");
  });
});

test("2,000 nodes fit the window as one picture, in which a node can be selected and zoomed to", async () => {
  await scene.quit();
  const many = Array.from({ length: 2000 }, (_, at) =>
    note(`N${at}`, 3000 + (at % 40) * 400, Math.floor(at / 40) * 240),
  );
  for (const half of [many.slice(0, 1000), many.slice(1000)]) await scene.arrange(...half);
  user = await scene.openDesktop(scene.project);
  await user.sees([GROUP, "Ideas"]);
  await user.press("ctrl+shift+1");
  await user.sees("[data-overview]");
  await eventually(zoom).toBe("6%");
  expect(await user.count(".react-flow__node")).toBe(0);

  await user.drag({ x: 200, y: 400 }, { x: 380, y: 430 });
  await user.sees(tool("Group the selection"));
  await scene.portray("arrange-overview");
  await user.press("ctrl+shift+2");
  await user.sees(".react-flow__node.selected [data-content]");
});

test("a click or a drag on the minimap moves the view, and an undo brings its change back into view", async () => {
  const [moved] = await selection();
  const before = await boxOf(moved);
  await user.press("Down");
  await eventually(() => boxOf(moved)).toMatchObject(plus(before, 0, 8));
  await user.click(tool("Minimap"));
  const map = await user.box("[role=img][aria-label=Minimap]");
  await user.click(plus(map, 190, 120));
  await user.sees(node("N1958"));
  await scene.portray("arrange-minimap");
  await user.drag(plus(map, 190, 120), plus(map, 190, 16));
  await user.sees(node("N78"));
  await user.seesNo(node(moved));

  await user.click(tool("Undo"));
  await eventually(() => boxOf(moved)).toEqual(before);
});

test("more nodes than one batch holds are tidied in one step, and removed in another", async () => {
  await user.sees(`${tool("Undo")}:disabled`);
  await user.press("ctrl+shift+1");
  await user.sees("[data-overview]");
  await user.press("ctrl+a", "ctrl+u");
  await user.sees(`${tool("Undo")}:enabled`);
  await scene.portray("arrange-tidy-large");
  await user.press("Delete");
  await user.sees(["li", "Removed 2009 nodes"]);
  await user.press("ctrl+z");
  await user.sees(["[aria-label=Selection]", "2009 nodes"]);
  await user.press("ctrl+z");
  await user.sees(`${tool("Undo")}:disabled`);
});
