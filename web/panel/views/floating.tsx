import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { Icon, type IconName } from "./icon";

const SIGNS = {
  asking: { icon: "shield", text: "Needs your answer" },
  working: { icon: "spinner", text: "Working" },
  failed: { icon: "alert", text: "Needs a look" },
  finished: { icon: "check", text: "Finished" },
  idle: { icon: "keel", text: "" },
} satisfies Record<string, { icon: IconName; text: string }>;

/** What the user would see if the panel were open. */
function useSign(store: Store): keyof typeof SIGNS {
  const asked = useCell(store.approvals.waiting).length + useCell(store.questions.waiting).length;
  useCell(store.progress.subagents);
  const working = useCell(store.chat.running) || store.progress.busy();
  const problem = useCell(store.problem);
  const last = useCell(store.transcript.entries).at(-1)?.value;
  const [worked, setWorked] = useState(false);
  useLayoutEffect(() => {
    if (working) setWorked(true);
  }, [working]);
  if (asked > 0) return "asking";
  if (working) return "working";
  if (problem || (worked && last?.kind === "problem")) return "failed";
  return worked ? "finished" : "idle";
}

function Launcher({ store }: { store: Store }): JSX.Element {
  const sign = useSign(store);
  const { icon, text } = SIGNS[sign];
  return (
    <>
      <button
        type="button"
        class={`launcher ${sign}`}
        aria-label={text ? `Open the agent: ${text}` : "Open the agent"}
        title="Open the agent"
        onClick={() => store.floating.setOpen(true)}
      >
        <Icon name={icon} />
        {text}
      </button>
      <span class="spoken" role="status">
        {text && `Agent: ${text}`}
      </span>
    </>
  );
}

export function CloseButton({ store }: { store: Store }): JSX.Element | null {
  if (!useCell(store.floating.enabled)) return null;
  return (
    <button
      type="button"
      class="button quiet square put-away"
      aria-label="Close the panel"
      title="Close the panel. The agent goes on"
      onClick={() => store.floating.setOpen(false)}
    >
      <Icon name="close" />
    </button>
  );
}

/** Whether a control inside has a use of its own for this Escape. */
function taken({ defaultPrevented, isComposing, target }: KeyboardEvent): boolean {
  const clears = target instanceof HTMLInputElement && target.type === "search" && target.value !== "";
  return defaultPrevented || isComposing || clears;
}

/** Holds the panel, inline or behind a launcher. A closed panel stays drawn, and so keeps its scroll and forms. */
export function Frame({ store, children }: { store: Store; children: ComponentChildren }): JSX.Element {
  const floating = useCell(store.floating.enabled);
  const open = useCell(store.floating.open);
  const closed = floating && !open;
  const frame = useRef<HTMLDivElement>(null);
  const was = useRef(open);
  // Only the user's own opening or closing moves the focus: a page that loads with the panel open keeps it.
  useLayoutEffect(() => {
    if (was.current === open) return;
    was.current = open;
    const find = (selector: string): HTMLElement | null | undefined => frame.current?.querySelector(selector);
    (open ? (find(".composer textarea") ?? find(".view")) : find(".launcher"))?.focus();
  }, [open]);
  const onKeyDown = (event: KeyboardEvent): void => {
    // The host's single-key shortcuts cannot see that the focus is in a text field.
    const typing = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    if (typing && event.key?.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
    if (event.key !== "Escape" || !floating || closed) return;
    event.stopPropagation();
    if (!event.repeat && !taken(event)) store.floating.setOpen(false);
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls inside
    <div class="frame" ref={frame} onKeyDown={onKeyDown}>
      <div class="sheet" inert={closed}>
        {children}
      </div>
      {closed && <Launcher store={store} />}
    </div>
  );
}
