// Previews an opencode.json, and then takes over its providers.

import { useState } from "react";
import { core, type ImportedProviders } from "../../ipc";
import { Button } from "../../kit/Button";
import { Section } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { TextField } from "../../kit/Field";
import { ErrorText } from "../../kit/notices";
import { useWhileOpen } from "../../kit/overlay";
import { Rows } from "../../kit/Rows";
import { toast } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { describeKey, LookUp, ProviderRow, type StepProps } from "./parts";

/** Which key goes to which address. */
const routesOf = ({ providers }: ImportedProviders) => JSON.stringify(providers.map((it) => ({ ...it, problem: "" })));

export function ImportProviders({ autoFocus, done, cancel }: StepProps) {
  const [path, setPath] = useState("");
  const [preview, setPreview] = useState<ImportedProviders>();
  const reading = useSubmit(async () => {
    setPreview(undefined);
    setPreview(await core.call("providers_import", { path: path.trim() || undefined }));
  });
  const importing = useSubmit(async (seen: ImportedProviders) => {
    // An agent may have written to the file since the user read the preview.
    const now = await core.call("providers_import", { path: seen.path });
    setPreview(now);
    if (routesOf(now) !== routesOf(seen)) throw new Error(t("models.import.changed"));
    const { left_out } = await core.call("providers_import", { path: seen.path, apply: true });
    left_out.filter((it) => !seen.left_out.includes(it)).forEach((it) => toast(it, true));
  }, useWhileOpen(done));
  const count = preview?.providers.length ?? 0;

  return (
    <LookUp action={t("models.import.preview")} isMain={count === 0} look={reading.submit} cancel={cancel}>
      <TextField
        name="path"
        autoFocus={autoFocus}
        label={t("models.import.path")}
        placeholder={t("models.import.usual")}
        hint={t("models.import.hint")}
        value={path}
        onChange={setPath}
      />
      {preview && (
        <>
          <p className="text-sm text-muted">
            <Exact text={preview.path} />
          </p>
          <Rows>
            {preview.providers.map((it) => (
              <ProviderRow key={it.name} name={it.name} settings={it} facts={[describeKey(it)]}>
                <ErrorText error={it.problem ? { message: it.problem } : undefined} />
              </ProviderRow>
            ))}
          </Rows>
          {preview.model && <p className="text-sm wrap-anywhere">{t("models.import.model", { id: preview.model })}</p>}
          {preview.left_out.length > 0 && (
            <Section title={t("models.import.leftOut")}>
              <ul className="list-disc ps-4 text-sm wrap-anywhere text-muted select-text">
                {preview.left_out.map((it) => (
                  <li key={it}>{it}</li>
                ))}
              </ul>
            </Section>
          )}
          <div className="flex items-center justify-between gap-3 rounded-md bg-hover p-2 text-sm">
            <p>{t(count > 0 ? "models.import.check" : "models.import.nothing")}</p>
            {count > 0 && (
              <Button look="primary" onClick={() => importing.submit(preview)}>
                {t("models.import.action", { count })}
              </Button>
            )}
          </div>
        </>
      )}
      <ErrorText error={reading.error ?? importing.error} />
    </LookUp>
  );
}
