// The ready-made layouts. Each lands in a group of its own, and what is meant for an agent is confined.

import { core, type Driver, type NewNode, type Node } from "../../ipc";
import { t } from "../../locales";
import { unmarked } from "../../locales/bidi";
import { confinedByDefault } from "../../nodes/confinement/byDefault";
import { templateFor } from "../../nodes/document/template";
import { newSpecPath } from "../../nodes/specification/create";
import { grow } from "../geometry";
import { newId } from "../ids";
import { type Block, boundsOf, type Wire } from "./block";
import { draft, land } from "./landing";

export type Template = "review" | "diagnose" | "schedule";

const PADDING = 48;
const CELL = { width: 560, height: 360 };
/** Leaves room for a wire's label. */
const GAP = { x: 184, y: 96 };

const cell = (column: number, row: number, node: NewNode) =>
  draft({ ...CELL, x: column * (CELL.width + GAP.x), y: row * (CELL.height + GAP.y), ...node });

const wire = (a: Node, b: Node, guardrail?: Wire["guardrail"]): Wire => ({ a: a.id, b: b.id, guardrail });

const agent = (driver: Driver, confined: boolean) =>
  ({ kind: "agent", driver, confined: confined && driver !== "external" }) as const;

const note = (template: Template) =>
  ({
    kind: "note",
    label: t(`transfer.template.${template}.note`),
    text: unmarked(t(`transfer.template.${template}.text`)),
  }) as const;

function landAs(template: Template, nodes: Node[], wires: Wire[]) {
  const block: Block = { nodes, wires, groups: [] };
  const label = t(`transfer.template.${template}.name`);
  return land({ ...block, groups: [{ id: newId("group"), label, ...grow(boundsOf(block), PADDING) }] });
}

async function createSpecification(): Promise<string> {
  const path = await newSpecPath("task");
  const bytes = new TextEncoder().encode(templateFor("specification", path));
  return (await core.call("files_create", { path, base64: btoa(String.fromCharCode(...bytes)) })).path;
}

export function implementAndReview(driver: Driver) {
  // A sandbox can protect only a file that exists, and a second attempt must not make a second one.
  let path: string | undefined;
  return confinedByDefault(driver === "external" ? "terminal" : "agent", async (confined) => {
    path ??= await createSpecification();
    const builder = cell(1, 0, { ...agent(driver, confined), label: t("transfer.template.review.builder") });
    const reviewer = cell(1, 1, { ...agent(driver, confined), label: t("reviewer.name"), role: "reviewer" });
    const terminal = cell(2, 0, { kind: "terminal", label: t("transfer.template.review.terminal"), confined });
    const specification = cell(0, 0.5, { kind: "specification", path, x: CELL.width - 400, width: 400 });
    const findings = cell(2, 1, note("review"));
    // Messages that were not held would let the Reviewer have the Builder write for it.
    const wires = [wire(builder, reviewer, "messages_held"), wire(reviewer, findings)];
    for (const shared of [specification, terminal]) wires.push(wire(builder, shared), wire(reviewer, shared));
    await landAs("review", [specification, findings, terminal, builder, reviewer], wires);
  });
}

export function diagnoseRunningApp(driver: Driver) {
  return confinedByDefault(driver === "external" ? "terminal" : "agent", (confined) => {
    // The app's Terminal is the human's own.
    const app = cell(0, 0, { kind: "terminal", label: t("transfer.template.diagnose.app") });
    const helper = cell(1, 0, { ...agent(driver, confined), label: t("transfer.template.diagnose.agent") });
    const symptoms = cell(0, 1, note("diagnose"));
    const probe = cell(1, 1, { kind: "terminal", label: t("transfer.template.diagnose.terminal"), confined });
    const wires = [wire(helper, app, "terminal_read_only"), wire(helper, probe), wire(helper, symptoms)];
    return landAs("diagnose", [app, symptoms, probe, helper], wires);
  });
}

export function scheduledCheck() {
  return confinedByDefault("terminal", (confined) => {
    const narrow = { x: CELL.width - 400, width: 400 };
    const clock = { cron: "0 9 * * 1-5", payload: "git status --short --branch", paused: true };
    const schedule = cell(0, 0, {
      kind: "schedule",
      label: t("transfer.template.schedule.clock"),
      ...clock,
      ...narrow,
    });
    const about = cell(0, 0, { ...note("schedule"), ...narrow, y: CELL.height + PADDING, height: 176 });
    const terminal = cell(1, 0, { kind: "terminal", label: t("transfer.template.schedule.terminal"), confined });
    return landAs("schedule", [schedule, about, terminal], [wire(schedule, terminal)]);
  });
}
