// Adds a provider: a server on this machine, a vendor, any other address, or those of OpenCode.

import { RadioGroup } from "radix-ui";
import { useState } from "react";
import { closeOverlay } from "../../kit/overlay";
import { TitledDialog } from "../../kit/TitledDialog";
import { t } from "../../locales";
import { newDraft, type Vendor, VENDORS } from "./draft";
import { FindServers } from "./FindServers";
import { ImportProviders } from "./ImportProviders";
import { ProviderForm } from "./ProviderForm";
import { useKnownModels } from "./store";

type Source = Vendor | "local" | "other" | "opencode";

const SOURCES: Source[] = ["local", ...(Object.keys(VENDORS) as Vendor[]), "other", "opencode"];

interface AddProviderProps {
  isFirst?: boolean;
  done(): void;
  cancel?(): void;
}

export function AddProvider({ isFirst, done, cancel = closeOverlay }: AddProviderProps) {
  const [source, setSource] = useState<Source>("local");
  // The arrow keys move through the sources, so only a pointer sends the keyboard on to the form.
  const [autoFocus, setAutoFocus] = useState(false);
  const taken = useKnownModels(true).providers?.map(({ name }) => name) ?? [];
  const step = { autoFocus, done, cancel };
  return (
    <TitledDialog title={t(isFirst ? "models.add.first" : "models.add.title")} about={t("models.add.about")}>
      <RadioGroup.Root
        aria-label={t("models.add.source")}
        value={source}
        onValueChange={(chosen) => setSource(chosen as Source)}
        onPointerDown={() => setAutoFocus(true)}
        onKeyDown={() => setAutoFocus(false)}
        className="flex flex-wrap gap-1.5 border-b pb-4"
      >
        {SOURCES.map((it) => (
          <RadioGroup.Item
            key={it}
            value={it}
            className="h-8 rounded-md border border-line-strong px-2.5 font-medium text-muted hover:bg-hover aria-checked:border-accent aria-checked:bg-match/50 aria-checked:text-ink"
          >
            {t(`models.add.sources.${it}`)}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      {source === "local" ? (
        <FindServers {...step} />
      ) : source === "opencode" ? (
        <ImportProviders {...step} />
      ) : (
        <ProviderForm
          key={source}
          initial={newDraft(source === "other" ? undefined : source, taken)}
          isVendors={source !== "other"}
          {...step}
        />
      )}
    </TitledDialog>
  );
}
