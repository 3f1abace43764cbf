// Plan mode, and the ways of working that the agent's own program has.

import clsx from "clsx";
import { ListTodo, SlidersHorizontal } from "lucide-react";
import { core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button, Tip } from "../../../kit/Button";
import { Menu } from "../../../kit/Menu";
import { t } from "../../../locales";
import { useCurrentSession } from "../sessions/store";
import { planCommand, setPlan } from "./commands";
import { draftOf } from "./drafts";
import { focusField } from "./field";

export function PlanToggle({ node }: { node: NodeId }) {
  const isOn = useCurrentSession(node)?.plan ?? false;
  return (
    <Tip label={t("composer.plan.hint")} action={planCommand()}>
      <Button
        small
        look="quiet"
        icon={ListTodo}
        aria-label={t("composer.plan.name")}
        aria-pressed={isOn}
        onClick={() => setPlan(node, !isOn).catch(draftOf(node).fail)}
        className={clsx("@max-md:px-1.5", isOn && "bg-match text-ink!")}
      >
        <span className="@max-md:hidden">{t("composer.plan.short")}</span>
      </Button>
    </Tip>
  );
}

export function ModeMenu({ node }: { node: NodeId }) {
  const { modes = [], mode } = useCore(({ chats }) => chats.get(node)) ?? {};
  if (modes.length < 2) return null;
  const current = modes.find(({ id }) => id === mode);
  const actions = () =>
    modes.map(({ id, name }) => ({
      id,
      label: name,
      icon: SlidersHorizontal,
      isChecked: id === mode,
      run() {
        focusField(node);
        core.call("chats_set_mode", { node, mode: id }).catch(draftOf(node).fail);
      },
    }));
  const label = current ? t("composer.mode.current", { name: current.name }) : t("composer.mode.name");
  return (
    <Menu align="start" heading={t("composer.mode.name")} actions={actions}>
      <Tip label={current?.description || label}>
        <Button small look="quiet" icon={SlidersHorizontal} aria-label={label} className="max-w-32 @max-md:px-1.5">
          <span dir="auto" className="truncate @max-md:hidden">
            {current?.name ?? label}
          </span>
        </Button>
      </Tip>
    </Menu>
  );
}
