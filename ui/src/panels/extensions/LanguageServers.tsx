// The language servers that are installed or defined.

import { commandLine } from "../../canvas/transfer/review";
import { core } from "../../ipc";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { Rows } from "../../kit/Rows";
import { attempt } from "../../kit/toasts";
import { useLiveQuery } from "../../kit/useLiveQuery";
import { t } from "../../locales";
import { Absence, changesExtensions, ExtensionRow, HowToAdd, matches, type TabProps } from "./parts";
import { TrustPanel } from "./TrustPanel";
import { Withheld } from "./Withheld";

const listServers = () => core.call("lsp_list", {});

export function LanguageServers({ node, query }: TabProps) {
  const { data, error, reload } = useLiveQuery(listServers, changesExtensions);
  const shown = data?.filter(({ name, extensions }) => matches(query, name, ...extensions)) ?? [];
  const stop = (name: string) => (
    <Button small onClick={() => attempt(core.call("lsp_stop", { name }).then(reload))}>
      {t("extensions.languages.stop")}
    </Button>
  );
  return (
    <>
      <Withheld node={node} from={data} />
      {!!data?.length && <TrustPanel isForLanguages />}
      <Absence tab="languages" all={data} shown={shown} error={error} />
      <Rows>
        {shown.map((it) => (
          <ExtensionRow
            key={[it.name, it.tree].join()}
            state={it}
            controls={(it.status === "ready" || it.status === "starting") && stop(it.name)}
          >
            <p className="text-sm text-muted">
              <Exact text={commandLine(it.command)} />
            </p>
            <p className="text-sm text-faint">{it.extensions.map((ending) => `.${ending}`).join(" ")}</p>
          </ExtensionRow>
        ))}
      </Rows>
      <HowToAdd tab="languages" startsOpen={data?.length === 0} />
    </>
  );
}
