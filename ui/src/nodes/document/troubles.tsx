// What a document says when its file has gone, has changed under unsaved text or cannot be saved, and the ways out.

import { CircleAlert, FileQuestion, GitCompare, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../kit/Button";
import { Placeholder, type Tone, TONE_TEXT } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { compare, pickNewPath, saveMineAsCopy } from "./actions";
import { choose } from "./copies";
import { formatOf, isMedia, type OnDisk } from "./formats";
import { relink, useLikelyPaths } from "./relink";
import type { DocumentSession, DocumentStatus } from "./session";
import { sessionOf } from "./sessions";
import { templateFor } from "./template";

interface StripProps {
  icon: LucideIcon;
  tone: Tone;
  text: ReactNode;
  children?: ReactNode;
}

/** A banner whose buttons move to a line of their own in a narrow node. */
export function Strip({ icon: Icon, tone, text, children }: StripProps) {
  return (
    <div
      role="status"
      className="flex shrink-0 flex-wrap items-center justify-end gap-1 border-t bg-header p-1 text-sm"
    >
      <div className="flex min-h-6 min-w-0 flex-auto items-center gap-2 px-2">
        <Icon size={13} className={TONE_TEXT[tone]} />
        <p className="line-clamp-3 wrap-anywhere select-text">{text}</p>
      </div>
      <div className="flex max-w-full flex-wrap justify-end gap-1">{children}</div>
    </div>
  );
}

export function Retry({ session, small }: { session: DocumentSession; small?: boolean }) {
  return (
    <Button small={small} onClick={() => session.refresh().then(() => session.save())}>
      {t("common.retry")}
    </Button>
  );
}

export function Missing({ node, status: { isDirty, saveError } }: { node: OnDisk; status: DocumentStatus }) {
  const [likely] = useLikelyPaths(node);
  const text =
    saveError?.message ??
    (likely ? t("viewers.missing.moved", { path: likely }) : t("viewers.missing.gone", { path: node.path }));
  const choices = (
    <>
      {likely && (
        <Button small={isDirty} look="primary" onClick={() => attempt(relink(node, likely))}>
          {t("viewers.relink.accept")}
        </Button>
      )}
      <Button small={isDirty} onClick={() => pickNewPath(node)}>
        {t("viewers.relink.choose")}
      </Button>
      {!isMedia(formatOf(node)) && (
        <Button small={isDirty} onClick={() => sessionOf(node).create(templateFor(node.kind, node.path))}>
          {t("document.create")}
        </Button>
      )}
    </>
  );
  return isDirty ? (
    <Strip icon={FileQuestion} tone="danger" text={text}>
      {choices}
    </Strip>
  ) : (
    <Placeholder icon={FileQuestion} text={text}>
      <div className="flex flex-wrap justify-center gap-2">{choices}</div>
    </Placeholder>
  );
}

/** Goes under the text. */
export function Troubles({ node, status }: { node: OnDisk; status: DocumentStatus }) {
  const { problem, saveError, draftError, hasConflict, encoding } = status;
  const session = sessionOf(node);
  const isMissing = problem?.code === "not_found";
  const failure = isMissing ? undefined : (problem ?? saveError);
  return (
    <>
      {isMissing && <Missing node={node} status={status} />}
      {failure && (
        <Strip icon={CircleAlert} tone="danger" text={failure.message}>
          {!problem && failure.code === "unsupported" && encoding ? (
            <Button small onClick={() => session.saveAsUtf8()}>
              {t("viewers.saveAsUtf8")}
            </Button>
          ) : (
            <>
              <Button small onClick={() => attempt(saveMineAsCopy(node))}>
                {t("viewers.saveCopy")}
              </Button>
              <Retry small session={session} />
            </>
          )}
        </Strip>
      )}
      {draftError && (
        <Strip icon={CircleAlert} tone="danger" text={t("viewers.noDraft", { cause: draftError.message })} />
      )}
      {hasConflict && (
        <Strip icon={GitCompare} tone="attention" text={t("document.conflict")}>
          <Button small look="attention" onClick={() => compare(node)}>
            {t("viewers.conflict.compare")}
          </Button>
          <Button small title={t("viewers.conflict.copyHint")} onClick={() => choose(node, "mine")}>
            {t("document.keepMine")}
          </Button>
          <Button small title={t("viewers.conflict.copyHint")} onClick={() => choose(node, "theirs")}>
            {t("document.loadTheirs")}
          </Button>
        </Strip>
      )}
    </>
  );
}
