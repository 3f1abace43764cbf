// Asks which agent to add: an installed CLI, an external one, or any command.

import { Copy, Plug, SquareChevronRight } from "lucide-react";
import { useState } from "react";
import { split } from "shlex";
import type { Origin } from "../../canvas/edits";
import type { AgentCli, Role } from "../../ipc";
import { copy } from "../../kit/clipboard";
import { FormDialog } from "../../kit/Dialog";
import { type Action, ActionRow } from "../../kit/Menu";
import { ErrorText } from "../../kit/notices";
import { openOverlay, useCloseSelf } from "../../kit/overlay";
import { Picker, PickerGroup, PickerItem } from "../../kit/Picker";
import { search } from "../../kit/search";
import { Switch } from "../../kit/Switch";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { KINDS } from "../kinds";
import { addAgent, addChosen } from "./add";
import { useClis } from "./clis";

type Choice = Action & { detail: string };

export function AgentPicker({ origin }: { origin: Origin }) {
  const [query, setQuery] = useState("");
  const [role, setRole] = useState<Role>();
  const clis = useClis();
  const { submit: add, error } = useSubmit((cli?: AgentCli) => addChosen(cli, origin, role), useCloseSelf());

  const choice = (cli: AgentCli): Choice => {
    const { driver, name, installed, install } = cli;
    return installed
      ? { id: driver, label: name, ...KINDS.agent, detail: t("agent.pick.hosted"), run: () => add(cli) }
      : { id: driver, label: name, icon: Copy, detail: install, run: () => copy(install) };
  };
  const found = (installed: boolean) => (clis.data ?? []).filter((cli) => cli.installed === installed).map(choice);
  const others: Choice[] = [
    {
      id: "external",
      label: t("agent.pick.external"),
      icon: Plug,
      detail: t("agent.pick.externalDetail"),
      run: () => add(),
    },
    {
      id: "command",
      label: t("agent.pick.command"),
      icon: SquareChevronRight,
      detail: t("agent.pick.commandDetail"),
      run: () => openOverlay(<CommandDialog role={role} origin={origin} />),
    },
  ];
  const group = (heading: string, choices: Choice[]) => (
    <PickerGroup heading={heading}>
      {search(choices, query).map((it) => (
        <PickerItem key={it.id} value={it.id} onSelect={it.run}>
          <ActionRow action={it} detail={it.detail} />
        </PickerItem>
      ))}
    </PickerGroup>
  );

  // The list waits for the CLIs, so that the first row does not change under the user's Enter.
  const isLoaded = clis.data ?? clis.error;
  const failure = error ?? clis.error;
  return (
    <Picker
      title={t("agent.pick.title")}
      placeholder={t("agent.pick.placeholder")}
      query={query}
      onQuery={setQuery}
      empty={t(isLoaded ? "common.noMatch" : "agent.looking")}
      footer={
        <div className="flex flex-col gap-2">
          <ErrorText error={failure} />
          {/* The search field keeps the keyboard. */}
          <div className="flex items-center justify-between gap-4" onMouseDown={(event) => event.preventDefault()}>
            <span className="text-muted">
              <Switch
                label={t("reviewer.add")}
                isOn={role !== undefined}
                onChange={(isOn) => setRole(isOn ? "reviewer" : undefined)}
              />
            </span>
            {t("reviewer.short")}
          </div>
        </div>
      }
    >
      {isLoaded && (
        <>
          {group(t("agent.pick.installed"), found(true))}
          {group(t("agent.pick.own"), others)}
          {group(t("agent.pick.missing"), found(false))}
        </>
      )}
    </Picker>
  );
}

function CommandDialog({ role, origin }: { role?: Role; origin: Origin }) {
  const [line, setLine] = useState("");
  return (
    <FormDialog
      title={t("agent.command.title")}
      description={t("agent.command.description")}
      action={t("agent.command.start")}
      isIncomplete={line.trim() === ""}
      submit={() => addAgent({ driver: "command", command: split(line), role }, origin)}
    >
      <input
        aria-label={t("agent.command.label")}
        placeholder={t("agent.command.example")}
        spellCheck={false}
        value={line}
        onChange={(event) => setLine(event.target.value)}
        className="field font-mono"
      />
    </FormDialog>
  );
}
