// What the ways of adding a provider share.

import type { ReactNode } from "react";
import type { ProviderSettings, ProviderStatus } from "../../ipc";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { t } from "../../locales";
import { addressOf } from "./draft";

export interface StepProps {
  autoFocus: boolean;
  done(): void;
  cancel(): void;
}

export const describeKey = ({ key, api_key_env: name = "" }: ProviderStatus) =>
  t(`models.providers.key.${key}`, { name });

interface ProviderRowProps {
  name: string;
  settings: ProviderSettings;
  /** Beside its format. */
  facts: (string | undefined)[];
  buttons?: ReactNode;
  children?: ReactNode;
}

export const ProviderRow = ({ name, settings, facts, buttons, children }: ProviderRowProps) => (
  <li data-provider={name} className="flex flex-col gap-1 px-3 py-2 text-sm">
    <div className="flex min-h-6 items-center gap-1">
      <span dir="auto" className="flex-1 truncate text-base font-medium">
        {name}
      </span>
      {buttons}
    </div>
    <p className="text-muted">
      <Exact text={addressOf(settings)} />
    </p>
    <p className="wrap-anywhere text-faint">
      {[t(`models.api.${settings.api}`), ...facts].filter(Boolean).join(" · ")}
    </p>
    {children}
  </li>
);

/** A form that looks something up, and shows what it found. */
export function LookUp(props: { action: string; isMain: boolean; look(): void; cancel(): void; children: ReactNode }) {
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        props.look();
      }}
    >
      {props.children}
      <div className="mt-1 flex justify-end gap-2">
        <Button onClick={props.cancel}>{t("common.cancel")}</Button>
        <Button type="submit" look={props.isMain ? "primary" : "plain"}>
          {props.action}
        </Button>
      </div>
    </form>
  );
}
