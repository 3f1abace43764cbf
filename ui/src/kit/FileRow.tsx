// A file in a list: its name, and then its folder.

import { FileText } from "lucide-react";
import { baseName } from "./paths";

export function FileRow({ path }: { path: string }) {
  const name = baseName(path);
  return (
    <>
      <FileText size={14} className="text-file" />
      <span dir="auto" className="truncate">
        {name}
      </span>
      <span dir="auto" className="min-w-0 flex-1 truncate text-sm text-faint">
        {path.slice(0, -name.length - 1)}
      </span>
    </>
  );
}
