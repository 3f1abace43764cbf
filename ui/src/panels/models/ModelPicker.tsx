// Searches models, under their providers. Only a page of each is drawn, since one provider can have hundreds.

import { Check, ChevronDown, Plus } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { ListedModel } from "../../ipc";
import { memo } from "../../kit/memo";
import { ErrorText } from "../../kit/notices";
import { Picker, PickerGroup, PickerItem } from "../../kit/Picker";
import { t } from "../../locales";
import { groupModels, type ModelGroup, unlisted } from "./groups";
import { Legend, ModelFacts } from "./ModelFacts";
import type { Offer } from "./store";

const FIRST_PAGE = 12;
const NEXT_PAGE = 50;

interface ModelPickerProps {
  title: string;
  offer: Offer;
  /** As `provider/model`. */
  current?: string;
  /** Rows that come first while nothing is typed. */
  pinned?: ReactNode;
  choose(id: string): void;
  /** The rest of the footer. */
  children?: ReactNode;
}

export function ModelPicker({ title, offer, current, pinned, choose, children }: ModelPickerProps) {
  const { providers = [], models, error, isLoading } = offer;
  const [query, setQuery] = useState("");
  const groups = useMemo(() => groupModels(models ?? [], query), [models, query]);
  const isSearching = query.trim() !== "";
  const inUse = models?.find(({ id }) => id === current);
  // Until the providers have answered, nobody can say that a name is not listed.
  const typed = models && !(isLoading && groups.length === 0) ? unlisted(providers, models, query) : [];
  const empty = isLoading ? "asking" : isSearching ? "noMatch" : offer.providers?.length ? "noneListed" : "none";

  return (
    <Picker
      title={title}
      placeholder={t("models.picker.placeholder", { title })}
      query={query}
      onQuery={setQuery}
      empty={t(`models.picker.${empty}`)}
      footer={
        // The list would take an Enter that is meant for a button.
        <div className="flex flex-col gap-2" onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}>
          {groups.length > 0 && <Legend />}
          <ErrorText error={error} />
          {providers.map(({ name, problem }) => problem && <ErrorText key={name} error={{ message: problem }} />)}
          {children}
        </div>
      }
    >
      {!isSearching && models && (
        <>
          {inUse && (
            <PickerItem value="in use" onSelect={() => choose(inUse.id)}>
              <ModelRow isCurrent model={inUse} name={inUse.provider ? inUse.id : inUse.model} />
            </PickerItem>
          )}
          {pinned}
        </>
      )}
      {groups.map((group) => (
        <Group key={group.provider} {...group} current={current} choose={choose} />
      ))}
      <PickerGroup heading={t("models.picker.unlisted")}>
        {typed.map((id) => (
          <PickerItem key={id} value={`unlisted ${id}`} onSelect={() => choose(id)}>
            <Plus size={14} className="text-muted" />
            <span className="truncate">{t("models.picker.use", { id })}</span>
          </PickerItem>
        ))}
      </PickerGroup>
    </Picker>
  );
}

function Group({ provider, models, current, choose }: ModelGroup & Pick<ModelPickerProps, "current" | "choose">) {
  const [limit, setLimit] = useState(FIRST_PAGE);
  const isStale = models.some((model) => model.problem);
  const heading = t(`models.picker.${isStale ? "staleGroup" : "group"}`, {
    provider: provider || t("models.picker.noProvider"),
    count: models.length,
  });
  const count = models.length - limit;
  return (
    <PickerGroup heading={heading}>
      {models.slice(0, limit + 1).map((model, index) => {
        // The row that shows more turns into the next model, so the keyboard stays where it was.
        const isMore = index === limit && count > 1;
        return (
          <PickerItem
            key={model.id}
            value={`model ${model.id}`}
            onSelect={() => (isMore ? setLimit(limit + NEXT_PAGE) : choose(model.id))}
          >
            {isMore ? (
              <>
                <ChevronDown size={14} className="text-faint" />
                <span className="text-muted">{t("models.picker.more", { count })}</span>
              </>
            ) : (
              <ModelRow model={model} name={model.model} isCurrent={model.id === current} />
            )}
          </PickerItem>
        );
      })}
    </PickerGroup>
  );
}

const ModelRow = memo(({ model, name, isCurrent }: { model: ListedModel; name: string; isCurrent: boolean }) => (
  <>
    <span className="w-3.5 shrink-0">
      {isCurrent && <Check size={14} role="img" aria-label={t("models.picker.inUse")} className="text-accent" />}
    </span>
    <span className="flex min-w-0 flex-1 gap-x-2 py-1 max-sm:flex-col sm:items-center">
      <span className="flex min-w-0 flex-1 items-center gap-2">
        <span dir="auto" title={model.id} className="truncate">
          {name}
        </span>
        {model.is_default && (
          <span className="shrink-0 rounded-sm border border-line-strong px-1 text-xs text-muted">
            {t("models.picker.default")}
          </span>
        )}
      </span>
      <ModelFacts model={model} />
    </span>
  </>
));
