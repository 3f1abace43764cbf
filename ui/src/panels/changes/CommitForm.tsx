// The commit message, and what git has to say or to ask.

import { useRef, useState } from "react";
import { type ApiError, core, type NodeId, toApiError, type WorkingChanges } from "../../ipc";
import { Button } from "../../kit/Button";
import { createMapStore } from "../../kit/mapStore";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";

type Work = (trusted: boolean) => Promise<unknown>;

/** Runs git's work in order, since git locks the index. What the human has let it run is not asked about again. */
export function useGit(done: () => void) {
  const [queue, trusted] = [useRef(Promise.resolve()), useRef(new Set<string>())];
  const [failure, setFailure] = useState<ApiError & { trust?(): void }>();

  async function perform(work: Work) {
    setFailure(undefined);
    try {
      await work(false).catch((error: unknown) =>
        trusted.current.has(toApiError(error).message) ? work(true) : Promise.reject(error),
      );
    } catch (cause) {
      const error = toApiError(cause);
      function trust() {
        trusted.current.add(error.message);
        run(work);
      }
      setFailure({ ...error, trust: error.code === "denied" ? trust : undefined });
    }
    done();
  }

  function run(work: Work) {
    queue.current = queue.current.then(() => perform(work));
  }

  return { run, failure, dismiss: () => setFailure(undefined) };
}

/** A message outlasts the dialog. */
const useMessages = createMapStore<string>();

interface CommitFormProps {
  agent: NodeId;
  changes: WorkingChanges;
  git: ReturnType<typeof useGit>;
}

export function CommitForm({ agent: node, changes: { staged, branch }, git }: CommitFormProps) {
  const message = useMessages((all) => all.get(node) ?? "");
  const [isBusy, setBusy] = useState(false);
  const canCommit = !isBusy && staged.length > 0 && message.trim() !== "";

  const commit = () =>
    git.run(async (trusted) => {
      setBusy(true);
      const made = core.call("changes_commit", { node, message: useMessages.get(node) ?? "", trusted });
      const { hash } = await made.finally(() => setBusy(false));
      useMessages.set(node);
      toast(t("changes.tree.committed", { hash: hash.slice(0, 7) }));
    });

  return (
    <div className="flex shrink-0 flex-col gap-2 border-t p-3">
      <textarea
        name="message"
        rows={3}
        value={message}
        aria-label={t("changes.tree.message")}
        placeholder={t("changes.tree.message")}
        onChange={({ target }) => useMessages.set(node, target.value)}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && canCommit && commit()}
        className="field h-auto resize-none py-1 select-text"
      />
      {git.failure && (
        <p
          role="alert"
          tabIndex={0}
          className={`max-h-48 overflow-y-auto text-sm wrap-anywhere whitespace-pre-wrap select-text ${git.failure.trust ? "" : "text-danger"}`}
        >
          {git.failure.message}
        </p>
      )}
      {git.failure?.trust ? (
        <div className="flex justify-end gap-2">
          <Button onClick={git.dismiss}>{t("common.cancel")}</Button>
          {/* The second click of a double click on Commit lands here. */}
          <Button look="primary" onClick={({ detail }) => detail < 2 && git.failure?.trust?.()}>
            {t("changes.tree.trust")}
          </Button>
        </div>
      ) : (
        <Button look="primary" disabled={!canCommit} onClick={commit}>
          <span dir="auto" className="truncate">
            {isBusy
              ? t("changes.tree.committing")
              : branch
                ? t("changes.tree.commitTo", { branch })
                : t("changes.tree.commit")}
          </span>
        </Button>
      )}
    </div>
  );
}
