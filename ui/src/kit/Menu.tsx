// A menu that drops from a button, or from a point.

import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactElement, useRef } from "react";
import { ActionKeys } from "./Keys";
import type { Shortcut } from "./shortcuts";
import { attempt } from "./toasts";

/** Something the user can do, in a menu, in the palette or by its shortcut. */
export interface Action {
  id: string;
  label: string;
  icon: LucideIcon;
  iconClass?: string;
  shortcut?: Shortcut;
  /** Further shortcuts, which work but are not shown. */
  alsoOn?: Shortcut[];
  isChecked?: boolean;
  run(): unknown;
}

export function ActionRow({ action, detail }: { action: Action; detail?: string }) {
  return (
    <>
      <action.icon size={14} className={action.iconClass ?? "text-muted"} />
      <span dir="auto" className="truncate">
        {action.label}
      </span>
      <span dir="auto" className="min-w-4 flex-1 truncate text-sm text-faint">
        {detail}
      </span>
      {action.isChecked && <Check size={14} className="text-accent" />}
      <ActionKeys action={action} />
    </>
  );
}

interface MenuProps extends Pick<DropdownMenu.DropdownMenuProps, "defaultOpen" | "onOpenChange"> {
  /** Called only while the menu is open. */
  actions(): Action[];
  heading?: string;
  align?: "start" | "end";
  children: ReactElement;
}

export function Menu({ actions, heading, align = "end", children, ...root }: MenuProps) {
  const chosen = useRef<Action>(undefined);

  // The action runs once the menu has let go of the keyboard, so that the action can take it.
  function runChosen(event: Event) {
    if (!chosen.current) return;
    event.preventDefault();
    attempt(chosen.current.run());
    chosen.current = undefined;
  }

  return (
    <DropdownMenu.Root modal={false} {...root}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={runChosen}
          className="nokey floating z-40 max-h-(--radix-dropdown-menu-content-available-height) max-w-112 min-w-44 overflow-y-auto p-1 outline-none"
        >
          {heading && (
            <DropdownMenu.Label className="truncate px-2 py-1 text-sm text-faint">{heading}</DropdownMenu.Label>
          )}
          <Items actions={actions} choose={(action) => (chosen.current = action)} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Items({ actions, choose }: { actions(): Action[]; choose(action: Action): void }) {
  return actions().map((action) => (
    <DropdownMenu.Item key={action.id} className="option" onSelect={() => choose(action)}>
      <ActionRow action={action} />
    </DropdownMenu.Item>
  ));
}
