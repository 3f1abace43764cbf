// Looks for model servers when the user asks, and adds the one that they choose.

import { useState } from "react";
import { core, type DetectedProvider } from "../../ipc";
import { Button } from "../../kit/Button";
import { TextField } from "../../kit/Field";
import { ErrorText } from "../../kit/notices";
import { useWhileOpen } from "../../kit/overlay";
import { Rows } from "../../kit/Rows";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { LookUp, ProviderRow, type StepProps } from "./parts";

export function FindServers({ autoFocus, done, cancel }: StepProps) {
  const [address, setAddress] = useState("");
  const [found, setFound] = useState<DetectedProvider[]>();
  const looking = useSubmit(async () => {
    setFound(undefined);
    setFound(await core.call("providers_detect", address.trim() ? { addresses: [address.trim()] } : {}));
  });
  const adding = useSubmit(
    ({ name, settings }: DetectedProvider) => core.call("providers_set", { name, settings }),
    useWhileOpen(done),
  );
  const best = found?.find((server) => !server.configured_as);

  return (
    <LookUp
      action={t(looking.isBusy ? "models.find.looking" : found ? "models.find.again" : "models.find.action")}
      isMain={!best}
      look={looking.submit}
      cancel={cancel}
    >
      <TextField
        name="address"
        inputMode="url"
        autoFocus={autoFocus}
        label={t("models.find.address")}
        placeholder={t("models.find.usual")}
        hint={t("models.find.hint")}
        value={address}
        onChange={setAddress}
      />
      <Rows>
        {found?.map((server) => (
          <ProviderRow
            key={server.name}
            name={server.configured_as ?? server.name}
            settings={server.settings}
            facts={[t("models.providers.models", { count: server.models.length })]}
            buttons={
              server.configured_as ? (
                <span className="text-faint">{t("models.find.known")}</span>
              ) : (
                <Button small look="primary" autoFocus={server === best} onClick={() => adding.submit(server)}>
                  {t("models.find.use")}
                </Button>
              )
            }
          />
        ))}
      </Rows>
      <ErrorText error={found?.length === 0 ? { message: t("models.find.none") } : (looking.error ?? adding.error)} />
    </LookUp>
  );
}
