// A page cannot load the desktop theme's icons, so the common ones have stand-ins.

import {
  Battery,
  Calendar,
  Check,
  CircleAlert,
  Cpu,
  Folder,
  Globe,
  HardDrive,
  Info,
  type LucideIcon,
  Mail,
  Network,
  Pause,
  Play,
  RotateCw,
  Settings,
  Square,
  SquareTerminal,
  Star,
  Trash2,
  TriangleAlert,
  Volume2,
} from "lucide-react";

const STAND_INS: [RegExp, LucideIcon][] = [
  [/warning/, TriangleAlert],
  [/error/, CircleAlert],
  [/information|help/, Info],
  [/-ok|select|emblem-default/, Check],
  [/refresh|update/, RotateCw],
  [/terminal/, SquareTerminal],
  [/folder|user-home/, Folder],
  [/drive/, HardDrive],
  [/network/, Network],
  [/browser|internet/, Globe],
  [/battery/, Battery],
  [/monitor|computer|cpu/, Cpu],
  [/mail/, Mail],
  [/calendar|appointment/, Calendar],
  [/preferences|settings/, Settings],
  [/playback-start|system-run/, Play],
  [/playback-pause/, Pause],
  [/-stop/, Square],
  [/audio/, Volume2],
  [/starred|favorite/, Star],
  [/trash|delete/, Trash2],
];

export function iconNamed(name?: string): { icon: LucideIcon } | undefined {
  const found = name === undefined ? undefined : STAND_INS.find(([pattern]) => pattern.test(name));
  return found && { icon: found[1] };
}
