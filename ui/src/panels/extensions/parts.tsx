// What the browser's tabs share.

import clsx from "clsx";
import { ChevronRight, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ApiError, CoreEvent, ExtensionStatus, LanguageServer, NodeId } from "../../ipc";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Exact } from "../../kit/Exact";
import { ErrorText } from "../../kit/notices";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";

export interface TabProps {
  node: NodeId;
  /** What is typed in the search field. */
  query: string;
}

export const changesExtensions = ({ type }: CoreEvent) => ["extension", "trust", "config"].includes(type);

/** Whether each word of the query is in one of the texts. */
export function matches(query: string, ...texts: (string | undefined)[]): boolean {
  const all = texts.join("\n").toLowerCase();
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => all.includes(word));
}

interface FoldProps {
  summary: ReactNode;
  startsOpen?: boolean;
  /** Drawn only while it is open. */
  children: ReactNode;
}

export function Fold({ summary, startsOpen = false, children }: FoldProps) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? startsOpen;
  return (
    <div>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => choose(!isOpen)}
        className="group -ms-1 flex min-h-6 w-full items-center gap-1 rounded-sm px-1 text-start text-sm text-muted hover:bg-hover"
      >
        <ChevronRight size={12} className={isOpen ? "rotate-90" : undefined} />
        {summary}
      </button>
      {isOpen && <div className="flex flex-col gap-1.5 ps-4 pt-0.5 pb-1.5">{children}</div>}
    </div>
  );
}

export const Listing = ({ text }: { text: string }) => (
  <p dir="ltr" className="rounded-md border bg-canvas p-2 text-sm">
    <Exact text={text} />
  </p>
);

export const Path = ({ path }: { path: string }) => (
  <p className="text-xs wrap-anywhere text-faint select-text">{path}</p>
);

const STATUS_TEXT: Record<ExtensionStatus, string> = {
  disabled: "text-faint",
  missing: "text-faint",
  idle: "text-faint",
  starting: "text-muted",
  untrusted: "text-attention",
  ready: "text-terminal",
  failed: "text-danger",
};

interface ExtensionRowProps {
  state: Pick<LanguageServer, "name" | "file" | "status" | "problem" | "stderr" | "tree">;
  controls?: ReactNode;
  children?: ReactNode;
}

export function ExtensionRow({ state, controls, children }: ExtensionRowProps) {
  const { name, file, status, problem, stderr, tree } = state;
  return (
    <li data-extension={name} className="flex flex-col gap-1 px-3 py-2">
      <div className="flex min-h-6 items-center gap-2">
        <span dir="auto" className="truncate font-medium">
          {name}
        </span>
        <span data-status className={clsx("me-auto shrink-0 text-sm", STATUS_TEXT[status])}>
          {t(`extensions.status.${status}`)}
        </span>
        {controls}
      </div>
      {file && <Path path={file} />}
      {tree && <Path path={t("extensions.forTree", { tree })} />}
      {problem &&
        (status === "failed" ? (
          <ErrorText error={{ message: problem }} />
        ) : (
          <p className="text-sm wrap-anywhere text-muted select-text">
            <Worded text={problem} />
          </p>
        ))}
      {children}
      {stderr && (
        <Fold summary={t("extensions.stderr")} startsOpen={status === "failed"}>
          {/* Reversed, it opens at its end, where the cause is. */}
          <div tabIndex={0} className="flex max-h-40 flex-col-reverse overflow-y-auto">
            <Listing text={stderr.trimEnd()} />
          </div>
        </Fold>
      )}
    </li>
  );
}

type Tab = "mcp" | "skills" | "tools" | "languages";

/** Stands in for a list that has failed, has yet to come, or shows nothing. */
export function Absence(props: { tab: Tab; all?: unknown[]; shown: unknown[]; error?: ApiError }) {
  const { tab, all, shown, error } = props;
  if (error) return <ErrorText error={error} />;
  if (shown.length > 0) return null;
  return (
    <p role="status" className="py-4 text-center text-muted">
      {all?.length ? t("common.noMatch") : t(`extensions.${tab}.${all ? "none" : "loading"}`)}
    </p>
  );
}

const EXAMPLES: Record<Tab, string> = {
  mcp: `[mcp.browser]
command = ["npx", "-y", "@playwright/mcp"]

[mcp.tickets]
url = "https://tickets.example.com/mcp"
token_env = "TICKETS_TOKEN"`,
  skills: `---
description: Cuts a release. Use when asked to publish a version.
---

Run scripts/bump.sh, then follow checklist.md.`,
  tools: `[tools.order]
command = "~/bin/find-order"
description = "Finds an order by its number."
schema = { properties = { id = { type = "string" } } }`,
  languages: `[lsp.elixir]
command = ["elixir-ls"]
extensions = ["ex", "exs"]`,
};

export const HowToAdd = ({ tab, startsOpen }: { tab: Tab; startsOpen: boolean }) => (
  <Fold summary={t(`extensions.${tab}.add`)} startsOpen={startsOpen}>
    <p className="text-sm text-muted select-text">
      {t(`extensions.${tab}.how`)} {t("extensions.configPlace")}
    </p>
    <div dir="ltr" className="relative">
      <Listing text={EXAMPLES[tab]} />
      <div className="absolute end-1 top-1">
        <IconButton small icon={Copy} label={t("extensions.copyExample")} onClick={() => copy(`${EXAMPLES[tab]}\n`)} />
      </div>
    </div>
  </Fold>
);
