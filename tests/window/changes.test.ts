// An agent's changes in the real window: review, comment, undo, redo, stage and commit.

import { expect, test } from "vitest";
import { GIT_IDENTITY } from "../support/confined";
import { add, external, wire } from "../support/serve";
import { shell } from "../support/turns";
import { connectAs } from "./agent";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type Target, type User } from "./user";

const scene = new Scene();
let user: User;

const CART = `import { tax } from "./tax";

export function total(items) {
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}

export const isEmpty = (items) => items.length === 0;
`;
const EDITED = CART.replace("item.price", "item.price * item.count").replace(
  "return sum",
  'return tax(sum); // <b>"net"</b>',
);

const DIFF = "[data-diff]";
const FILES = '[aria-label="Changed files"]';
const PLAN = '[aria-label="What would happen"]';
const view = (name: string): Target => [`${DIALOG} [role=radio]`, name];
const sh = (script: string) => shell(scene.folders, script);

async function inspect(name: string) {
  await scene.portray(`changes-${name}`);
  if (!process.env.PATCHBAY_SCREENSHOTS) await audit(user, name, DIALOG);
}

test("the working tree shows each file's lines as text, and takes comments by keyboard and by mouse", async () => {
  scene.write("../home/.gitconfig", GIT_IDENTITY["~/.gitconfig"]);
  const files = { ".gitignore": ".env\n", ".env": "A=1\n", "src/cart.js": CART, "notes.md": "Ideas\n" };
  Object.entries(files).forEach(([path, text]) => scene.write(path, text));
  scene.write("../cart.js", EDITED);
  sh("git add .; git commit -qm First");
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", x: 20, y: 40, width: 500, height: 300 }),
    { ...external("a", "Builder"), x: 600, y: 40 },
    wire("a", "t"),
  );
  user = await scene.openTerminal();
  const agent = await connectAs(scene, "a");
  const command =
    "cp ../cart.js src; echo Done >> notes.md; mv check.sql src; seq 2000 > src/ids.txt; echo B=2 >> .env";
  await agent.ok("terminal_run", { node: "t", command });
  await agent.client.close();
  await user.run("echo $((6 * 7))");
  await eventually(() => user.screen("Terminal")).toContain("42");

  await user.click(`${node("Builder")} [data-status]`);
  await user.press("ctrl+shift+i");
  await user.sees(`${FILES}:focus`);
  await user.press("End");
  await user.sees([DIFF, "25"]);
  await user.press("Return", "End");
  await user.sees([`${DIFF}:focus [aria-selected=true]`, "2000"]);
  await user.click(option("cart.js"));
  await user.sees([`${DIFF} [data-change=added]`, '// <b>"net"</b>']);
  await user.press("Return", "Down", "Down", "Return");
  await user.typeIn("[name=comment]", "The count may be missing.\n");
  await user.sees([`${DIFF}:focus [data-change=added]`, "The count may be missing."]);
  await user.click(`${DIFF} [data-change=removed] [data-comments]`);
  await user.typeIn("[name=comment]", "Never mind");
  await inspect("tree");
  await user.press("Escape");
  await user.sees(`${DIFF}:focus`);
  await user.seesNo([DIFF, "Never mind"]);
  await user.click(option("notes.md"));
  await user.click([`${DIFF} [data-change=added] [data-comments]`, "2"]);
  await user.typeIn("[name=comment]", "Say what was done.\n");
  await user.sees([`${DIFF}:focus`, "Say what was done."]);
  await user.sees(view("Comments · 2"));
});

test("the comments go to the agent as one message", async () => {
  await user.click(view("Comments"));
  await user.sees([`${DIALOG} li`, "src/cart.js:5"]);
  await inspect("comments");
  await user.click(button("Send 2 comments"));
  await user.sees([DIALOG, "No comments yet"]);
  const script = `__TAURI_INTERNALS__.invoke("messages_list", {}).then(arguments[0])`;
  expect(await user.driver.executeAsyncScript(script)).toMatchObject([
    {
      text:
        "Please address these review comments.\n\nnotes.md:2\n> Done\nSay what was done.\n\n" +
        "src/cart.js:5\n>   for (const item of items) sum += item.price * item.count;\nThe count may be missing.",
    },
  ]);
});

test("a turn is undone after a preview that shows its conflict, and later edits are kept", async () => {
  await user.click(view("Turns"));
  await user.sees(["[data-caveats]", "Left out (ignored): .env"]);
  await user.sees(["[data-caveats]", "You worked in this folder"]);
  await user.sees([DIFF, "Done"]);
  await inspect("turns");
  await user.press("Escape");
  await user.seesNo(DIALOG);

  sh("sed -i s/isEmpty/hasNothing/ src/cart.js; sed -i s/Done/Mine/ notes.md");
  await user.command("Undo the last turn");
  await user.sees([`${PLAN}:focus [aria-selected=true]`, "Conflict"]);
  await user.sees([`${DIFF} [data-change=added]`, "Mine"]);
  await user.sees([`${DIALOG} button:disabled`, "Undo in 4 files"]);
  await inspect("preview");
  await user.press("End", "space");
  await user.sees(button("Undo in 3 files"));
  await user.click(["label", "Skip the file that conflicts"]);
  await user.click([`${DIALOG} button:enabled`, "Undo in 3 files"]);
  await user.sees(option("Undone"));
  expect([scene.read("src/cart.js"), scene.read("notes.md"), sh("ls src")]).toEqual([
    CART.replace("isEmpty", "hasNothing"),
    "Ideas\nMine\n",
    "cart.js\nids.txt\n",
  ]);

  await user.click(button("Redo this turn"));
  await user.click(button("Redo in 3 files"));
  await user.sees(button("Undo this turn"));
  expect(scene.read("src/cart.js")).toBe(EDITED.replace("isEmpty", "hasNothing"));
});

test("staged files are committed, once the human lets the repository's hook run", async () => {
  scene.write(".git/hooks/pre-commit", "#!/bin/sh\necho ran > ../hook\n", 0o755);
  await user.click(view("Working tree"));
  await user.click(option("cart.js"));
  await user.press("space");
  await user.sees([DIALOG, "1 of 5 staged"]);
  await user.click("[name=message]");
  await user.typeIn("[name=message]", "Count the items");
  await user.press("ctrl+Return");
  await user.sees(["[role=alert]", ".git/hooks/pre-commit"]);
  await scene.portray("changes-hook");
  expect(scene.read("../hook")).toBeUndefined();
  await user.click(button("Run and continue"));
  await user.sees([DIALOG, "0 of 4 staged"]);
  expect([sh("git show --format=%s --name-only"), scene.read("../hook")]).toEqual([
    "Count the items\n\nsrc/cart.js\n",
    "ran\n",
  ]);
});
