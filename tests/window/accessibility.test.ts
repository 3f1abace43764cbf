// axe-core's findings on each screen, panel and dialog of the real window, in dark and in light.

import { afterAll, test } from "vitest";
import { add, external, wire } from "../support/serve";
import { type Agent, connectAs } from "./agent";
import { audit as auditPage } from "./audit";
import { pdf, png } from "./samples";
import { Scene } from "./scene";
import { button, DIALOG, node, type Target, type User } from "./user";

const FILES = ["guide.md", "logo.png", "report.pdf", "app.db", "gone.txt", "large.log"];
const GUIDE =
  "# Guide\n\n| Item | Total |\n| - | - |\n| Teapot | 24 |\n\n- [x] Count\n\n```sql\nSELECT 1; -- One\n```\n";

const scene = new Scene();
let user: User;
let agent: Agent;
let hasWorkspace = false;

afterAll(() => agent?.client.close());

const audit = (name: string, selector?: string) => auditPage(user, name, selector, { hasWorkspace });

async function auditDialog(command: string, content: Target = DIALOG) {
  await user.command(command);
  await user.sees(content);
  await audit(command, DIALOG);
  await user.press("Escape");
  await user.seesNo(DIALOG);
}

test("the welcome screen", async () => {
  scene.write("../data/config.toml", "");
  scene.write("plan.md", "---\nstatus: ready\n---\n\n# Plan\n\n- [ ] Find the orphans\n");
  scene.write("guide.md", GUIDE);
  scene.write("logo.png", png(40, 16));
  scene.write("report.pdf", pdf(["Orders"]));
  scene.write("large.log", `${"A line of the log. ".repeat(100)}\n`.repeat(12_000));
  const small = (x: number, y: number) => ({ x, y, width: 340, height: 240 });
  await scene.arrange(
    add("t", "terminal", { label: "Terminal", ...small(20, 20) }),
    { ...external("a", "Builder"), ...small(540, 20) },
    add("f", "file", { label: "check.sql", path: "check.sql", ...small(20, 330) }),
    add("s", "specification", { label: "Plan", path: "plan.md", ...small(380, 330) }),
    add("n", "note", { label: "Note", text: "# Ask\n\n- [ ] See [this](https://example.com)", ...small(740, 330) }),
    add("c", "schedule", { label: "Nightly", payload: "Check", cron: "0 3 * * *", paused: true, ...small(1090, 330) }),
    add("m", "monitor", { label: "Log", path: "app.log", ...small(1090, 20) }),
    ...FILES.map((path, index) =>
      add(`d${index}`, "file", { label: path, path, ...small(20 + (index % 3) * 360, 2000 + (index > 2 ? 260 : 0)) }),
    ),
    wire("a", "t"),
    { op: "connect", a: "f", b: "t", env: "CHECK_SQL" },
    { op: "connect", a: "s", b: "a" },
  );
  user = await scene.openDesktop();
  await user.sees(button(scene.project));
  await audit("welcome");
});

test("a canvas with every kind of node, near and far", async () => {
  await user.click(button(scene.project));
  hasWorkspace = true;
  await user.sees([`${node("Terminal")} [data-status]`, "Ready"]);
  await user.sees([node("check.sql"), "SELECT"]);
  await user.sees([node("Plan"), "Find the orphans"]);
  agent = await connectAs(scene, "a");
  await agent.ok("terminal_run", { node: "t", command: "ls" });
  await audit("canvas");

  await user.press("ctrl+shift+minus", "ctrl+shift+minus", "ctrl+shift+minus", "ctrl+shift+minus");
  await user.sees("[data-detail=card]");
  await user.box(node("Note"));
  await audit("cards", "main");
  await user.zoomTo("100%");
});

test("the panels", async () => {
  await user.press("ctrl+shift+e");
  await user.sees("[role=treeitem][title*=untracked]");
  await audit("files", "#explorer");
  await user.press("ctrl+shift+r");
  await user.typeIn("#explorer [role=search]", "orders");
  await user.sees("#explorer mark");
  await audit("search", "#explorer");
  await user.press("ctrl+shift+e", "ctrl+shift+l");
  await user.click("#activity [role=option]");
  await user.sees(["#activity pre", "check.sql"]);
  await audit("activity", "#activity");
  await user.press("ctrl+shift+l");
  await user.seesNo("#activity");
});

test("the inbox, and the notice that leads to it", async () => {
  await agent.ok("terminal_run", { node: "t", command: "touch new && cat .env", wait_ms: 0 });
  await user.sees(["[data-inbox]", "1 needs you"]);
  await audit("asking");
  await auditDialog("Inbox", "article");
  await user.press("ctrl+shift+h");
  await user.sees(["[data-inbox]", "Inbox"]);
});

test("the palette, and the dialogs that it opens", async () => {
  await user.press("ctrl+shift+k");
  await user.sees("[role=option]");
  await audit("palette", DIALOG);
  await user.typeIn("[cmdk-root]", "qqqq");
  await user.sees([DIALOG, "Nothing matches"]);
  await audit("empty palette", DIALOG);
  await user.press("Escape");

  await auditDialog("Add Agent", "[role=option]");
  await auditDialog("Add File", "[role=option]");
  await auditDialog("Rules for agents", `${DIALOG} [role=radio]`);
  await auditDialog("Limits and retention");
  await auditDialog("Switch workspace", "[role=option]");
  await auditDialog("Terminal font");
  await auditDialog("Keyboard shortcuts");
  await auditDialog("Template: Implement and review", "[role=option]");

  await user.command("Export as JSON Canvas");
  await audit("export", DIALOG);
  await user.press("Return");
  await user.seesNo(DIALOG);
  await user.command("Import a JSON Canvas");
  await user.sees(["[role=option][aria-selected=true]", ".canvas"]);
  await user.press("Return");
  await user.sees([DIALOG, "Would start now"]);
  await audit("import", DIALOG);
  await user.press("Escape");
});

test("a node's menu and dialogs, and a wire's settings", async () => {
  await user.command("Go to Terminal");
  await auditDialog("Confinement");
  await auditDialog("Wire to Plan");
  await auditDialog("Edit the wire to check.sql");
  await auditDialog("Edit the wire to Builder");
  await user.press("ctrl+shift+f");
  await user.sees(`${node("Terminal")} input:focus`);
  await user.click(`${node("Terminal")} [aria-label="More actions"]`);
  await user.sees("[role=menu]");
  await audit("menu and find", `[role=menu], ${node("Terminal")}`);
  await user.press("Escape");
  await user.seesNo("[role=menu]");
});

test("focus mode, and a conflict with its comparison", async () => {
  await user.command("Go to check.sql");
  await user.typeIn(`${node("check.sql")} .cm-editor`, "-- Mine");
  await user.sees([`${node("check.sql")} .cm-line`, "-- Mine"]);
  scene.write("check.sql", "-- Theirs\n");
  await user.sees(button("Compare"));
  await user.press("ctrl+shift+3", "ctrl+f");
  await user.sees(`${node("check.sql")} input:focus`);
  await audit("focus mode");
  await auditDialog("Compare with the file", `${DIALOG} .cm-line`);
  await user.press("ctrl+shift+3");
});

test("each way of showing a file, with a group, the selection's toolbar and the minimap", async () => {
  await user.command("Go to large.log");
  await user.command("Go to guide.md");
  await user.command("Show preview");
  await user.sees(`${node("guide.md")} table`);
  await user.sees(".pdf-text");
  await user.sees([node("app.db"), "binary"]);
  await user.sees([node("gone.txt"), "does not exist"]);
  await user.sees(`${node("large.log")} .cm-line`);
  await audit("files", "main");

  await user.command("Minimap");
  await user.command("Select all");
  await user.command("Group the selection");
  await user.sees("[data-group-frame]");
  await user.press("Return", "ctrl+shift+1");
  await user.sees("[data-card]");
  await audit("arranging", "main");
});
