// A canvas much larger than the window: what is out of view is not in the page, and can still be reached.

import { expect, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { Scene } from "./scene";
import { eventually, node, type User } from "./user";

const scene = new Scene();
let user: User;

const frame = (label: string) => `.react-flow__node[aria-label="${label}"]`;
const note = (label: string, x: number, y: number) => add(label, "note", { label, text: "", x, y });
const selection = () => user.labels(".react-flow__node.selected");

async function goTo(label: string) {
  await user.command(`Go to ${label}`);
  await user.sees(`${node(label)}:focus-within`);
}

test("only the nodes near the view are in the page, with a wire that merely crosses it", async () => {
  await scene.arrange(
    note("Home", 100, 100),
    { ...external("West"), x: -4000, y: 600 },
    note("East", 4000, 660),
    add("shell", "terminal", { label: "Shell", x: 0, y: 3000 }),
    add("query", "file", { label: "Query", path: "check.sql", x: -4000, y: -2000 }),
    ...Array.from({ length: 20 }, (_, index) => note(`Note${index}`, index * 400 - 4000, -3000)),
    wire("West", "East"),
  );
  user = await scene.openDesktop(scene.project);
  await user.sees(`${node("Home")} .cm-editor`);
  await user.sees(".cable");
  expect(await user.labels("section[data-kind]")).toEqual(["Home", "Note19"]);
});

test("Tab goes on to a node that was not in the page, and brings it into view", async () => {
  await user.click(`${node("Home")} h2`);
  await user.sees(`${frame("Home")}:focus`);
  await user.press("ctrl+shift+x");
  await user.sees(frame("West"));
  // Past the header's buttons and into the Note, whose editor lets Tab go after Esc.
  await user.press("Tab", "Tab", "Tab", "Escape", "Tab");
  await user.sees(`${frame("West")}:focus`);
  await user.sees([node("West"), "Copy"]);
});

test("a Terminal keeps the keyboard and its keys while it is panned far out of view", async () => {
  await goTo("Shell");
  await user.sees([`${node("Shell")} [data-status]`, "Ready"]);
  await eventually(async () => (await user.box(node("Shell"))).y).toBeLessThan(900);
  await user.type("echo before");
  await user.wheel(await user.emptySpot(), "down", 40);
  await eventually(async () => (await user.box(node("Shell"))).y).toBeLessThan(-2500);
  await user.type(" after > typed\n");
  await eventually(() => scene.read("typed")).toBe("before after\n");
});

test("an editor's unsaved text, cursor and undo history outlive its node's leaving the page", async () => {
  await goTo("Query");

  await user.sees([`${node("Query")} .cm-line`, "Orders"]);
  await user.type("one ");
  await user.sees([`${node("Query")} [data-status]`, "Unsaved"]);
  // A conflict keeps the text from being saved when the editor loses the keyboard, and it needs the user.
  scene.write("check.sql", "-- changed meanwhile\n");
  await user.sees([node("Query"), "Keep mine"]);
  await goTo("Home");
  await user.seesNo(node("Query"));

  await user.press("ctrl+shift+j");
  await user.typeIn(`${node("Query")} .cm-editor`, "two ");
  await eventually(async () => (await user.lines("Query"))[0]).toMatch(/^one two -- Orders/);
  await user.press("ctrl+z", "ctrl+z");
  await eventually(async () => (await user.lines("Query"))[0]).toMatch(/^-- Orders/);
});

test("zoomed out, every card and wire is drawn, and a card can be wired", async () => {
  await user.command("Zoom to fit");
  await eventually(() => user.count("[data-card]")).toBe(25);
  await eventually(() => user.count(".cable")).toBe(1);
  await user.point(node("West"));
  await user.wire("West", "Home");
  await eventually(() => user.count(".cable")).toBe(2);
});

test("a selected node that is out of view moves with the rest of the selection", async () => {
  await user.click(node("Note10"));
  await user.ctrlClick(node("Home"));
  await eventually(selection).toEqual(["Home", "Note10"]);
  const gap = async () => (await user.box(node("Note11"))).x - (await user.box(node("Note10"))).x;
  const before = await gap();

  await user.zoomTo("100%");
  await user.seesNo(node("Note10"));
  await user.press(...Array.from({ length: 10 }, () => "shift+Left"));
  await user.command("Zoom to fit");
  await eventually(gap).toBeGreaterThan(before + 10);
  expect(await selection()).toEqual(["Home", "Note10"]);
});
