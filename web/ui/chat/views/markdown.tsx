import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MarkdownDrawing } from "../markdown/markdown";

interface Props {
  text: string;
  streaming: boolean;
  /** Links to any other page are marked. */
  fetched?: ReadonlySet<string>;
}

export function Markdown({ text, streaming, fetched }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const drawing = useRef<MarkdownDrawing | null>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    drawing.current ??= new MarkdownDrawing(element.current);
    drawing.current.draw(text, streaming);
    return () => drawing.current?.pause();
  }, [text, streaming]);
  useLayoutEffect(() => drawing.current?.checkLinks(fetched), [fetched]);
  return <div class="markdown" ref={element} />;
}
