// Asks which agent a template is to use: an installed CLI, or an external one.

import { Plug } from "lucide-react";
import { useState } from "react";
import type { Driver } from "../../ipc";
import { ActionRow } from "../../kit/Menu";
import { ErrorText } from "../../kit/notices";
import { useCloseSelf } from "../../kit/overlay";
import { Picker, PickerItem } from "../../kit/Picker";
import { search } from "../../kit/search";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { useClis } from "../../nodes/agent/clis";
import { KINDS } from "../../nodes/kinds";

interface TemplateProps {
  template: "review" | "diagnose";
  add(driver: Driver): Promise<unknown>;
}

export function TemplatePicker({ template, add }: TemplateProps) {
  const [query, setQuery] = useState("");
  const clis = useClis();
  const { submit, error } = useSubmit(add, useCloseSelf());
  const choices = [
    ...(clis.data ?? [])
      .filter(({ installed }) => installed)
      .map(({ driver, name }) => ({ id: driver, label: name, ...KINDS.agent, detail: t("agent.pick.hosted") })),
    { id: "external" as const, label: t("agent.pick.external"), icon: Plug, detail: t("transfer.template.external") },
  ].map((choice) => ({ ...choice, run: () => submit(choice.id) }));

  // The list waits for the CLIs, so that the first row does not change under the user's Enter.
  const isLoaded = clis.data ?? clis.error;
  const failure = error ?? clis.error;
  return (
    <Picker
      title={t(`transfer.template.${template}.name`)}
      placeholder={t("agent.pick.placeholder")}
      query={query}
      onQuery={setQuery}
      empty={t(isLoaded ? "common.noMatch" : "agent.looking")}
      footer={failure ? <ErrorText error={failure} /> : t(`transfer.template.${template}.summary`)}
    >
      {search(isLoaded ? choices : [], query).map((choice) => (
        <PickerItem key={choice.id} value={choice.id} onSelect={choice.run}>
          <ActionRow action={choice} detail={choice.detail} />
        </PickerItem>
      ))}
    </Picker>
  );
}
