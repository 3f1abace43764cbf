// A system whose sandbox does not work: nothing runs unconfined without the human's word.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { add, wire } from "../support/serve";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, type User } from "./user";

const REFUSAL = "setting up uid map: Permission denied";

const scene = new Scene();
let user: User;

async function addAgent() {
  await user.command("Add Agent");
  await user.pick("Claude Code");
}

test("a confined node does not start, says why, and can go on unconfined", async () => {
  await scene.arrange(
    add("t", "terminal", { x: 40, y: 30, width: 400, height: 240 }),
    add("a", "agent", {
      driver: "command",
      command: ["cat"],
      confined: true,
      label: "Builder",
      x: 700,
      y: 30,
      height: 300,
    }),
    add("f", "file", { path: "new.sql", x: 40, y: 420 }),
    wire("a", "f", { guardrail: "file_read_only" }),
  );
  scene.write("../bin/bwrap", `#!/bin/sh\necho 'bwrap: ${REFUSAL}' >&2\nexit 1\n`, 0o755);
  scene.write("../bin/claude", "#!/bin/sh\nexec cat\n", 0o755);
  user = await scene.openTerminal();
  await user.sees([`${node("Builder")} [data-status]`, "Could not start"]);
  await user.sees([node("Builder"), REFUSAL]);
  await user.click(button("Try again", node("Builder")));
  await user.sees(["li", "still no sandbox"]);
  await scene.portray("no-sandbox");
  await user.click(button("Go on unconfined", node("Builder")));
  await user.sees([`${node("Builder")} [data-status]`, "Running"]);
  expect(await user.count("[data-trait=Confined]")).toBe(0);
});

test("neither confinement nor the autonomous preset can be chosen", async () => {
  await user.command("Confinement");
  await user.sees("[role=switch][aria-label=Confined]:disabled");
  await user.sees([DIALOG, REFUSAL]);
  await scene.portray("no-confinement");
  await user.press("Escape");
  await user.command("Rules for agents");
  await user.sees([DIALOG, "Autonomous needs confinement."]);
  expect(await user.count(button("Autonomous"))).toBe(0);
  await user.press("Escape");
});

test("a new agent waits for the human's word the first time, and after that comes with a notice", async () => {
  const agents = () => user.count("[data-kind=agent][aria-label^=Claude]");
  await addAgent();
  await user.sees([DIALOG, REFUSAL]);
  expect(await agents()).toBe(0);
  await scene.portray("go-on");
  await user.click(button("Go on unconfined", DIALOG));
  await eventually(agents).toBe(1);

  await addAgent();
  await user.sees(["li", "This agent is not confined"]);
  await user.command("Zoom to fit");
  await eventually(agents).toBe(2);
});

test("once the sandbox is mended, a wire's remedies lead to enforced", async () => {
  await user.command("Go to Builder");
  await user.command("Edit the wire to new.sql");
  await user.sees(["[data-gap=no_sandbox]", REFUSAL]);
  await scene.portray("no-sandbox-wire");
  rmSync(join(scene.folders.root, "bin/bwrap"));
  await user.click(button("Check again", "[data-gap=no_sandbox]"));
  await user.seesNo("[data-gap=no_sandbox]");

  await user.click(button("Confine and restart"));
  await user.click(button("Restart", `${DIALOG} form`));
  await user.sees(`${node("Builder")} [data-trait=Confined]`);

  await user.command("Edit the wire to new.sql");
  await user.click(button("Create it", "[data-gap=file_missing]"));
  await user.click(button("Restart", "[data-gap=restart_pending]"));
  await user.click(button("Restart", `${DIALOG} form`));
  await user.sees(['[data-wire="a-f"]', "enforced"]);
  expect(scene.read("new.sql")).toBe("");
});

test("a workspace that is the home folder cannot be confined either, and says so", async () => {
  await scene.quit();
  user = await scene.openDesktop(scene.folders.home);
  await user.sees(node("Terminal"));
  await addAgent();
  await user.sees([`${DIALOG} form`, "home folder"]);
  await user.click(button("Go on unconfined", DIALOG));
  await user.sees(node("Claude Code"));
});
