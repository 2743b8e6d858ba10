import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { MarkdownDrawing } from "../markdown";

export function Markdown({ text, streaming }: { text: string; streaming: boolean }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const drawing = useRef<MarkdownDrawing | null>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    drawing.current ??= new MarkdownDrawing(element.current);
    drawing.current.draw(text, streaming);
    return () => drawing.current?.pause();
  }, [text, streaming]);
  return <div class="markdown" ref={element} />;
}
