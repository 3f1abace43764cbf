// Installs from a path or a git URL, and imports another host's folder.

import { CircleCheck, Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import { core, type HostFolder, type PluginHost, type PluginInstall, type PluginsInstalled } from "../../ipc";
import { Button } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { ErrorText } from "../../kit/notices";
import { baseName } from "../../kit/paths";
import { Rows } from "../../kit/Rows";
import { useSubmit } from "../../kit/useSubmit";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { formatList } from "../../locales/format";
import { trusting } from "./consent";
import type { Show } from "./Manager";
import { Review } from "./Review";

const HOSTS: PluginHost[] = ["crossbar", "xbar", "argos"];

export function Install({ imports, show }: { imports: HostFolder[]; show: Show }) {
  const [host, setHost] = useState<PluginHost>("xbar");
  const reviewOf = (path: string) => (close: () => void) => (
    <Review plugin={{ path, name: baseName(path) }} consent={trusting(path, "enable")} close={close} />
  );
  const installing = useInstall(({ paths }) => show(...paths.map(reviewOf)));
  const importing = useInstall();
  return (
    <div className="flex flex-col gap-6 p-4">
      <Part name="install" {...installing}>
        <Line
          name="install"
          isBusy={installing.isBusy}
          submit={(source) => installing.submit({ from: "source", source })}
        />
      </Part>
      <Part name="import" {...importing}>
        <Rows>
          {imports.map(({ host, folder, plugins }) => (
            <li key={folder} data-import={host} className="flex items-center gap-2 py-2 ps-3 pe-2">
              <div className="min-w-0 flex-1">
                <p className="flex items-baseline gap-2">
                  <span className="font-medium">{t(`plugins.hosts.${host}`)}</span>
                  <span dir="auto" className="truncate text-sm text-faint">
                    {folder}
                  </span>
                </p>
                <p className="line-clamp-2 text-sm wrap-anywhere text-muted">{formatList(plugins)}</p>
              </div>
              <Button
                small
                disabled={importing.isBusy}
                onClick={() => importing.submit({ from: "host", host, folder })}
              >
                {t("plugins.import.all", { count: plugins.length })}
              </Button>
            </li>
          ))}
        </Rows>
        <Line
          name="import"
          isBusy={importing.isBusy}
          submit={(folder) => importing.submit({ from: "host", host, folder })}
        >
          <Choice<PluginHost>
            label={t("plugins.import.host")}
            value={host}
            onChange={setHost}
            options={HOSTS.map((it) => [it, t(`plugins.hosts.${it}`)])}
          />
        </Line>
      </Part>
    </div>
  );
}

function useInstall(then?: (result: PluginsInstalled) => void) {
  const [result, setResult] = useState<PluginsInstalled>();
  const request = useSubmit(async (what: PluginInstall) => {
    setResult(undefined);
    const installed = await core.call("plugins_install", what);
    setResult(installed);
    then?.(installed);
  });
  return { ...request, result };
}

type Name = "install" | "import";

function Part(props: ReturnType<typeof useInstall> & { name: Name; children: ReactNode }) {
  const { name, result, error, isBusy, children } = props;
  return (
    <section data-part={name} aria-label={t(`plugins.${name}.title`)} className="flex flex-col gap-2">
      <div>
        <h3 className="font-medium">{t(`plugins.${name}.title`)}</h3>
        <p className="text-sm text-faint">{t(`plugins.${name}.about`)}</p>
      </div>
      {children}
      <ErrorText error={error} />
      <div role="status" className="flex flex-col gap-1 text-sm wrap-anywhere text-muted select-text empty:hidden">
        {isBusy && t(`plugins.${name}.busy`)}
        {result && (
          <p className="flex gap-2 text-ink">
            {result.paths.length > 0 && <CircleCheck size={14} className="mt-0.5 text-terminal" />}
            {result.paths.length > 0
              ? t(`plugins.${name}.done`, { names: result.paths.map(baseName) })
              : t("plugins.install.nothing")}
          </p>
        )}
        {result?.notes.map((note, index) => (
          <p key={index} className="flex gap-2">
            <Info size={14} className="mt-0.5" />
            <span className="min-w-0">
              <Worded text={note} />
            </span>
          </p>
        ))}
      </div>
    </section>
  );
}

function Line(props: { name: Name; isBusy: boolean; submit(text: string): void; children?: ReactNode }) {
  const { name, isBusy, submit, children } = props;
  const [text, setText] = useState("");
  return (
    <form
      className="flex gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        submit(text.trim());
      }}
    >
      {children}
      <input
        name={name}
        aria-label={t(`plugins.${name}.field`)}
        placeholder={t(`plugins.${name}.field`)}
        spellCheck={false}
        autoComplete="off"
        autoCapitalize="off"
        value={text}
        onChange={({ target }) => setText(target.value)}
        className="field font-mono [font-variant-ligatures:none] placeholder:font-sans"
      />
      <Button type="submit" disabled={isBusy || text.trim() === ""}>
        {t(`plugins.${name}.action`)}
      </Button>
    </form>
  );
}
