// What the workspace and each built-in agent have used, and the caps on that.

import { useState } from "react";
import { core, type CoreEvent, type NodeId, type Spending } from "../../ipc";
import { labelOf } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { TextField } from "../../kit/Field";
import { InlineConfirm } from "../../kit/InlineConfirm";
import { ErrorText } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { Rows } from "../../kit/Rows";
import { TitledDialog } from "../../kit/TitledDialog";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { readDollars, readTokens, showDollars } from "./amounts";

/** The agent, if one is given, comes first. */
export const openSpending = (agent?: NodeId) => openOverlay(<SpendingDialog first={agent} />);

const listSpending = () => core.call("usage_list", {});
/** Usage is added to a conversation right after the totals. */
const addsUsage = ({ type }: CoreEvent) => type === "session";

function SpendingDialog({ first }: { first?: NodeId }) {
  const { data, error, reload } = useLiveQuery(listSpending, addsUsage);
  return (
    <TitledDialog title={t("models.spending.title")} about={t("models.spending.about")}>
      <ErrorText error={error} />
      <Rows>
        {data
          ?.toSorted((a, b) => Number(b.node === first) - Number(a.node === first))
          .map((it) => (
            <Spender key={it.node ?? ""} spending={it} isFirst={it.node === first} changed={reload} />
          ))}
      </Rows>
    </TitledDialog>
  );
}

function Spender({ spending, isFirst, changed }: { spending: Spending; isFirst: boolean; changed(): void }) {
  const { node, usage, cap } = spending;
  const label = node ? labelOf(node) : t("models.spending.workspace");
  const [tokens, setTokens] = useState(cap.tokens?.toLocaleString("en") ?? "");
  const [cost, setCost] = useState(cap.cost?.toLocaleString("en", { maximumFractionDigits: 20 }) ?? "");
  const [isResetting, setResetting] = useState(false);
  const typed = { tokens: readTokens(tokens), cost: readDollars(cost) };
  const wanted = { tokens: typed.tokens.value, cost: typed.cost.value };
  const canSave =
    !typed.tokens.problem && !typed.cost.problem && (wanted.tokens !== cap.tokens || wanted.cost !== cap.cost);
  const { submit, error } = useSubmit(() => core.call("usage_set_cap", { node, cap: wanted }), changed);
  const used = usage.input + usage.output;
  const isReached = used >= (cap.tokens ?? Infinity) || usage.cost >= (cap.cost ?? Infinity);

  return (
    <li data-spender={label} className="p-3">
      <form
        aria-label={label}
        className="flex flex-col gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <div>
          <p className="flex gap-2 font-medium">
            <span dir="auto" className="flex-1 truncate">
              {label}
            </span>
            <span className="tabular-nums">{t("models.spending.total", { used, cost: showDollars(usage.cost) })}</span>
          </p>
          <p className="text-sm text-faint">{t("models.spending.parts", { ...usage })}</p>
        </div>
        <div className="grid grid-cols-2 gap-2">
          <TextField
            name="tokens"
            autoFocus={isFirst}
            label={t("models.spending.tokensCap")}
            placeholder={t("models.spending.noCap")}
            problem={typed.tokens.problem}
            value={tokens}
            onChange={setTokens}
          />
          <TextField
            name="cost"
            inputMode="decimal"
            label={t("models.spending.costCap")}
            placeholder={t("models.spending.noCap")}
            problem={typed.cost.problem}
            value={cost}
            onChange={setCost}
          />
        </div>
        <ErrorText error={error ?? (isReached ? { message: t("models.spending.reached") } : undefined)} />
        {isResetting ? (
          <InlineConfirm
            text={t("models.spending.resetting")}
            action={t("models.spending.confirmReset")}
            confirm={() => core.call("usage_reset", { node }).then(changed)}
            close={() => setResetting(false)}
          />
        ) : (
          <div className="flex justify-end gap-2">
            <Button small look="quiet" disabled={used === 0 && usage.cost === 0} onClick={() => setResetting(true)}>
              {t("models.spending.reset")}
            </Button>
            <Button small type="submit" look={canSave ? "primary" : "plain"} disabled={!canSave}>
              {t("models.spending.save")}
            </Button>
          </div>
        )}
      </form>
    </li>
  );
}
