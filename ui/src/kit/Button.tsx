// Buttons, with a label or with an icon and a tooltip.

import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { Tooltip } from "radix-ui";
import type { ComponentProps, ReactElement } from "react";
import type { Bindable } from "./bindings";
import { ActionKeys } from "./Keys";

const LOOKS = {
  plain: "border border-line-strong hover:bg-hover",
  quiet: "text-muted hover:bg-hover hover:text-ink aria-expanded:bg-hover",
  primary: "bg-accent-fill text-on-fill hover:bg-accent-fill/85",
  danger: "bg-danger-fill text-on-fill hover:bg-danger-fill/85",
  attention: "border border-attention/40 bg-attention/10 text-attention hover:bg-attention/20",
};

const BASE = "nodrag inline-flex shrink-0 items-center justify-center rounded-md disabled:opacity-50";

interface ButtonProps extends ComponentProps<"button"> {
  look?: keyof typeof LOOKS;
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({ look = "plain", small, icon: Icon, className, children, ...rest }: ButtonProps) {
  const size = small ? "h-6 gap-1 px-2 text-sm" : "h-8 gap-2 px-3";
  return (
    <button
      type="button"
      className={clsx(BASE, "font-medium whitespace-nowrap", LOOKS[look], size, className)}
      {...rest}
    >
      {Icon && <Icon size={small ? 12 : 14} />}
      {children}
    </button>
  );
}

interface TipProps {
  label: string;
  /** Shows the keys that it has now. */
  action?: Bindable;
}

/** Other props reach the child, so that a menu's trigger can wrap a tip. */
export function Tip(props: TipProps & Pick<Tooltip.TooltipContentProps, "side"> & { children: ReactElement }) {
  const { label, action, side, children, ...trigger } = props;
  return (
    <Tooltip.Root>
      {/* A menu or dialog that closes hands focus back, which is no reason for a tip. */}
      <Tooltip.Trigger asChild {...trigger} onFocus={(event) => event.preventDefault()}>
        {children}
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content
          side={side}
          sideOffset={8}
          collisionPadding={8}
          className="floating z-50 flex gap-2 px-2 py-1 text-sm"
        >
          {label}
          {action && <ActionKeys action={action} />}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

export function IconButton({
  label,
  action,
  small,
  icon: Icon,
  ...rest
}: ButtonProps & TipProps & { icon: LucideIcon }) {
  return (
    <Tip label={label} action={action}>
      <button
        type="button"
        aria-label={label}
        {...rest}
        className={clsx(BASE, LOOKS.quiet, small ? "size-6" : "size-8")}
      >
        <Icon size={14} />
      </button>
    </Tip>
  );
}
