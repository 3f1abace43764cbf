// A plugin's settings: loads its form, and saves what has changed.

import { KeyRound } from "lucide-react";
import { useCallback, useState } from "react";
import { core, type Plugin, type PluginForm, toApiError } from "../../../ipc";
import { Button } from "../../../kit/Button";
import { useQuery } from "../../../kit/useQuery";
import { useSubmit } from "../../../kit/useSubmit";
import { t } from "../../../locales";
import { Awaited, Buttons, Heading } from "../Page";
import { Fields, type Problem } from "./Fields";
import { blamedBy, changesOf, type Edits, firstMissing } from "./form";

interface PageProps {
  plugin: Pick<Plugin, "path" | "name"> & Partial<Pick<Plugin, "about">>;
  close(): void;
}

export function SettingsPage({ plugin: { path, name, about }, close }: PageProps) {
  const { data, error, reload } = useQuery(useCallback(() => core.call("plugins_get_settings", { path }), [path]));
  return (
    <>
      <Heading title={t("plugins.settings.title", { name })} about={about?.description} />
      {data?.fields.length ? (
        <Form path={path} form={data} close={close} />
      ) : (
        <>
          {data ? (
            <p className="px-4 pb-4 text-muted">{t("plugins.settings.none")}</p>
          ) : (
            <Awaited error={error} retry={reload} />
          )}
          <Buttons>
            <Button onClick={close}>{t("common.close")}</Button>
          </Buttons>
        </>
      )}
    </>
  );
}

const focusFirst = (form: HTMLElement | null) =>
  form?.querySelector<HTMLElement>(":is(input, select, textarea, button):enabled")?.focus();

function Form({ path, form, close }: { path: string; form: PluginForm; close(): void }) {
  const [edits, setEdits] = useState<Edits>(new Map());
  const [problem, setProblem] = useState<Problem>();
  const { submit, error, clearError, isBusy } = useSubmit(async () => {
    const missing = firstMissing(form, edits);
    if (missing) return setProblem({ key: missing.key, message: t("plugins.settings.missing") });
    try {
      await core.call("plugins_set_settings", { path, values: changesOf(form, edits) });
      close();
    } catch (cause) {
      const { message } = toApiError(cause);
      const field = blamedBy(message, form, edits);
      if (!field) throw cause;
      setProblem({ key: field.key, message });
    }
  });

  function edit(key: string, value: string | null) {
    setEdits((before) => new Map(before).set(key, value));
    if (key === problem?.key) setProblem(undefined);
    clearError();
  }

  return (
    <form
      ref={focusFirst}
      noValidate
      className="flex min-h-0 flex-col"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div className="relative flex flex-col gap-3 overflow-x-hidden overflow-y-auto border-t p-4">
        {form.keyring_problem && (
          <p data-keyring-problem className="flex gap-2 rounded-md bg-hover p-2 text-sm wrap-anywhere select-text">
            <KeyRound size={14} className="mt-0.5 text-danger" />
            {t("plugins.settings.noKeyring", { problem: form.keyring_problem })}
          </p>
        )}
        <Fields fields={form.fields} state={{ form, edits, problem, edit }} />
      </div>
      <Buttons error={error}>
        <Button onClick={close}>{t("common.cancel")}</Button>
        <Button type="submit" look="primary" disabled={isBusy}>
          {t("plugins.settings.save")}
        </Button>
      </Buttons>
    </form>
  );
}
