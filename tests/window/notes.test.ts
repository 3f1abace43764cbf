// Notes in the real window: reading and editing, tasks, colours, and an agent that writes in them too.

import { expect, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { type Agent, connectAs } from "./agent";
import { Scene } from "./scene";
import { button, eventually, node, option, type User } from "./user";

const PLAN = node("Plan");
const EDITOR = `${PLAN} .cm-focused`;
const TEXT = "## Release\n\n- [ ] Run the **import**\n  - [ ] On a copy\n\nAsk about `orders`\nand <b>refunds</b>";
const COLORS = ["red", "orange", "yellow", "green", "cyan", "purple"];

const scene = new Scene();
let user: User;
let builder: Agent;

const stored = async (): Promise<string> => (await builder.ok("note_read", { node: "Plan" })).text;

test("a Note is rendered, with its line breaks and its HTML as text, and its tasks can be ticked", async () => {
  const swatch = (color: string, at: number) =>
    add(color, "note", {
      label: color,
      color,
      text: TEXT,
      x: 420 + (at % 3) * 340,
      y: 40 + Math.floor(at / 3) * 260,
      height: 240,
    });
  await scene.arrange(
    add("plan", "note", { label: "Plan", text: TEXT, x: 40, y: 40, width: 340, height: 340 }),
    { ...external("builder", "Builder"), x: 40, y: 560 },
    wire("builder", "plan"),
    ...COLORS.map(swatch),
  );
  user = await scene.openDesktop(scene.project);
  builder = await connectAs(scene, "builder");
  await user.sees([`${PLAN} strong`, "import"]);
  expect(await user.text([`${PLAN} p`, "Ask"])).toBe("Ask about orders\nand <b>refunds</b>");

  await user.click(`${PLAN} [aria-label="On a copy"]`);
  await eventually(stored).toBe(TEXT.replace("[ ] On", "[x] On"));
  await user.press("space");
  await eventually(stored).toBe(TEXT);
  expect(await user.count(".cm-editor")).toBe(0);
});

test("a click edits at that word, Esc renders again, and Enter edits", async () => {
  await user.click(`${PLAN} strong`);
  await user.typeIn(EDITOR, "_");
  await eventually(stored).toMatch(/\*\*i\w*_\w*t\*\*/);
  await user.press("BackSpace", "Escape");
  await user.sees(`${PLAN} [data-pane]:focus`);
  await eventually(stored).toBe(TEXT);
  await user.press("Return");
  await user.sees(EDITOR);
  expect(await user.lines("Plan")).toEqual(TEXT.split("\n"));
});

test("two appends and a move disturb neither the typing nor each other", async () => {
  await user.press("ctrl+End");
  const typing = user.type(" before Friday, and keep a backup");
  await user.sees([EDITOR, "before"]);
  await builder.ok("note_append", { node: "Plan", text: "First finding." });
  await user.driver.executeAsyncScript(`__TAURI_INTERNALS__.invoke("canvas_apply", arguments[0]).then(arguments[1])`, {
    changes: [{ op: "update_node", id: "plan", y: 60 }],
  });
  await builder.ok("note_append", { node: "Plan", text: "Second finding." });
  await typing;
  await user.sees([EDITOR, "Second finding."]);
  await user.type(".");
  await eventually(stored).toBe(`${TEXT} before Friday, and keep a backup.\n\nFirst finding.\n\nSecond finding.`);
  expect(await user.count(`${PLAN} [data-status]`)).toBe(0);
});

test("an append does not land on the empty line where the user is about to type", async () => {
  await user.press("ctrl+a");
  await user.type("Mine\n\n");
  await eventually(stored).toBe("Mine\n\n");
  await builder.ok("note_append", { node: "Plan", text: "Theirs" });
  await user.sees([EDITOR, "Theirs"]);
  await user.type("More");
  await eventually(stored).toBe("Mine\n\nMore\n\nTheirs");
  await user.click(await user.emptySpot());
  await user.sees([`${PLAN} .markdown p`, "More"]);
});

test("an agent's replacement is named, and can be undone or dismissed", async () => {
  const earlier = await stored();
  await builder.ok("note_replace", { node: "Plan", text: "All done." });
  await user.sees([`${PLAN} .markdown`, "All done."]);
  await user.sees([PLAN, "Replaced by Builder"]);
  await scene.portray("notes");
  await user.click(button("Undo", PLAN));
  await eventually(stored).toBe(earlier);
  await user.seesNo([PLAN, "Replaced by"]);

  await builder.ok("note_replace", { node: "Plan", text: "Really done." });
  await user.click(button("Dismiss", PLAN));
  await user.seesNo([PLAN, "Replaced by"]);
  expect(await stored()).toBe("Really done.");
});

test("a colour is chosen in the header, shows on the card, and is taken off in the palette", async () => {
  const background = (label: string) => user.style(node(label), "background-color");
  await user.click(`${PLAN} [aria-label=Colour]`);
  await user.click(option("Green"));
  await eventually(() => background("Plan")).toBe(await background("green"));

  await user.click(`${PLAN} h2`);
  await user.command("Colour: None");
  await eventually(() => background("Plan")).not.toBe(await background("green"));
  await user.wheel(await user.emptySpot(), "down", 9, { ctrl: true });
  await user.sees(`${PLAN} [data-card]`);
  expect(new Set(await Promise.all(["Plan", ...COLORS].map(background))).size).toBe(7);
  await scene.portray("note-cards");
});
