// Shows the model of a chat's agent, and opens the selector.

import { ChevronDown, Cpu, Server, Undo2, Wallet } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { apply } from "../../canvas/edits";
import { core, type NodeId } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { labelOf, useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { openOverlay, useCloseSelf } from "../../kit/overlay";
import { PickerItem } from "../../kit/Picker";
import { Switch } from "../../kit/Switch";
import { attempt } from "../../kit/toasts";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { useAbility, useAgent } from "../../nodes/chat/drivers";
import { withDefaultModel } from "./firstRun";
import { ModelPicker } from "./ModelPicker";
import { openProviders } from "./ProvidersDialog";
import { openSpending } from "./SpendingDialog";
import { defaultOf, type Offer, useKnownModels, useModels } from "./store";

export function openModelPicker(node: NodeId) {
  const agent = useCore.getState().nodes.get(node);
  const isBuiltin = agent?.kind === "agent" && agent.driver === "builtin";
  openOverlay(isBuiltin ? <BuiltinModels node={node} /> : <ProgramModels node={node} />);
}

/** The one that it is given, or else the one that its program says it uses. */
function useModelOf(node: NodeId) {
  const reported = useCore((state) => state.chats.get(node)?.model);
  return useAgent(node)?.model ?? reported;
}

export function ModelButton({ node }: { node: NodeId }) {
  const isBuiltin = useAgent(node)?.driver === "builtin";
  const canChoose = useAbility(node, "choose_model");
  const own = useModelOf(node);
  const followsDefault = isBuiltin && !own;
  const offer = useKnownModels(followsDefault);
  const id = own ?? (isBuiltin ? defaultOf(offer)?.id : undefined);
  const name = id && (
    <span dir="auto" className="truncate">
      {id.slice(id.indexOf("/") + 1)}
    </span>
  );

  if (!canChoose) {
    return (
      id && (
        <span data-model title={id} className="flex min-w-0 items-center gap-1 px-2 text-sm text-faint">
          <Cpu size={12} />
          {name}
        </span>
      )
    );
  }
  const isLacking = isBuiltin && !id && (offer.models ?? offer.error) !== undefined;
  const needsProvider = isLacking && offer.providers?.length === 0;
  return (
    <Button
      small
      data-model
      look={isLacking ? "attention" : "quiet"}
      icon={Cpu}
      title={id}
      aria-haspopup="dialog"
      aria-label={id && t("models.button.named", { id })}
      className="min-w-0 shrink! phone:[&>svg]:hidden"
      onClick={() => (needsProvider ? attempt(withDefaultModel()) : openModelPicker(node))}
    >
      {name ?? t(`models.button.${needsProvider ? "setUp" : isLacking ? "choose" : "unknown"}`)}
      <ChevronDown size={12} />
    </Button>
  );
}

interface AgentModelsProps {
  node: NodeId;
  offer: Offer;
  /** The row that takes the agent's own model away. */
  withoutOwn: string;
  /** Runs once the agent has the model. */
  then?(id: string): Promise<unknown>;
  children?: ReactNode;
}

function AgentModels({ node, offer, withoutOwn, then, children }: AgentModelsProps) {
  const agent = useAgent(node);
  const current = useModelOf(node) ?? defaultOf(offer)?.id;
  const { submit, error } = useSubmit(async (model: string | null) => {
    await apply(updateNode(node, { model }));
    if (model) await then?.(model);
  }, useCloseSelf());
  return (
    <ModelPicker
      title={t("models.picker.title", { label: labelOf(node) })}
      offer={offer}
      current={current}
      choose={submit}
      pinned={
        agent?.model && (
          <PickerItem value="default" onSelect={() => submit(null)}>
            <Undo2 size={14} className="text-muted" />
            <span dir="auto" className="truncate">
              {withoutOwn}
            </span>
          </PickerItem>
        )
      }
    >
      <ErrorText error={error} />
      {children}
    </ModelPicker>
  );
}

function BuiltinModels({ node }: { node: NodeId }) {
  const offer = useModels();
  const [makesDefault, setMakesDefault] = useState(false);
  const id = defaultOf(offer)?.id;
  const own = useAgent(node)?.model ?? id;
  const lacksContext = offer.models?.some((model) => model.id === own && !model.context && !model.problem);
  return (
    <AgentModels
      node={node}
      offer={offer}
      withoutOwn={id ? t("models.picker.follow", { id }) : t("models.picker.followNone")}
      then={makesDefault ? (model) => core.call("models_set_default", { model }) : undefined}
    >
      {own && lacksContext && <p className="wrap-anywhere">{t("models.picker.assumedContext", { id: own })}</p>}
      {/* The search field keeps the keyboard. */}
      <div className="flex flex-wrap items-center gap-x-1 gap-y-2" onMouseDown={(event) => event.preventDefault()}>
        <span className="me-auto text-muted max-sm:w-full">
          <Switch label={t("models.picker.makeDefault")} isOn={makesDefault} onChange={setMakesDefault} />
        </span>
        <Button small look="quiet" icon={Wallet} onClick={() => openSpending(node)}>
          {t("models.spending.short")}
        </Button>
        <Button small look="quiet" icon={Server} onClick={openProviders}>
          {t("models.providers.short")}
        </Button>
      </div>
    </AgentModels>
  );
}

function ProgramModels({ node }: { node: NodeId }) {
  const { data: models, error } = useLiveQuery(
    useCallback(() => core.call("chats_models", { node }), [node]),
    useCallback((event) => event.type === "chat_status" && event.status.node === node, [node]),
  );
  const offer = { models, error, isLoading: !models && !error };
  return (
    <AgentModels node={node} offer={offer} withoutOwn={t("models.picker.followProgram")}>
      <p>{t("models.picker.ofProgram")}</p>
    </AgentModels>
  );
}
