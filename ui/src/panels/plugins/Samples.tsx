// The plugins that come with Patchbay.

import { Code } from "lucide-react";
import type { PluginSample } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { addMonitor } from "../../nodes/monitor/add";
import { installSample, sampleName } from "./library";
import type { Show } from "./Manager";
import { Buttons, Heading } from "./Page";
import { Source } from "./Review";

export const Samples = ({ samples, show }: { samples: PluginSample[]; show: Show }) => (
  <ul>
    {samples.map((sample) => (
      <Row key={sample.file} sample={sample} show={show} />
    ))}
  </ul>
);

function Row({ sample, show }: { sample: PluginSample; show: Show }) {
  const { file, about, source, installed } = sample;
  const name = sampleName(sample);
  const { submit, error } = useSubmit(() => installSample(sample));
  const add = (path: string) => (closeOverlay(), attempt(addMonitor({ path, name, is_users: true })));
  const showSource = () =>
    show((close) => (
      <>
        <Heading title={t("plugins.source.title", { name })} about={about.description} />
        <Source files={[{ name: file, bytes: new Blob([source]).size, text: source }]} />
        <Buttons>
          <Button onClick={close}>{t("common.close")}</Button>
        </Buttons>
      </>
    ));
  return (
    <li data-sample={file} className="flex items-center gap-2 border-b py-2 ps-4 pe-3">
      <div className="min-w-0 flex-1">
        <p className="flex items-baseline gap-2">
          <span dir="auto" className="truncate font-medium">
            {name}
          </span>
          {installed && <span className="text-sm text-terminal">{t("plugins.samples.installed")}</span>}
        </p>
        <p className="text-sm text-faint">{about.description}</p>
        <ErrorText error={error} />
      </div>
      <IconButton small icon={Code} label={t("plugins.row.source")} onClick={showSource} />
      <Button small className="min-w-26" onClick={() => (installed ? add(installed) : submit())}>
        {t(installed ? "plugins.row.add" : "plugins.install.action")}
      </Button>
    </li>
  );
}
