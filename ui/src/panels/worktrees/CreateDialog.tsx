// The form that makes a worktree for an Agent or a Terminal.

import { type ChangeEvent, useState } from "react";
import { inOrder } from "../../canvas/order";
import { core, type TreeTerminal, type WorktreeDefaults } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import { toast } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { LABEL } from "../../nodes/schedule/TimingFields";
import { commandsIn, showBeside, withTerminal } from "./moving";
import { Asking } from "./parts";
import { useWorktrees, type Worker } from "./store";

const FIELD = "field font-mono text-base text-ink select-text [font-variant-ligatures:none]";

const loadDefaults = () => core.call("worktrees_defaults", {});

/** The label as a branch that no listed worktree has. */
function suggestBranch(label: string): string {
  const words = label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["work"];
  const taken = new Set(useWorktrees.getState().trees?.map((tree) => tree.branch));
  let branch = words.join("-");
  for (let n = 2; taken.has(branch); n++) branch = [...words, n].join("-");
  return branch;
}

export function CreateDialog({ node }: { node: Worker }) {
  const { data, error } = useQuery(loadDefaults);
  const title = t("worktrees.create.title", { label: node.label });
  return data ? <Form node={node} title={title} defaults={data} /> : <Asking title={title} error={error} />;
}

function Form({ node, title, defaults }: { node: Worker; title: string; defaults: WorktreeDefaults }) {
  const [isCreating, setCreating] = useState(false);
  const [typed, setTyped] = useState(() => ({
    branch: suggestBranch(node.label),
    start: defaults.start ?? "",
    copy: defaults.copy.join("\n"),
    setup: defaults.setup,
  }));
  const field = (name: keyof typeof typed) => ({
    name,
    value: typed[name],
    spellCheck: false,
    autoComplete: "off",
    className: FIELD,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setTyped((all) => ({ ...all, [name]: target.value })),
  });

  async function create(terminal?: TreeTerminal) {
    const copy = typed.copy.split("\n").flatMap((line) => line.trim() || []);
    const [branch, start] = [typed.branch.trim(), typed.start.trim() || undefined];
    const body = { node: node.id, branch, start, copy, setup: typed.setup, terminal };
    setCreating(true);
    const made = await inOrder(() => core.call("worktrees_create", body)).finally(() => setCreating(false));
    if (made.setup_problem) toast(t("worktrees.create.setupFailed", { message: made.setup_problem }), true);
    await showBeside(node, made.terminal);
  }

  return (
    <FormDialog
      wide
      title={title}
      description={[t(`worktrees.create.${node.kind}`, { label: node.label }), ...commandsIn(node)].join("\n")}
      action={t("worktrees.create.submit")}
      isIncomplete={typed.branch.trim() === ""}
      submit={() => withTerminal(node, create)}
    >
      <div className="grid grid-cols-[3fr_2fr] gap-3">
        <label className={LABEL}>
          {t("worktrees.create.branch")}
          <input {...field("branch")} />
        </label>
        <label className={LABEL}>
          {t("worktrees.create.start")}
          <input {...field("start")} placeholder="HEAD" />
        </label>
      </div>
      <label className={LABEL}>
        {t("worktrees.create.copy")}
        <textarea {...field("copy")} rows={2} className={`${FIELD} h-auto resize-none py-1.5`} />
      </label>
      <label className={LABEL}>
        {t("worktrees.create.setup")}
        <input {...field("setup")} placeholder="npm ci" />
      </label>
      <p role="status" className="text-sm wrap-anywhere text-muted">
        {isCreating ? t("worktrees.create.busy") : t("worktrees.create.where", { parent: defaults.parent })}
      </p>
    </FormDialog>
  );
}
