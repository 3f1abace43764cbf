// Lets the human read what the workspace's own files define, and trust exactly that.

import clsx from "clsx";
import { ShieldAlert, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { core, type Trust } from "../../ipc";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { changesExtensions, Listing, Path } from "./parts";

const readTrust = () => core.call("trust_get", {});

/** Trust lets language servers start too, so for them it matters with no definitions. */
export function TrustPanel({ isForLanguages = false }: { isForLanguages?: boolean }) {
  const { data: trust, error, reload } = useLiveQuery(readTrust, changesExtensions);
  // It stays as it was opened, so that nothing changes between the reading and the click.
  const [shown, setShown] = useState<Trust>();
  const change = useSubmit(async (digest?: string) => {
    try {
      await (digest ? core.call("trust_grant", { digest }) : core.call("trust_revoke", {}));
    } finally {
      setShown(undefined);
      reload();
    }
  });
  if (!trust || (trust.definitions.length === 0 && !isForLanguages)) return <ErrorText error={error} />;

  const isTrusted = trust.status === "trusted";
  const needsUser = !isTrusted && !isForLanguages;
  const Icon = isTrusted ? ShieldCheck : ShieldAlert;
  const state = isForLanguages && trust.status === "untrusted" ? "languages" : trust.status;
  return (
    <section
      aria-label={t("extensions.trust.name")}
      className={clsx("flex flex-col gap-2 rounded-md border p-2 text-sm", needsUser && "border-attention/40")}
    >
      <div className="flex items-center gap-2">
        <Icon size={14} className={needsUser ? "text-attention" : "text-muted"} />
        <p className="flex-1">{t(`extensions.trust.${state}`)}</p>
        <Button
          small
          look={needsUser && !shown ? "attention" : "plain"}
          aria-expanded={!!shown}
          onClick={() => setShown(shown ? undefined : trust)}
        >
          {t(shown ? "extensions.trust.hide" : "extensions.trust.review")}
        </Button>
      </div>
      {shown && (
        <>
          {shown.definitions.map(({ kind, name, file, definition, problem }, index) => (
            <div key={index} data-definition={name} className="flex flex-col gap-1">
              <p className="font-medium">
                {t(`extensions.trust.kind.${kind}`)} <Exact text={name} />
              </p>
              <Path path={file} />
              <Listing text={JSON.stringify(definition, null, 2)} />
              <ErrorText error={problem ? { message: problem } : undefined} />
            </div>
          ))}
          <p className="text-muted">{t("extensions.trust.meaning")}</p>
          {shown.status === "trusted" ? (
            <Button className="self-end" onClick={() => change.submit()}>
              {t("extensions.trust.revoke")}
            </Button>
          ) : (
            <Button look="primary" className="self-end" onClick={() => change.submit(shown.digest)}>
              {t("extensions.trust.grant")}
            </Button>
          )}
        </>
      )}
      <ErrorText error={change.error} />
    </section>
  );
}
