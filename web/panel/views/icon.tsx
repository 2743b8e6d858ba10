import type { JSX } from "preact";

const PATHS = {
  alert: "M8 2.2 14.2 13H1.8zM8 6.5v3M8 11.2v.1",
  check: "m3.2 8.5 3.2 3.2 6.4-7.2",
  chevron: "m6 3.5 4.5 4.5L6 12.5",
  clip: "m13 7.5-5 5a3.2 3.2 0 0 1-4.5-4.5l5.2-5.2a2.1 2.1 0 0 1 3 3L6.6 10.9a1 1 0 0 1-1.5-1.5L9.7 4.8",
  close: "m4 4 8 8M12 4l-8 8",
  comment: "M2.5 3h11v8H7.5l-3 2.5V11h-2z",
  diff: "M3.5 1.8h6l3 3v9.4h-9zM8 5v4M6 7h4M6 11.5h4",
  folder: "M1.8 3.2h4.4l1.5 1.8h6.5v7.8H1.8z",
  keel: "M8 1.5v8M8 2.5l4 5H8M2 9.5h12l-2 3H4zM8 12.5v2",
  send: "M8 13V3M3.5 7.5 8 3l4.5 4.5",
  shield: "M8 1.8 13 3.6V8c0 3-2.2 5.2-5 6.2C5.2 13.2 3 11 3 8V3.6z",
  sliders: "M2 4.5h7M12.5 4.5H14M2 11.5h1.5M7 11.5h7M10.7 2.7v3.6M5.3 9.7v3.6",
  spinner: "M8 2.5A5.5 5.5 0 1 1 2.5 8",
  stop: "M4.5 4.5h7v7h-7z",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
