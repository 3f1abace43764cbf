// What is known of a model, in columns. What nobody has said is shown as unknown, and never as a no.

import clsx from "clsx";
import { Brain, Eye, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import type { ListedModel, ModelPrice } from "../../ipc";
import { t } from "../../locales";
import { showDollars, showWindow } from "./amounts";

const ABILITIES = [
  ["tools", Wrench],
  ["vision", Eye],
  ["reasoning", Brain],
] as const;

const UNKNOWN = "?";

const Fact = ({ says, className, children }: { says: string; className: string; children: ReactNode }) => (
  <span role="img" aria-label={says} title={says} className={clsx("flex shrink-0 whitespace-nowrap", className)}>
    {children}
  </span>
);

function describePrice(price?: ModelPrice): [says: string, shown: string] {
  if (!price) return [t("models.facts.price.unknown"), UNKNOWN];
  if (price.input === 0 && price.output === 0) return [t("models.facts.price.free"), t("models.facts.price.free")];
  const [input, output] = [showDollars(price.input), showDollars(price.output)];
  return [t("models.facts.price.known", { input, output }), `${input} / ${output}`];
}

export function ModelFacts({ model }: { model: ListedModel }) {
  const { context } = model;
  const facts = [context, model.price, ...ABILITIES.map(([ability]) => model[ability])];
  if (facts.every((fact) => fact === undefined)) {
    return <span className="shrink-0 text-sm text-faint">{t("models.facts.noneKnown")}</span>;
  }
  const [priceSays, price] = describePrice(model.price);
  return (
    <span className="flex shrink-0 items-center gap-1 text-sm text-faint tabular-nums">
      <Fact
        says={context ? t("models.facts.context.known", { tokens: context }) : t("models.facts.context.unknown")}
        className={clsx("me-2 w-11 sm:justify-end", context && "text-muted")}
      >
        {context ? showWindow(context) : UNKNOWN}
      </Fact>
      {ABILITIES.map(([ability, Icon]) => {
        const has = model[ability];
        const says = t(`models.facts.${ability}.${has === undefined ? "unknown" : has ? "yes" : "no"}`);
        return (
          <Fact key={ability} says={says} className="w-4 justify-center">
            {has ? <Icon size={13} className="text-muted" /> : has === false ? "–" : UNKNOWN}
          </Fact>
        );
      })}
      <Fact says={priceSays} className={clsx("ms-2 min-w-22 sm:justify-end", model.price && "text-muted")}>
        {price}
      </Fact>
    </span>
  );
}

export const Legend = () => (
  <p className="flex flex-wrap items-center gap-x-3 text-xs">
    <span>{t("models.facts.context.name")}</span>
    {ABILITIES.map(([ability, Icon]) => (
      <span key={ability} className="flex items-center gap-1">
        <Icon size={11} />
        {t(`models.facts.${ability}.name`)}
      </span>
    ))}
    <span>{t("models.facts.price.name")}</span>
    <span>{t("models.facts.unknown", { mark: UNKNOWN })}</span>
  </p>
);
