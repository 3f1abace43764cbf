// Says how long ago something happened, and keeps that true.

import { useEffect, useState } from "react";
import { t } from "../locales";
import { formatAgo, formatDate } from "../locales/format";

const MINUTE_MS = 60_000;

export function TimeAgo({ at }: { at: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), MINUTE_MS / 2);
    return () => clearInterval(timer);
  }, []);

  const date = new Date(at);
  const minutes = Math.floor((now - date.getTime()) / MINUTE_MS);
  return (
    <time dateTime={at} title={formatDate(date)}>
      {describe(minutes)}
    </time>
  );
}

function describe(minutes: number): string {
  if (minutes < 1) return t("time.now");
  if (minutes < 60) return formatAgo(minutes, "minute");
  if (minutes < 24 * 60) return formatAgo(Math.floor(minutes / 60), "hour");
  return formatAgo(Math.floor(minutes / (24 * 60)), "day");
}
