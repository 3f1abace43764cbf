// Specifications in the real window: proving their criteria, what undoes the proof, and the panel that lists them.

import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { type Agent, connectAs } from "./agent";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, node, option, type Target, type User } from "./user";

const BODY = `# Import

Orders come in from the old shop.

- [ ] Keeps every row \`$ sh check.sh\`
- [x] The database is there \`$ test -f app.db\`
- [ ] The report reads well
`;
const CHECK = 'echo "rows: $(cat rows.txt)"; grep -qx 3 rows.txt\n';
const LONG = Array.from({ length: 200 }, (_, index) => `- [ ] Step ${index + 1} holds`).join("\n");

const SPEC = node("Import");
const PANEL = "#specifications";
const VERIFY = `${SPEC} [data-verify]`;

const scene = new Scene();
let user: User;
let agent: Agent;

afterAll(() => agent?.client.close());

const row = (text: string, within = SPEC): Target => [`${within} [role=option]`, text];
const named = (label: string, within: string) => `${within} button[aria-label="${label}"]`;
const attributes = (selector: string, name: string) =>
  user.driver.executeScript<string[]>(
    "return [...document.querySelectorAll(arguments[0])].map((it) => it.getAttribute(arguments[1]))",
    selector,
    name,
  );
const states = () => attributes(`${SPEC} [data-criterion]`, "data-criterion");
const listed = () => attributes(`${PANEL} [data-spec]`, "data-spec");
const progress = () => user.text(`${SPEC} [data-progress]`);
const fact = (name: string) => user.text(`${DIALOG} [data-fact=${name}]`);

async function closeDialog() {
  await user.sees(`${DIALOG}:focus-within`);
  await user.press("Escape");
  await user.seesNo(DIALOG);
}

/** The picture comes first, and the theme is put back for the next one. */
async function inspect(name: string, selector: string) {
  await scene.portray(`specifications-${name}`);
  await audit(user, name, selector);
  const theme = process.env.PATCHBAY_SCREENSHOTS;
  if (theme) await user.driver.executeScript(`__TAURI_INTERNALS__.invoke("settings_set", { theme: "${theme}" })`);
}

test("a Specification goes from failed to passed to stale, and back to passed when the change is reverted", async () => {
  const text = `---\nstatus: in_progress\n---\n${BODY}`;
  scene.write("specs/import.md", text);
  scene.write("specs/long.md", `# A long list\n\n${LONG}\n`);
  scene.write("specs/broken.md", "---\nstatus: [oops\n---\n# Broken\n");
  scene.write("check.sh", CHECK);
  scene.write("rows.txt", "2\n");
  await scene.arrange(
    add("s", "specification", { label: "Import", path: "specs/import.md", x: 20, y: 20, width: 480, height: 480 }),
    add("t", "terminal", { label: "Terminal", x: 520, y: 20, width: 480, height: 280 }),
    add("u", "terminal", { label: "Other", x: 20, y: 520, width: 480, height: 200 }),
    { ...external("a", "Builder"), x: 600, y: 380, width: 400, height: 300 },
    add("l", "specification", { label: "Long", path: "specs/long.md", x: 1020, y: 20, width: 400, height: 320 }),
    wire("a", "t"),
    wire("a", "s"),
  );
  user = await scene.openTerminal();
  await eventually(states).toEqual(["unchecked", "unchecked", "unattested"]);

  await user.click(VERIFY);
  await user.sees([`${DIALOG} [data-commands]`, "sh check.sh"]);
  await user.sees([`${DIALOG} [data-commands]`, "test -f app.db"]);
  await user.sees([`${DIALOG} [role=radio][aria-checked=true]`, `Terminal${scene.project}`]);
  expect(await user.screen("Terminal")).not.toContain("check.sh");
  await inspect("preview", DIALOG);
  await user.click(button("Run 2 checks", DIALOG));
  await eventually(states).toEqual(["failed", "passed", "unattested"]);
  await eventually(progress).toBe("1 of 3 passed · 1 failed");
  await eventually(() => user.screen("Terminal")).toContain("rows: 2");
  await inspect("node", SPEC);

  await user.click(row("Keeps every row"));
  await user.sees([`${DIALOG} [data-output]`, "rows: 2"]);
  expect([await fact("exit"), await fact("who"), await fact("tree")]).toEqual(["1", "You, in Terminal", "shop · main"]);
  await inspect("evidence", DIALOG);
  await closeDialog();

  scene.write("rows.txt", "3\n");
  await eventually(async () => (await states())[1]).toBe("stale");
  // The commands have been seen, so nothing is asked.
  await user.click(VERIFY);
  await eventually(states).toEqual(["passed", "passed", "unattested"]);

  scene.write("rows.txt", "4\n");
  await eventually(progress).toBe("0 of 3 passed · 2 stale");
  await user.click(row("Keeps every row"));
  await eventually(() => fact("since")).toContain("rows.txt");
  await scene.portray("specifications-stale");
  await user.click(button("Run again", DIALOG));
  await user.sees([`${DIALOG} [data-output]`, "rows: 4"]);
  await eventually(states).toEqual(["failed", "stale", "unattested"]);
  await closeDialog();

  scene.write("rows.txt", "3\n");
  await eventually(states).toEqual(["passed", "passed", "unattested"]);
  expect(scene.read("specs/import.md")).toBe(text);
});

test("marking it done warns, and it looks unproven until the last criterion is attested", async () => {
  await user.click(button("In progress", SPEC));
  await user.click(option("Done"));
  await user.sees([DIALOG, "1 criterion is unproven"]);
  await user.sees([`${DIALOG} li`, "The report reads well"]);
  expect(scene.read("specs/import.md")).toContain("status: in_progress");
  await inspect("done", DIALOG);
  await user.click(button("Mark as done anyway", DIALOG));
  await user.sees(button("Done, but unproven", SPEC));
  await user.seesNo(DIALOG);

  await user.press("ctrl+shift+minus", "ctrl+shift+minus", "ctrl+shift+minus", "ctrl+shift+minus");
  await user.sees([`${SPEC} [data-card]`, "Done, but unproven"]);
  await user.sees([`${SPEC} [data-card]`, "2 of 3 passed"]);
  await scene.portray("specifications-cards");
  await user.zoomTo("100%");

  await user.click(row("The report reads well"));
  await user.click(`${DIALOG} input`);
  await user.typeIn(`${DIALOG} input`, "Read it twice\n");
  await eventually(() => fact("note")).toBe("Read it twice");
  await scene.portray("specifications-attested");
  await closeDialog();
  await eventually(progress).toBe("3 of 3 passed");
  await user.seesNo(button("unproven", SPEC));
});

test("an agent's change to a criterion needs the human, who accepts it after seeing both sides", async () => {
  agent = await connectAs(scene, "a");
  await agent.ok("spec_read", { node: "s" });
  const body = BODY.replace("sh check.sh", "true").replace(/.*The database.*\n/, "");
  await agent.ok("spec_update", { node: "s", body, output: "Made the import faster." });
  await user.sees([`${SPEC} [data-status]`, "2 changes to review"]);
  await user.sees(["[data-inbox]", "1"]);
  await user.sees(button("Done, but unproven", SPEC));
  await scene.portray("specifications-changed");

  await user.click(button("Review", SPEC));
  await user.sees([`${DIALOG} [data-side-of=before]`, "$ sh check.sh"]);
  await user.sees([`${DIALOG} [data-side-of=after]`, "$ true"]);
  await user.sees([DIALOG, "Removed by Builder"]);
  await inspect("changes", DIALOG);
  await user.click(`${DIALOG} [data-change] button`);
  await eventually(() => user.count(`${DIALOG} [data-change]`)).toBe(1);
  await user.click(`${DIALOG} [data-change] button`);
  await user.seesNo(DIALOG);
  await user.seesNo(`${SPEC} [data-status]`);
  expect(await states()).toEqual(["unchecked", "attested"]);
});

test("a check that was just typed is saved and shown before it runs, and can be stopped", async () => {
  await user.click(row("The report reads well"));
  await user.click(button("Go to line", DIALOG));
  await user.sees(`${SPEC} .cm-editor:focus-within`);
  await user.press("End");
  await user.type(" `$ sleep 600`");
  await user.sees([`${SPEC} .cm-line`, "The report reads well `$ sleep 600`"]);
  await user.click(button("Save and verify", SPEC));
  await user.sees([`${DIALOG} [data-commands]`, "sleep 600"]);
  await user.sees(`${DIALOG}:focus-within`);
  await user.press("Return");
  await eventually(states).toEqual(["passed", "running"]);
  expect(await progress()).toBe("Check 2 of 2 in Terminal");
  await scene.portray("specifications-running");
  await user.click(button("Stop", SPEC));
  await user.sees([SPEC, "You stopped it after 1 of 2 checks."]);
  expect(await states()).toEqual(["passed", "unchecked"]);
});

test("outputs are attached, opened and removed, and the report is saved outside the tree", async () => {
  await user.click(row("Keeps every row"));
  await user.click(button("Attach the run", DIALOG));
  await user.sees(button("Attached as an output", DIALOG));
  await closeDialog();
  await user.click(named("2 outputs", SPEC));
  await user.click(button("Attach an output", SPEC));
  await user.typeIn(`${DIALOG} input`, "rows.txt\n");
  await eventually(() => attributes(`${SPEC} li`, "data-output-kind")).toEqual(["file", "run", "summary"]);
  await user.seesNo(DIALOG);
  await inspect("outputs", SPEC);

  await user.click(`${SPEC} [data-output-kind=run] button`);
  await user.sees(["#activity section code", "true"]);
  await user.click(named("Close activity", "#activity"));
  await user.click(named("Remove the output", `${SPEC} [data-output-kind=file]`));
  await user.click(button("Remove", DIALOG));
  await user.seesNo(`${SPEC} [data-output-kind=file]`);

  await user.seesNo(DIALOG);
  await user.click(button("1 of 2 passed", SPEC));
  await user.click(named("Evidence report", SPEC));
  await user.click(option("Save the evidence report"));
  await user.sees(["li", "The report is saved"]);
  const [path] = /\/.*\.md/.exec(await user.text(["li", "The report is saved"]))!;
  expect(path.startsWith(scene.folders.home)).toBe(true);
  expect(readFileSync(path, "utf8")).toMatch(/Keeps every row[^]*Made the import faster/);
  expect(await progress()).toBe("1 of 2 passed");

  await user.click(named("Evidence report", SPEC));
  await user.click(option("Copy the evidence report"));
  await user.sees(["li", "Copied"]);
  await user.run("cat > ../pasted.md", "Other");
  await eventually(() => scene.read("../pasted.md")).toBe("");
  await user.press("ctrl+shift+v");
  await eventually(() => scene.read("../pasted.md")).toContain("Keeps every row");
});

test("a small node reaches the last of 200 criteria by keyboard, and follows its file once that has an id", async () => {
  const long = node("Long");
  await user.click(row("Step 2 holds", long));
  await closeDialog();
  await user.sees(`${long} [role=listbox]:focus`);
  await user.press("End", "Return");
  await user.sees([`${DIALOG} h3`, "Step 200 holds"]);
  await user.click(button("Go to line 202", DIALOG));
  await user.sees([`${long} .cm-line`, "Step 200 holds"]);
  await user.sees(`${long} .cm-editor:focus-within`);
  expect(await user.count(`${long} [role=option]`)).toBeLessThan(30);

  await user.command("Follow this file when it moves");
  await eventually(() => scene.read("specs/long.md")).toMatch(/^---\nid: /);
  await user.sees(["li", "now has an id"]);
  renameSync(join(scene.project, "specs/long.md"), join(scene.project, "specs/steps.md"));
  await user.sees([`${long} header`, "steps.md"]);
});

test("the panel lists, filters and opens Specifications, and makes a new one in the first root", async () => {
  await user.click(named("Show or hide Specifications", "header"));
  await eventually(async () => (await listed()).sort()).toEqual([
    "specs/broken.md",
    "specs/import.md",
    "specs/steps.md",
  ]);
  expect(await user.text(row("import.md", PANEL))).toMatch(/Import\s+Done, but unproven[^]*0 of 2 passed · 1 stale/);
  expect(await user.text(row("broken.md", PANEL))).toMatch(/line \d/i);
  await inspect("panel", PANEL);

  await user.click(button("Status", PANEL));
  await user.click(["[role=menuitemradio]", "unproven"]);
  await eventually(listed).toEqual(["specs/import.md"]);
  await user.click(`${PANEL} input`);
  await user.typeIn(`${PANEL} input`, "brok");
  await user.click(button("Clear the filter", PANEL));
  await user.click(row("broken.md", PANEL));
  await user.sees([`${node("broken.md")} .cm-line`, "oops"]);

  await user.click(named("Specification folders…", PANEL));
  await user.sees(`${DIALOG} textarea:focus`);
  await user.press("ctrl+a");
  await user.type("plans\nspecs");
  await eventually(() => user.text(`${DIALOG} textarea`)).toBe("plans\nspecs");
  await inspect("roots", DIALOG);
  await user.click(button("Save", DIALOG));
  await user.seesNo(DIALOG);

  await user.click(named("New Specification…", PANEL));
  await user.typeIn(`${DIALOG} input`, "Refunds: within a day\n");
  await user.sees([`${node("refunds-within-a-day.md")} [data-progress]`, "0 of 2 passed"]);
  await user.sees(row("Refunds: within a day", PANEL));
  expect(scene.read("plans/refunds-within-a-day.md")).toMatch(/^---\nid: /);
  await user.typeIn(`${node("refunds-within-a-day.md")} .cm-editor`, "Be quick.");
  await user.sees([`${node("refunds-within-a-day.md")} .cm-line`, "Be quick."]);
  expect((await user.lines("refunds-within-a-day.md")).slice(5, 8)).toEqual([
    "# Refunds: within a day",
    "",
    "Be quick.",
  ]);
  await scene.portray("specifications-new");
});

test("an agent's verification is shown as it goes, and a check that writes to the tree is explained", async () => {
  await user.press("ctrl+s");
  await eventually(() => scene.read("plans/refunds-within-a-day.md")).toContain("Be quick.");
  scene.write("specs/import.md", "- [ ] Builds `$ sh build.sh`\n");
  scene.write("build.sh", "until [ -e ../go ]; do sleep 0.1; done; echo built > out.txt\n");
  await user.click(row("import.md", PANEL));
  await user.sees(row("Builds"));
  const verified = agent.ok("spec_verify", { node: "s", terminal: "t" });
  await eventually(progress).toBe("Builder: check 1 of 1 in Terminal");
  await eventually(states).toEqual(["running"]);
  scene.write("../go", "");
  await verified;

  await user.click(row("Builds"));
  await eventually(() => fact("during")).toMatch(/out\.txt[^]*\.gitignore/);
  expect([await fact("who"), await states()]).toEqual(["Builder, in Terminal", ["stale"]]);
  await scene.portray("specifications-during");
});

test("a check that ran below the top of the tree names its folder", async () => {
  await user.seesNo(`${DIALOG} [data-fact=folder]`);
  await closeDialog();
  await agent.ok("terminal_run", { node: "t", command: "cd specs" });
  await agent.ok("spec_verify", { node: "s", terminal: "t" });
  await user.click(row("Builds"));
  await eventually(() => fact("folder")).toMatch(/^specs/);
  await scene.portray("specifications-folder");
});

test("in a new workspace the panel says what to do, and Verify offers to add a Terminal", async () => {
  await scene.quit();
  scene.write("../fresh/readme.txt", "");
  user = await scene.openDesktop(join(scene.folders.root, "fresh"));
  await user.click(`${node("Terminal")} h2`);
  await user.command("Remove from canvas");
  await user.seesNo(node("Terminal"));

  await user.command("Show or hide Specifications");
  await user.sees([PANEL, "No Specifications yet"]);
  await inspect("empty", PANEL);
  await user.click(button("New Specification", PANEL));
  await user.typeIn(`${DIALOG} input`, "First\n");
  await user.seesNo(DIALOG);
  await user.click(`${node("first.md")} [data-verify]`);
  await user.click(button("Add a Terminal", DIALOG));
  await user.sees([`${DIALOG} [role=radio]`, "fresh"]);
  await user.click(button("Run the check", DIALOG));
  await user.sees([`${node("first.md")} [data-progress]`, "0 of 2 passed · 1 failed"]);
});
