// An image in Markdown. A local one is read when it comes into view, or on a click if it is outside the workspace.

import { ImageIcon, ImageOff } from "lucide-react";
import { useCallback, useState } from "react";
import { useCore } from "../../../ipc/store";
import { useQuery } from "../../../kit/useQuery";
import { t } from "../../../locales";
import type { ReadImage } from "./images";
import { isInWorkspace, targetOf } from "./targets";

const CHIP = "rounded-sm bg-hover px-1.5 py-0.5 text-sm text-muted";
const ICON = "me-1 inline align-[-1px]";

interface ImageProps {
  address: string;
  /** The document's path. */
  from?: string;
  alt?: string;
  title?: string;
  read: ReadImage;
}

export function Image({ address, from, alt, title, read }: ImageProps) {
  const target = targetOf(address, from);
  const path = target.kind === "file" ? target.path : undefined;
  const workspace = useCore((state) => state.workspace?.path ?? "");
  const [isWanted, setWanted] = useState(false);
  const { data, error } = useQuery(
    useCallback(async () => (isWanted && path !== undefined ? read(path) : undefined), [isWanted, path, read]),
  );
  const wantWhenSeen = useCallback((element: HTMLElement) => {
    const sight = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && setWanted(true));
    sight.observe(element);
    return () => sight.disconnect();
  }, []);

  const src = address.startsWith("data:image/") ? address : data;
  if (src) return <img src={src} alt={alt} title={title} draggable={false} className="inline-block" />;
  if (error || path === undefined) {
    return (
      <span data-unloaded title={error?.message ?? t("viewers.image.remote", { address })} className={CHIP}>
        <ImageOff size={12} className={ICON} />
        {alt || address}
      </span>
    );
  }
  if (isWanted || isInWorkspace(path, workspace)) {
    return (
      <span ref={wantWhenSeen} className={CHIP}>
        <ImageIcon size={12} className={ICON} />
        {alt || address}
      </span>
    );
  }
  return (
    <button
      type="button"
      title={alt}
      className={`${CHIP} cursor-pointer text-start hover:text-ink`}
      // Neither a link around it nor a Note's editor is meant.
      onKeyDown={(event) => event.key === "Enter" && event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        setWanted(true);
      }}
    >
      <ImageIcon size={12} className={ICON} />
      {t("viewers.image.outside", { path })}
    </button>
  );
}
