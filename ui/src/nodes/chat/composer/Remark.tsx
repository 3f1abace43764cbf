// A line inside the composer that says what sending will do, or why it did not work.

import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Worded } from "../../../kit/Worded";

interface RemarkProps {
  icon: LucideIcon;
  text: string;
  isError?: boolean;
  /** Buttons. */
  children?: ReactNode;
}

export function Remark({ icon: Icon, text, isError, children }: RemarkProps) {
  return (
    <div
      role={isError ? "alert" : "status"}
      className={clsx(
        "flex min-h-6 shrink-0 items-center gap-1.5 py-0.5 ps-2.5 pe-1 text-sm",
        isError ? "text-danger" : "text-muted",
      )}
    >
      <Icon size={12} />
      <p title={text} className="line-clamp-4 min-w-0 flex-1 wrap-anywhere select-text">
        {isError ? <Worded text={text} /> : text}
      </p>
      {children}
    </div>
  );
}
