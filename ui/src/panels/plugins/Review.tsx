// Shows a plugin's source exactly, and asks whether it may run.

import { Fragment, type ReactNode, useCallback } from "react";
import { core, type Plugin, type SourceFile, toApiError } from "../../ipc";
import { Button } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { describeSize } from "../../nodes/document/bytes";
import type { Consent } from "./consent";
import { Awaited, Buttons, Heading } from "./Page";

interface ReviewProps {
  plugin: Pick<Plugin, "path" | "name">;
  consent?: Consent;
  close(): void;
}

export function Review({ plugin: { path, name }, consent, close }: ReviewProps) {
  // It does not follow the file, which could otherwise change between the reading and the click.
  const source = useQuery(useCallback(() => core.call("plugins_source", { path }), [path]));
  const { submit, error, isBusy } = useSubmit(async (work: Promise<unknown>) => {
    await work.catch((cause) => {
      if (toApiError(cause).code !== "conflict") throw cause;
      source.reload();
      throw new Error(t("plugins.source.overtaken"));
    });
  }, close);
  const { data } = source;
  return (
    <>
      <Heading
        title={t(consent ? "plugins.source.ask" : "plugins.source.title", { name })}
        about={consent && t(consent.to === "rerun" ? "plugins.source.changed" : "plugins.source.warning")}
      />
      <Source files={data?.files} path={path}>
        <Awaited error={source.error} retry={source.reload} />
      </Source>
      <Buttons error={error}>
        <Button onClick={close}>
          {t(!consent ? "common.close" : consent.to === "enable" ? "plugins.source.leave" : "common.cancel")}
        </Button>
        {consent && (
          <Button
            look="primary"
            disabled={!data || isBusy}
            // The second click of a double one would agree to the next plugin, unread.
            onClick={({ detail }) => data && detail < 2 && submit(consent.agree(data.digest))}
          >
            {t(`plugins.source.agree.${consent.to}`)}
          </Button>
        )}
      </Buttons>
    </>
  );
}

/** It takes the keyboard first, so that an Enter meant for the picker agrees to nothing. */
const takeKeyboard = (element: HTMLElement | null) => void setTimeout(() => element?.focus({ preventScroll: true }));

interface SourceProps {
  files?: SourceFile[];
  /** Shown in place of the first file's name. */
  path?: string;
  /** Shown until there are files. */
  children?: ReactNode;
}

export const Source = ({ files, path, children }: SourceProps) => (
  <div
    ref={takeKeyboard}
    data-source
    role="group"
    tabIndex={0}
    aria-label={t("plugins.source.name")}
    className="min-h-24 overflow-y-auto border-t bg-canvas text-sm -outline-offset-1! focus-visible:outline-1!"
  >
    {files?.map(({ name, bytes, text }, index) => (
      <Fragment key={name}>
        <h3 className="flex justify-between gap-4 border-b px-4 py-1.5 text-muted not-first:border-t [&_code]:font-sans">
          <Exact text={(index === 0 && path) || name} />
          <span className="shrink-0 text-faint">{describeSize(bytes)}</span>
        </h3>
        <p dir={text === undefined ? undefined : "ltr"} className="px-4 py-3 [tab-size:4]">
          {text === undefined ? (
            <span className="text-danger">{t("plugins.source.binary")}</span>
          ) : (
            <Exact text={text.replaceAll("\r\n", "\n").replace(/\n$/, "")} />
          )}
        </p>
      </Fragment>
    )) ?? children}
  </div>
);
