// What an agent and the workspace have spent, and the caps on that.

import { useState } from "react";
import { core, type NodeId, type Spending } from "../../../ipc";
import { labelOf } from "../../../ipc/store";
import { FormDialog, Section } from "../../../kit/Dialog";
import { openOverlay } from "../../../kit/overlay";
import { Switch } from "../../../kit/Switch";
import { t } from "../../../locales";
import { dollars, readCap, tokensIn } from "./amounts";

const KINDS = ["tokens", "cost"] as const;

export async function openCaps(node: NodeId) {
  const all = await core.call("usage_list", {});
  openOverlay(<CapDialog totals={[node, undefined].flatMap((id) => all.find((it) => it.node === id) ?? [])} />);
}

function CapDialog({ totals }: { totals: Spending[] }) {
  const [forms, setForms] = useState(() =>
    totals.map(({ cap }) => ({ tokens: String(cap.tokens ?? ""), cost: String(cap.cost ?? ""), resets: false })),
  );
  const change = (at: number, fields: Partial<(typeof forms)[number]>) => setForms(forms.with(at, { ...forms[at]!, ...fields }));
  async function save() {
    for (const [at, { tokens, cost, resets }] of forms.entries()) {
      const { node } = totals[at]!;
      await core.call("usage_set_cap", { node, cap: { tokens: readCap(tokens, "tokens"), cost: readCap(cost, "cost") } });
      if (resets) await core.call("usage_reset", { node });
    }
  }
  const isWrong = (form: (typeof forms)[number], kind: (typeof KINDS)[number]) => Number.isNaN(readCap(form[kind], kind));
  return (
    <FormDialog
      title={t("conversation.caps.title")}
      description={t("conversation.caps.description")}
      action={t("conversation.caps.save")}
      isIncomplete={forms.some((form) => KINDS.some((kind) => isWrong(form, kind)))}
      submit={save}
    >
      {totals.map(({ node, usage }, at) => (
        <Section key={at} title={node ? labelOf(node) : t("conversation.caps.workspace")}>
          <p>{t("conversation.caps.spent", { tokens: tokensIn(usage), cost: dollars(usage.cost) })}</p>
          <div className="flex gap-2">
            {KINDS.map((kind) => (
              <label key={kind} className="flex flex-1 flex-col gap-1 text-sm text-muted">
                {t(`conversation.caps.${kind}`)}
                <input
                  name={kind}
                  value={forms[at]![kind]}
                  inputMode="decimal"
                  autoComplete="off"
                  placeholder={t("conversation.caps.none")}
                  aria-invalid={isWrong(forms[at]!, kind)}
                  onChange={({ target }) => change(at, { [kind]: target.value })}
                  className="field text-base text-ink"
                />
                {isWrong(forms[at]!, kind) && <span className="text-danger">{t(`conversation.caps.wrong.${kind}`)}</span>}
              </label>
            ))}
          </div>
          <Switch label={t("conversation.caps.reset")} isOn={forms[at]!.resets} onChange={(resets) => change(at, { resets })} />
        </Section>
      ))}
    </FormDialog>
  );
}
