// An agent's conversations as trees, with a search.

import { FolderInput } from "lucide-react";
import { type KeyboardEvent, useCallback, useState } from "react";
import { core, type NodeId, type Session } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { Dialog, Section } from "../../../kit/Dialog";
import { ErrorText } from "../../../kit/notices";
import { closeOverlay, openOverlay, useCloseSelf } from "../../../kit/overlay";
import { SEARCH_FIELD, SearchHeader } from "../../../kit/SearchHeader";
import { attempt } from "../../../kit/toasts";
import { useQuery } from "../../../kit/useQuery";
import { useSettled } from "../../../kit/useSettled";
import { useSubmit } from "../../../kit/useSubmit";
import { t } from "../../../locales";
import { useAbility } from "../drivers";
import { sessionActions, showSession } from "./actions";
import { Row, SessionRow } from "./SessionRow";
import { useSessions } from "./store";
import { type Branch, familyOf, flatten, toTrees } from "./tree";

const PAGE = 50;
const TYPING_MS = 120;

interface Props {
  node: NodeId;
  /** Only this conversation's tree. */
  around?: Session;
  search?: string;
}

export const openSessions = (props: Props) => openOverlay(<SessionsDialog {...props} />);

/** The arrow keys move between the search field and the rows. */
function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, [data-session]")];
  const at = stops.findIndex((stop) => stop === event.target);
  if (!step || at < 0) return;
  event.preventDefault();
  stops.at((at + step) % stops.length)?.focus();
}

function SessionsDialog({ node, around, search: first = "" }: Props) {
  const [typed, setTyped] = useState(first);
  const search = useSettled(typed.trim(), TYPING_MS);
  const { all, error } = useSessions();
  const nodes = useCore((state) => state.nodes);
  const canAdopt = useAbility(node, "adopt") && !around;
  const matches = useQuery(
    useCallback(async () => {
      if (search) return new Set((await core.call("sessions_list", { search })).map(({ id }) => id));
    }, [search]),
  );

  const family = around && familyOf(around, all?.values() ?? []);
  const within = family ? flatten([family]).map(({ session }) => session) : [...(all?.values() ?? [])];
  const shown = within.filter(({ id }) => matches.data?.has(id) ?? true);
  const own = toTrees(shown.filter((session) => session.node === node));
  const ofRemoved = toTrees(shown.filter((session) => !nodes.has(session.node)));
  const title = around ? t("sessions.branches") : t("sessions.titleOf", { label: nodes.get(node)?.label });
  const reopen = () => openSessions({ node, around, search });

  return (
    <Dialog wide title={title}>
      <div role="presentation" onKeyDown={moveFocus}>
        <SearchHeader>
          <input
            value={typed}
            aria-label={t("sessions.search")}
            placeholder={t("sessions.search")}
            onChange={({ target }) => setTyped(target.value)}
            className={SEARCH_FIELD}
          />
          <span dir="auto" aria-hidden className="max-w-2/5 truncate text-sm text-faint phone:hidden">
            {title}
          </span>
        </SearchHeader>
        <div className="flex max-h-[min(480px,60vh)] flex-col gap-3 overflow-y-auto p-2 [&_h2]:px-2">
          <ErrorText error={error ?? matches.error} />
          {own.length > 0 && <Trees node={node} trees={own} reopen={reopen} />}
          {all && own.length === 0 && (
            <p className="p-4 text-center text-muted">{t(search ? "sessions.noMatch" : "sessions.none")}</p>
          )}
          {canAdopt && <Found node={node} search={search} />}
          {ofRemoved.length > 0 && (
            <Section title={t("sessions.ofRemoved")}>
              <Trees node={node} trees={ofRemoved} reopen={reopen} />
            </Section>
          )}
        </div>
      </div>
    </Dialog>
  );
}

/** The first rows of a long list, and the button that shows more. */
function usePage<Item>(items: Item[]) {
  const [limit, setLimit] = useState(PAGE);
  const count = Math.min(PAGE, items.length - limit);
  const more = count > 0 && (
    <Button small look="quiet" className="self-center" onClick={() => setLimit(limit + PAGE)}>
      {t("sessions.more", { count })}
    </Button>
  );
  return [items.slice(0, limit), more] as const;
}

function Trees({ node, trees, reopen }: { node: NodeId; trees: Branch[]; reopen(): void }) {
  const [rows, more] = usePage(flatten(trees));
  return (
    <>
      <ul>
        {rows.map(({ session, depth }) => (
          <SessionRow
            key={session.id}
            session={session}
            depth={depth}
            actions={() => sessionActions(session, reopen)}
            onOpen={() => {
              closeOverlay();
              attempt(showSession(node, session));
            }}
          />
        ))}
      </ul>
      {more}
    </>
  );
}

function Found({ node, search }: { node: NodeId; search: string }) {
  const { data, error } = useQuery(useCallback(() => core.call("sessions_find", { node }), [node]));
  const adoption = useSubmit((id: string) => core.call("sessions_adopt", { node, id }), useCloseSelf());
  const [rows, more] = usePage(data?.filter(({ title }) => title.toLowerCase().includes(search.toLowerCase())) ?? []);
  if (data && rows.length === 0) return null;
  return (
    <Section title={t("sessions.found")}>
      <ErrorText error={error ?? adoption.error} />
      {(adoption.isBusy || !(data ?? error)) && <p className="px-2 text-muted">{t("sessions.finding")}</p>}
      <ul>
        {rows.map(({ id, title, updated_at }) => (
          <Row
            key={id}
            icon={FolderInput}
            title={title || t("sessions.untitled")}
            at={updated_at}
            onOpen={() => adoption.submit(id)}
          />
        ))}
      </ul>
      {more}
    </Section>
  );
}
