// The next times that a timing gives, as the core works them out.

import { useCallback, useMemo } from "react";
import { core } from "../../ipc";
import { ErrorText } from "../../kit/notices";
import { useQuery } from "../../kit/useQuery";
import { useSettled } from "../../kit/useSettled";
import { t } from "../../locales";
import { lateDay, type When } from "./presets";
import { inBothZones, machineZone } from "./zones";

/** Half a cron is not worth an error. */
const SETTLE_MS = 150;

export function Upcoming({ cron, at, zone = machineZone() }: When & { zone?: string }) {
  const typed = useMemo(() => ({ cron, at, zone }), [cron, at, zone]);
  const asked = useSettled(typed, SETTLE_MS);
  const load = useCallback(async () => ({ ...asked, times: await core.call("schedules_preview", asked) }), [asked]);
  const { data, error } = useQuery(load);
  const late = data && lateDay(data);
  const times = data?.times.map((time) => ({ time, ...inBothZones(time, data.zone) }));
  const differs = times?.some(({ here }) => here);
  return (
    <div data-upcoming className="flex flex-col gap-1.5 text-sm">
      <ErrorText error={error} />
      {times?.length === 0 && <p className="text-danger">{t(`schedules.upcoming.${data?.at ? "passed" : "never"}`)}</p>}
      {data && times && times.length > 0 && (
        <table className="w-full table-fixed tabular-nums select-text">
          <thead className="text-muted">
            <tr>
              <th className="truncate pb-1 text-start font-medium">
                {t("schedules.upcoming.there", { zone: data.zone })}
              </th>
              {differs && <th className="pb-1 text-start font-medium">{t("schedules.upcoming.here")}</th>}
            </tr>
          </thead>
          <tbody>
            {times.map(({ time, there, here }) => (
              <tr key={time}>
                <td>
                  <time dateTime={time}>{there}</time>
                </td>
                {differs && <td className="text-muted">{here ?? there}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {late && <p className="text-muted">{t("schedules.upcoming.late", { day: late })}</p>}
    </div>
  );
}
