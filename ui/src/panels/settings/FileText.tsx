// Edits config.toml as text. It is checked while it is typed, and never saved over a change made meanwhile.

import { Copy, FileWarning } from "lucide-react";
import { useCallback, useEffect, useState } from "react";
import { type ConfigFile, core } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Banner } from "../../kit/notices";
import { useQuery } from "../../kit/useQuery";
import { useSettled } from "../../kit/useSettled";
import { useSubmit } from "../../kit/useSubmit";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { Buttons } from "../plugins/Page";
import { discard, textOf, type, useDraft } from "./draft";
import { SeverityIcon } from "./MistakeNotice";
import { TomlEditor } from "./TomlEditor";

const CHECK_AFTER_MS = 300;

export function FileText({ file, line, takesFocus }: { file: ConfigFile; line?: number; takesFocus: boolean }) {
  /** The version that was last saved over from here, which `file` may still be. */
  const [previous, setPrevious] = useState<string>();
  const kept = useDraft().draft;
  const draft = kept?.isWritten && file.version !== previous ? undefined : kept;
  const [goal, setGoal] = useState(takesFocus ? { line } : undefined);
  const text = draft?.text ?? textOf(file);
  const isSaved = text === textOf(file);
  useEffect(() => (kept && isSaved ? discard() : undefined), [kept, isSaved]);

  const settled = useSettled(text, CHECK_AFTER_MS);
  const checked = useQuery(useCallback(() => core.call("config_check", { text: settled }), [settled]));
  const problems = (!isSaved && checked.data) || file.problems;

  const { submit, error, clearError, isBusy } = useSubmit(async () => {
    if (!draft) return;
    setPrevious(draft.version);
    const { version } = await core.call("config_write", { text, version: draft.version });
    // What was typed meanwhile goes on from the saved text.
    useDraft.setState(({ draft: now }) => ({
      draft: now && { text: now.text, version, isWritten: now.text === text },
    }));
  });
  const isOutdated = draft && !isSaved && !isBusy && ![draft.version, previous].includes(file.version);

  return (
    <>
      <div className="flex shrink-0 items-center gap-1 px-4 pb-2 text-sm text-muted">
        <bdi dir="ltr" title={file.path} className="truncate select-text">
          {file.path}
        </bdi>
        <IconButton small icon={Copy} label={t("document.copyPath")} onClick={() => copy(file.path)} />
      </div>
      <TomlEditor {...{ text, problems, goal }} save={submit} onChange={(typed) => (clearError(), type(typed, file))} />
      {problems.length > 0 && (
        <ul aria-label={t("settings.file.mistakes")} className="max-h-32 shrink-0 overflow-y-auto border-t p-1 text-sm">
          {problems.map((problem, index) => (
            <li key={index}>
              <button
                type="button"
                onClick={() => setGoal({ line: problem.line })}
                className="flex w-full items-baseline gap-2 rounded-sm px-3 py-1 text-start -outline-offset-2 hover:bg-hover"
              >
                <SeverityIcon severity={problem.severity} className="mt-0.5 self-start" />
                {problem.line && (
                  <span className="shrink-0 font-medium">{t("settings.file.line", { line: problem.line })}</span>
                )}
                <span dir="auto" className="wrap-anywhere text-muted">
                  <Worded text={problem.message} />
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {isOutdated && (
        <Banner icon={FileWarning} tone="attention" text={t("settings.file.changed")}>
          <Button small onClick={() => (clearError(), discard())}>
            {t("settings.file.takeTheirs")}
          </Button>
          <Button small onClick={() => (clearError(), useDraft.setState({ draft: { text, version: file.version } }))}>
            {t("settings.file.keepMine")}
          </Button>
        </Banner>
      )}
      <Buttons error={error}>
        <Button disabled={isSaved} onClick={() => (clearError(), discard())}>
          {t("settings.file.discard")}
        </Button>
        <Button look="primary" disabled={isSaved} onClick={() => submit()}>
          {t("settings.save")}
        </Button>
      </Buttons>
    </>
  );
}
