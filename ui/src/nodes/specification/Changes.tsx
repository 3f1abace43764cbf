// The criteria that agents changed or removed, before and after, for the human to accept.

import clsx from "clsx";
import { useEffect, useRef } from "react";
import { type Claim, core, type CriterionChange, type Node } from "../../ipc";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { closeOverlay, openOverlay } from "../../kit/overlay";
import { TimeAgo } from "../../kit/TimeAgo";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { useSpec } from "./store";

export const reviewChanges = (node: Node) => openOverlay(<Changes node={node} />);

export function changesText(changes: CriterionChange[]): string {
  const agents = [...new Set(changes.flatMap((change) => change.agents))];
  const certainty = changes.every(({ is_certain }) => is_certain) ? "certain" : "uncertain";
  return t(`specification.changes.${certainty}`, { agents, count: changes.length });
}

function authorText({ after, agents, is_certain }: CriterionChange): string {
  const deed = after ? "changed" : "removed";
  return is_certain
    ? t(`specification.changes.${deed}`, { agents })
    : t(`specification.changes.${deed}OnDisk`, { agents, count: agents.length });
}

function Changes({ node }: { node: Node }) {
  const { spec, error: unreadable } = useSpec(node.id);
  const changes = spec?.changes ?? [];
  const list = useRef<HTMLUListElement>(null);
  const { submit, error } = useSubmit(async (accepted: CriterionChange[]) => {
    await core.call("specs_accept", { node: node.id, changes: accepted });
    // The button is about to go, and would take the keyboard with it.
    list.current?.focus();
  });

  const isSettled = spec?.changes.length === 0;
  useEffect(() => {
    if (isSettled) closeOverlay();
  }, [isSettled]);

  return (
    <Dialog wide title={t("specification.changes.title")}>
      <div className="proof flex max-h-[76vh] flex-col gap-3 p-4">
        <div>
          <p aria-hidden className="text-lg font-semibold">
            {t("specification.changes.title")}
          </p>
          <p className="mt-1 text-muted">{t("specification.changes.description")}</p>
        </div>
        {/* It takes the keyboard first, so that a stray Enter accepts nothing. */}
        <ul
          ref={list}
          tabIndex={0}
          aria-label={t("specification.changes.title")}
          className="flex min-h-0 flex-col gap-2 overflow-y-auto rounded-md outline-offset-2"
        >
          {changes.map((change, index) => (
            <li key={JSON.stringify(change.before) + index} data-change className="rounded-md border bg-surface">
              <div className="flex items-center gap-2 py-1 pe-1 ps-2 text-sm">
                <span className="min-w-0 font-medium wrap-anywhere">{authorText(change)}</span>
                <span className="flex-1 whitespace-nowrap text-faint">
                  <TimeAgo at={change.at} />
                </span>
                <Button small onClick={() => submit([change])}>
                  {t("specification.changes.accept")}
                </Button>
              </div>
              <Side side="before" claim={change.before} other={change.after} />
              <Side side="after" claim={change.after} other={change.before} />
            </li>
          ))}
        </ul>
        <ErrorText error={error ?? unreadable} />
        <div className="mt-1 flex justify-end gap-2">
          <Button onClick={closeOverlay}>{t("specification.evidence.close")}</Button>
          {changes.length > 1 && (
            <Button look="primary" onClick={() => submit(changes)}>
              {t("specification.changes.acceptAll", { count: changes.length })}
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}

/** What differs from the `other` side is marked. */
function Side({ side, claim, other }: { side: "before" | "after"; claim?: Claim; other?: Claim }) {
  const mark = (part: keyof Claim) =>
    clsx(
      "w-fit rounded-sm px-1",
      claim?.[part] !== other?.[part] && (side === "before" ? "bg-danger/15" : "bg-terminal/15"),
    );
  return (
    <div data-side-of={side} className="flex gap-2 border-t px-2 py-1.5">
      <span className="w-11 shrink-0 pt-px text-sm text-faint">{t(`specification.changes.${side}`)}</span>
      {claim ? (
        <div className="flex min-w-0 flex-col gap-0.5">
          <p className={clsx("wrap-anywhere select-text", mark("text"))}>{claim.text}</p>
          {(claim.check ?? other?.check) !== undefined && (
            <p className={clsx("text-sm", mark("check"))}>
              {claim.check === undefined ? t("specification.changes.noCheck") : <Exact text={`$ ${claim.check}`} />}
            </p>
          )}
        </div>
      ) : (
        <p className="px-1 text-muted">{t("specification.changes.nothing")}</p>
      )}
    </div>
  );
}
