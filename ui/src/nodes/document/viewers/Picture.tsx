// Shows an image, fitted to its node or at its own size.

import clsx from "clsx";
import { FileX, ImageOff } from "lucide-react";
import { useMemo, useState } from "react";
import type { Size } from "../../../canvas/geometry";
import { Button } from "../../../kit/Button";
import { Failed, Placeholder } from "../../../kit/notices";
import { baseName } from "../../../kit/paths";
import { t } from "../../../locales";
import { decodedLength, describeSize, svgAddress } from "../bytes";
import { imageType, type OnDisk } from "../formats";
import { Blank, Footer, Pane, useBase64 } from "./parts";
import "./viewers.css";

/** What a node's header, footer and padding take from the image. */
const CHROME = { width: 18, height: 78 };

export function ImageFile({ node }: { node: OnDisk }) {
  const { data, error, reload } = useBase64(node);
  const address = useMemo(() => `data:${imageType(node.path)};base64,${data}`, [node.path, data]);
  if (error) return <Failed icon={FileX} error={error} retry={reload} />;
  return data === undefined ? <Blank /> : <Picture node={node} address={address} bytes={decodedLength(data)} />;
}

export function SvgPicture({ node, source }: { node: OnDisk; source: string }) {
  const address = useMemo(() => svgAddress(source), [source]);
  // WebKit measures an SVG as it was last drawn, and one that states no size has none.
  const root = /<svg\b[^>]*>/.exec(source)?.[0] ?? "";
  const side = (name: string) => Number(new RegExp(`\\s${name}=["']([\\d.]+)(?:px)?["']`).exec(root)?.[1]);
  const [width, height] = [side("width"), side("height")];
  return <Picture node={node} address={address} stated={width && height ? { width, height } : null} />;
}

interface PictureProps {
  node: OnDisk;
  address: string;
  bytes?: number;
  /** In place of the measured size. */
  stated?: Size | null;
}

function Picture({ node, address, bytes, stated }: PictureProps) {
  const [isFitted, setFitted] = useState(true);
  const [measured, setSize] = useState<Size>();
  const size = stated === undefined ? measured : stated;
  const [broken, setBroken] = useState<string>();
  const name = baseName(node.path);
  const isLarger = size && (size.width > node.width - CHROME.width || size.height > node.height - CHROME.height);
  if (broken === address) return <Placeholder icon={ImageOff} text={t("viewers.image.broken", { name })} />;
  return (
    <>
      <Pane node={node.id} label={t("viewers.preview")} className="flex p-2">
        <img
          src={address}
          alt={name}
          draggable={false}
          onLoad={({ currentTarget: it }) => setSize({ width: it.naturalWidth, height: it.naturalHeight })}
          onError={() => setBroken(address)}
          className={clsx("chequered m-auto", isFitted ? "max-h-full object-contain" : "max-w-none shrink-0")}
        />
      </Pane>
      <Footer
        facts={[
          size ? `${size.width} × ${size.height}` : undefined,
          bytes === undefined ? undefined : describeSize(bytes),
        ]}
      >
        {isLarger && (
          <Button small look="quiet" onClick={() => setFitted(!isFitted)}>
            {t(isFitted ? "viewers.image.actualSize" : "viewers.image.fit")}
          </Button>
        )}
      </Footer>
    </>
  );
}
