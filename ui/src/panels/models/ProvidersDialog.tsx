// The built-in agent's providers, its default model and the catalogue.

import { CircleCheck, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { type CatalogueStatus, core, type ProviderStatus, type ProviderVerdict } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { InlineConfirm } from "../../kit/InlineConfirm";
import { ErrorText } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { Rows } from "../../kit/Rows";
import { Switch } from "../../kit/Switch";
import { TitledDialog } from "../../kit/TitledDialog";
import { attempt } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { AddProvider } from "./AddProvider";
import type { Goal } from "./DefaultModel";
import { draftOf } from "./draft";
import { chooseDefault } from "./firstRun";
import { describeKey, ProviderRow } from "./parts";
import { ProviderForm } from "./ProviderForm";
import { defaultOf, refreshModels, useModels } from "./store";

/** With no provider yet, it begins with adding one. */
export function openProviders() {
  core.call("providers_list", {}).then(
    ({ length }) => (length > 0 ? manageProviders() : openOverlay(<AddProvider isFirst done={chooseDefault} />)),
    () => manageProviders(),
  );
}

/** A `goal` is reached through choosing the default model. */
export const manageProviders = (goal?: Goal) => openOverlay(<ProvidersDialog goal={goal} />);

function ProvidersDialog({ goal }: { goal?: Goal }) {
  const offer = useModels();
  const { providers, models, error } = offer;
  const back = () => manageProviders(goal);
  const onward = () => (goal ? chooseDefault(goal) : back());
  const chosen = defaultOf(offer);

  function edit(provider: ProviderStatus) {
    openOverlay(
      <TitledDialog title={t("models.form.title", { name: provider.name })}>
        <ProviderForm initial={draftOf(provider)} existing={provider} done={onward} cancel={back} />
      </TitledDialog>,
    );
  }

  return (
    <TitledDialog title={t("models.providers.title")} about={t("models.providers.about")}>
      {error ? (
        <>
          <ErrorText error={error} />
          <Button className="self-start" onClick={() => attempt(refreshModels())}>
            {t("common.retry")}
          </Button>
        </>
      ) : (
        <>
          <Button
            icon={Plus}
            className="self-start"
            onClick={() => openOverlay(<AddProvider done={onward} cancel={back} />)}
          >
            {t("models.providers.add")}
          </Button>
          <Rows>
            {providers?.map((it) => (
              <Provider
                key={it.name}
                provider={it}
                count={models?.filter(({ provider }) => provider === it.name).length}
                edit={() => edit(it)}
              />
            ))}
          </Rows>
          {!!providers?.length && (
            <div className="flex items-center gap-2">
              <span className="shrink-0 font-medium">{t("models.default.title")}</span>
              <span dir="auto" data-default className="flex-1 truncate text-muted">
                {chosen?.id ?? t(models ? "models.default.none" : "models.picker.asking")}
              </span>
              <Button small look={models && !chosen ? "primary" : "plain"} onClick={() => chooseDefault(goal ?? back)}>
                {t("models.default.choose")}
              </Button>
            </div>
          )}
          <Catalogue />
        </>
      )}
    </TitledDialog>
  );
}

function Provider({ provider, count, edit }: { provider: ProviderStatus; count?: number; edit(): void }) {
  const { name } = provider;
  const [verdict, setVerdict] = useState<ProviderVerdict>();
  const [isRemoving, setRemoving] = useState(false);
  const testing = useSubmit(async () => {
    setVerdict(undefined);
    setVerdict(await core.call("providers_test", { name }));
    void refreshModels();
  });
  const problem = verdict ? (verdict.works ? undefined : verdict.message) : provider.problem;
  return (
    <ProviderRow
      name={name}
      settings={provider}
      facts={[describeKey(provider), count ? t("models.providers.models", { count }) : undefined]}
      buttons={
        <>
          <Button small onClick={() => testing.submit()}>
            {t(testing.isBusy ? "models.form.testing" : "models.providers.test")}
          </Button>
          <IconButton small icon={Pencil} label={t("models.providers.edit", { name })} onClick={edit} />
          <IconButton
            small
            icon={Trash2}
            label={t("models.providers.remove", { name })}
            onClick={() => setRemoving(true)}
          />
        </>
      }
    >
      <ErrorText error={testing.error ?? (problem ? { message: problem } : undefined)} />
      <p role="status" className="flex items-center gap-2 text-terminal empty:hidden">
        {verdict?.works && (
          <>
            <CircleCheck size={14} />
            <span>
              <Worded text={verdict.message} />
            </span>
          </>
        )}
      </p>
      {isRemoving && (
        <InlineConfirm
          text={t("models.providers.removal")}
          action={t("models.providers.confirmRemoval")}
          confirm={() => core.call("providers_remove", { name })}
          close={() => setRemoving(false)}
        />
      )}
    </ProviderRow>
  );
}

const readCatalogue = () => core.call("models_catalogue", {});

function Catalogue() {
  const stored = useQuery(readCatalogue);
  const [changed, setChanged] = useState<CatalogueStatus>();
  const { submit, error, isBusy } = useSubmit(async (refresh: boolean) =>
    setChanged(await core.call("models_catalogue", { refresh })),
  );
  const { refresh = false, models: count = 0, problem } = changed ?? stored.data ?? {};
  const state =
    isBusy && !refresh ? t("models.catalogue.fetching") : count > 0 && t("models.catalogue.copy", { count });
  return (
    <div className="flex flex-col gap-1 border-t pt-3">
      <Switch label={t("models.catalogue.name")} isOn={isBusy ? !refresh : refresh} onChange={submit} />
      <p className="text-sm text-muted">
        {t("models.catalogue.about")} {state}
      </p>
      <ErrorText error={error ?? stored.error ?? (problem ? { message: problem } : undefined)} />
    </div>
  );
}
