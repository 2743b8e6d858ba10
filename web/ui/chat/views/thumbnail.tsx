import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const HEIGHT = 128;

/** A canvas, since the host's CSP may refuse an image at a blob: URL. A file that is no picture draws nothing. */
export function Thumbnail({ picture, label }: { picture: Blob | string; label: string }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [drawn, setDrawn] = useState(false);
  useEffect(() => {
    const draw = async (): Promise<void> => {
      const blob = typeof picture === "string" ? new Blob([Uint8Array.fromBase64(picture)]) : picture;
      const bitmap = await createImageBitmap(blob, { resizeHeight: HEIGHT, resizeQuality: "medium" });
      if (!canvas.current) return;
      Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
      canvas.current.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
      setDrawn(true);
    };
    draw().catch(() => setDrawn(false));
  }, [picture]);
  return <canvas ref={canvas} class="thumbnail" role="img" aria-label={label} hidden={!drawn} />;
}
