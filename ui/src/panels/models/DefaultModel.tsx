// Chooses the default model, and first asks it for a few tokens: a provider may list its models to anyone.

import { Server } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { core, type ProviderVerdict, toApiError } from "../../ipc";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { useCloseSelf } from "../../kit/overlay";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { ModelPicker } from "./ModelPicker";
import { manageProviders } from "./ProvidersDialog";
import { defaultOf, useModels } from "./store";

/** What the user set out to do, and needs a model for. */
export type Goal = () => unknown;

async function tryModel(id: string): Promise<ProviderVerdict> {
  const slash = id.indexOf("/");
  return core
    .call("providers_test", { name: id.slice(0, slash), model: id.slice(slash + 1) })
    .catch((error) => ({ works: false, message: toApiError(error).message }));
}

export function DefaultModel({ goal }: { goal?: Goal }) {
  const offer = useModels();
  const [trial, setTrial] = useState<{ id: string; failure?: string }>();
  /** The model whose answer is still wanted. */
  const awaited = useRef<string>(undefined);
  useEffect(() => () => (awaited.current = undefined), []);

  const { submit: keep, error } = useSubmit(async (model: string) => {
    awaited.current = undefined;
    await core.call("models_set_default", { model });
    await goal?.();
  }, useCloseSelf());

  async function choose(id: string) {
    if (awaited.current === id) return;
    awaited.current = id;
    setTrial({ id });
    const { works, message } = await tryModel(id);
    if (awaited.current !== id) return;
    awaited.current = undefined;
    setTrial(works ? undefined : { id, failure: message });
    if (works) keep(id);
  }

  return (
    <ModelPicker title={t("models.default.title")} offer={offer} current={defaultOf(offer)?.id} choose={choose}>
      <ErrorText error={error ?? (trial?.failure ? { message: trial.failure } : undefined)} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p role="status" className="min-w-48 flex-1 wrap-anywhere text-muted">
          {!trial?.failure && (trial ? t("models.default.trying", trial) : t("models.default.about"))}
        </p>
        {trial && (
          <Button small className="text-ink" onClick={() => keep(trial.id)}>
            {t(trial.failure ? "models.default.anyway" : "models.default.skip")}
          </Button>
        )}
        <Button small look="quiet" icon={Server} onClick={() => manageProviders(goal)}>
          {t("models.providers.short")}
        </Button>
      </div>
    </ModelPicker>
  );
}
