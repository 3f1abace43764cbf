// Adds or changes a provider, and tests it. Only a saved provider can be tested.

import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { core, type ProviderApi, type ProviderStatus, toApiError } from "../../ipc";
import { Button } from "../../kit/Button";
import { Field, TextField } from "../../kit/Field";
import { ErrorText } from "../../kit/notices";
import { useWhileOpen } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { type Draft, keepsKey, problemOfVariable, USUAL_ADDRESS } from "./draft";
import { KeyFields } from "./KeyFields";
import { saveDraft } from "./saveDraft";

interface ProviderFormProps {
  initial: Draft;
  /** The provider that is being changed. */
  existing?: ProviderStatus;
  /** A vendor's needs nothing but a key. */
  isVendors?: boolean;
  autoFocus?: boolean;
  done(): void;
  cancel(): void;
}

const isTaken = async (name: string) => (await core.call("providers_list", {})).some((it) => it.name === name);

export function ProviderForm({ initial, existing, isVendors = false, autoFocus = true, ...ends }: ProviderFormProps) {
  const [draft, setDraft] = useState(initial);
  const [saved, setSaved] = useState(existing);
  const [failure, setFailure] = useState<string>();
  const [lacksKeyring, setLacksKeyring] = useState(false);
  const done = useWhileOpen(ends.done);
  const change = (fields: Partial<Draft>) => setDraft((before) => ({ ...before, ...fields }));

  const { submit, error, clearError, isBusy } = useSubmit(async () => {
    const name = draft.name.trim();
    setFailure(undefined);
    setLacksKeyring(false);
    if (!saved && (await isTaken(name))) throw new Error(t("models.form.taken", { name }));
    try {
      setSaved(await saveDraft(draft, saved));
    } catch (cause) {
      if (toApiError(cause).code !== "unsupported") throw cause;
      setLacksKeyring(true);
      change({ keyIn: "environment" });
      throw cause;
    }
    change({ key: "" });
    const { works, message } = await core.call("providers_test", { name });
    if (works) done();
    else setFailure(message);
  });

  const isKeyKept = keepsKey(draft, saved);
  const ifEmpty = isKeyKept ? "kept" : saved?.key === "keyring" ? "lost" : isVendors ? "needed" : "optional";
  const lacksKey =
    draft.keyIn === "keyring"
      ? ifEmpty === "needed" && draft.key.trim() === ""
      : draft.variable.trim() === "" || problemOfVariable(draft.variable) !== undefined;
  const lacksAddress = draft.address.trim() === "" && !USUAL_ADDRESS[draft.api];
  const forgetKey = async () => setSaved(await core.call("providers_set_key", { name: saved!.name, key: null }));

  return (
    <form
      className="flex flex-col gap-3"
      onInput={clearError}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      {!isVendors && <ServerFields draft={draft} isNamed={!!saved} autoFocus={autoFocus} change={change} />}
      <KeyFields draft={draft} ifEmpty={ifEmpty} autoFocus={(isVendors && autoFocus) || lacksKeyring} change={change} />
      <ErrorText error={error && lacksKeyring ? { message: withoutAdvice(error.message) } : error} />
      <ErrorText error={failure ? { message: t("models.form.failed", { failure }) } : undefined} />
      <div className="mt-1 flex flex-wrap justify-end gap-2">
        {isKeyKept && (
          <Button look="quiet" className="me-auto" onClick={() => attempt(forgetKey())}>
            {t("models.form.forgetKey")}
          </Button>
        )}
        {failure ? (
          <Button onClick={done}>{t("models.form.anyway")}</Button>
        ) : (
          <Button onClick={ends.cancel}>{t("common.cancel")}</Button>
        )}
        <Button type="submit" look="primary" disabled={lacksKey || lacksAddress || draft.name.trim() === ""}>
          {t(`models.form.${isBusy ? "testing" : existing ? "save" : "connect"}`)}
        </Button>
      </div>
    </form>
  );
}

/** The core's advice is about config.toml, and this form has a field for the same. */
const withoutAdvice = (message: string) =>
  t("models.form.noKeyring", { cause: message.replace(/\. Put the key.*/, "") });

interface ServerFieldsProps {
  draft: Draft;
  /** Models, agents and the keyring know a saved provider by its name. */
  isNamed: boolean;
  autoFocus: boolean;
  change(fields: Partial<Draft>): void;
}

const ServerFields = ({ draft, isNamed, autoFocus, change }: ServerFieldsProps) => (
  <>
    <TextField
      name="address"
      inputMode="url"
      autoFocus={autoFocus}
      label={t("models.form.address")}
      placeholder={USUAL_ADDRESS[draft.api] ?? t("models.form.addressExample")}
      value={draft.address}
      onChange={(address) => change({ address })}
    />
    <div className="grid gap-2 sm:grid-cols-2">
      <TextField
        name="name"
        disabled={isNamed}
        label={t("models.form.name")}
        value={draft.name}
        onChange={(name) => change({ name })}
      />
      <Field label={t("models.form.api")}>
        <span className="relative flex items-center">
          <select
            name="api"
            value={draft.api}
            onChange={({ target }) => change({ api: target.value as ProviderApi })}
            className="field appearance-none pe-7"
          >
            {(Object.keys(USUAL_ADDRESS) as ProviderApi[]).map((api) => (
              <option key={api} value={api}>
                {t(`models.api.${api}`)}
              </option>
            ))}
          </select>
          <ChevronDown size={14} className="pointer-events-none absolute end-2 text-muted" />
        </span>
      </Field>
    </div>
  </>
);
