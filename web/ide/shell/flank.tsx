import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import type { Flank } from "./look";

const WIDTHS = { side: { least: 180, most: 600 }, chat: { least: 320, most: 900 } };

interface FlankProps {
  name: "side" | "chat";
  label: string;
  flank: Flank;
  children: ComponentChildren;
}

/** A pane whose inner edge can be dragged. Hidden, it stays drawn, and so keeps its scroll and forms. */
export function FlankPane({ name, label, flank, children }: FlankProps): JSX.Element {
  const [open, width] = [flank.open.value, flank.width.value];
  const pane = useRef<HTMLElement>(null);
  const { least, most } = WIDTHS[name];
  const resize = (to: (box: DOMRect) => number): void => {
    if (!pane.current) return;
    flank.width.value = Math.round(Math.max(least, Math.min(most, to(pane.current.getBoundingClientRect()))));
  };
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent): void => {
    if (!(currentTarget as Element).hasPointerCapture(pointerId)) return;
    resize(({ left, right }) => (name === "side" ? clientX - left : right - clientX));
  };
  const nudge = ({ key }: KeyboardEvent): void => {
    const step = { ArrowLeft: -16, ArrowRight: 16 }[key];
    if (step) resize((box) => box.width + (name === "side" ? step : -step));
  };
  return (
    <aside class={`ide-${name}`} aria-label={label} data-open={open} style={{ "--width": `${width}px` }} ref={pane}>
      {children}
      <hr
        class="ide-sash"
        tabIndex={0}
        aria-label={t("Width of {pane}", { pane: label })}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={least}
        aria-valuemax={most}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
    </aside>
  );
}
