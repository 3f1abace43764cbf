// Asks which agent to add: the built-in one, an installed program, an external one, or any command.

import { Copy, MessagesSquare, Plug, SquareChevronRight } from "lucide-react";
import { useState } from "react";
import type { Origin } from "../../canvas/edits";
import type { AgentCli, ChatProgram, Role } from "../../ipc";
import { copy } from "../../kit/clipboard";
import { FormDialog } from "../../kit/Dialog";
import { type Action, ActionRow } from "../../kit/Menu";
import { ErrorText } from "../../kit/notices";
import { openOverlay, useCloseSelf } from "../../kit/overlay";
import { Picker, PickerGroup, PickerItem } from "../../kit/Picker";
import { search } from "../../kit/search";
import { Switch } from "../../kit/Switch";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { KINDS } from "../kinds";
import { addAgent, addBuiltin, addChosen, addProgram } from "./add";
import { listChatPrograms, listClis } from "./clis";
import { readWords } from "./words";

type Choice = Action & { detail: string };
type Commanded = "command" | "acp";

const CHAT = { ...KINDS.agent, icon: MessagesSquare };

const listPrograms = () => Promise.all([listClis(), listChatPrograms()]);

const missing = (id: string, label: string, install: string): Choice => ({
  id,
  label,
  icon: Copy,
  detail: install,
  run: () => copy(install),
});

export function AgentPicker({ origin }: { origin: Origin }) {
  const [query, setQuery] = useState("");
  const [role, setRole] = useState<Role>();
  const found = useQuery(listPrograms);
  const [clis, programs] = found.data ?? [[], []];
  const { submit, error, isBusy } = useSubmit((add: () => Promise<unknown>) => add(), useCloseSelf());

  function ofCli(cli: AgentCli): Choice {
    const { driver: id, name: label } = cli;
    const run = () => submit(() => addChosen(cli, origin, role));
    return cli.installed
      ? { id, label, ...KINDS.agent, detail: t("agent.pick.hosted"), run }
      : missing(id, label, cli.install);
  }
  function ofProgram(program: ChatProgram): Choice {
    const [id, label] = [`chat ${program.name}`, t("agent.pick.inChat", { name: program.name })];
    const detail = program.command?.join(" ") ?? t("agent.pick.piDetail");
    const run = () => submit(() => addProgram(program, origin, role));
    return program.installed ? { id, label, ...CHAT, detail, run } : missing(id, label, program.install);
  }
  const comesWithCli = ({ install }: ChatProgram) => clis.some((cli) => cli.install === install);
  const where = (installed: boolean) => [
    ...clis.filter((it) => it.installed === installed).map(ofCli),
    ...programs.filter((it) => it.installed === installed && (installed || !comesWithCli(it))).map(ofProgram),
  ];
  const builtin: Choice = {
    id: "builtin",
    label: t("agent.pick.builtin"),
    ...CHAT,
    detail: t("agent.pick.builtinDetail"),
    run: () => submit(() => addBuiltin(origin, role)),
  };
  const ofCommand = (driver: Commanded, icon: Choice["icon"]): Choice => ({
    id: driver,
    label: t(`agent.pick.${driver}`),
    icon,
    detail: t(`agent.pick.${driver}Detail`),
    run: () => openOverlay(<CommandDialog driver={driver} role={role} origin={origin} />),
  });
  const others: Choice[] = [
    {
      id: "external",
      label: t("agent.pick.external"),
      icon: Plug,
      detail: t("agent.pick.externalDetail"),
      run: () => submit(() => addChosen(undefined, origin, role)),
    },
    ofCommand("command", SquareChevronRight),
    ofCommand("acp", MessagesSquare),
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
  const isLoaded = found.data ?? found.error;
  const failure = error ?? found.error;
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
          {isBusy && <p role="status">{t("agent.pick.adding")}</p>}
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
          {group(t("agent.pick.installed"), [...where(true), builtin])}
          {group(t("agent.pick.own"), others)}
          {group(t("agent.pick.missing"), where(false))}
        </>
      )}
    </Picker>
  );
}

function CommandDialog({ driver, role, origin }: { driver: Commanded; role?: Role; origin: Origin }) {
  const [line, setLine] = useState("");
  return (
    <FormDialog
      title={t(`agent.${driver}.title`)}
      description={t(`agent.${driver}.description`)}
      action={t("agent.command.start")}
      isIncomplete={line.trim() === ""}
      submit={() => addAgent({ driver, command: readWords(line, "command"), role }, origin)}
    >
      <input
        aria-label={t("agent.command.label")}
        placeholder={t(`agent.${driver}.example`)}
        spellCheck={false}
        value={line}
        onChange={(event) => setLine(event.target.value)}
        className="field font-mono"
      />
    </FormDialog>
  );
}
