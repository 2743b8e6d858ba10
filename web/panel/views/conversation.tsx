import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Cell, useCell } from "../state/cell";
import type { Store } from "../state/store";
import type { Entry } from "../state/transcript";
import { closed, count } from "../words";
import { Icon } from "./icon";
import { AssistantMessage, UserMessage } from "./message";
import { Notice } from "./notice";
import { ToolCard } from "./tool-card";
import { Welcome } from "./welcome";

/** How many entries are drawn when the view opens, and with each "Show earlier". */
const PAGE = 100;

function drawEntry(entry: Entry, last: boolean): JSX.Element {
  switch (entry.kind) {
    case "user":
      return <UserMessage entry={entry} />;
    case "assistant":
      return <AssistantMessage entry={entry} />;
    case "tool":
      return <ToolCard entry={entry} />;
    case "problem":
      return <Notice problem={last ? entry.problem : { ...entry.problem, actions: undefined }} />;
    case "note":
      return <p class="note">{entry.text}</p>;
  }
}

function Row({ cell, last }: { cell: Cell<Entry>; last: boolean }): JSX.Element {
  const entry = useCell(cell);
  return useMemo(() => drawEntry(entry, last), [entry, last]);
}

function Activity({ store }: { store: Store }): JSX.Element {
  const running = useCell(store.chat.running);
  const starting = useCell(store.session.starting);
  const retry = useCell(store.transcript.retry);
  const asking = useCell(store.approvals.waiting).length > 0;
  const questioned = useCell(store.questions.waiting).length > 0;
  const elsewhere = useCell(store.conversations.state)?.runningElsewhere;
  let text = starting ? "Starting…" : "Working…";
  if (retry) {
    text = `${closed(retry.reason)} Retry ${retry.attempt} follows a wait of ${count(Math.ceil(retry.delayMs / 1000), "second")}.`;
  }
  if (elsewhere && !running) text = "Running in another tab. You are following along.";
  if (questioned) text = "Waiting for your answer";
  if (asking) text = "Waiting for your approval";
  return (
    <div class="activity" role="status">
      {(running || elsewhere) && <Icon name={asking ? "shield" : questioned ? "question" : "spinner"} />}
      {(running || elsewhere) && text}
    </div>
  );
}

/** Offers to go on with a run that ended early, unless the last entry does so already. */
function Unfinished({ store }: { store: Store }): JSX.Element | null {
  const resumable = useCell(store.conversations.state)?.resumable;
  const running = useCell(store.chat.running);
  const last = useCell(store.transcript.entries).at(-1)?.value;
  if (!resumable || running || last?.kind === "problem") return null;
  return (
    <div class="unfinished">
      <span>The agent had not finished.</span>
      <button type="button" class="button" onClick={() => store.chat.resume()}>
        Resume
      </button>
    </div>
  );
}

export function Conversation({ store }: { store: Store }): JSX.Element {
  const entries = useCell(store.transcript.entries);
  const running = useCell(store.chat.running);
  const steering = useCell(store.chat.steering);
  const state = useCell(store.conversations.state);
  const starting = useCell(store.session.starting);
  const queued = running ? steering : (state?.queued ?? []);
  const [first, setFirst] = useState(Math.max(0, entries.length - PAGE));
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);

  // The view follows the newest text until the user scrolls up or unfolds something.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const observer = new ResizeObserver(() => {
      if (following.current) element.scrollTop = element.scrollHeight;
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (running) following.current = true;
  }, [running, steering.length]);
  const onScroll = (event: Event): void => {
    const { scrollTop, scrollHeight, clientHeight } = event.currentTarget as HTMLElement;
    if (scrollHeight - scrollTop - clientHeight < 24) following.current = true;
    else if (scrollTop < lastTop.current) following.current = false;
    lastTop.current = scrollTop;
  };
  const onUnfold = (event: Event): void => {
    if (!running && (event.target as HTMLDetailsElement).open) following.current = false;
  };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <div class="scroller" ref={scroller} tabIndex={0} onScroll={onScroll} onToggleCapture={onUnfold}>
      <div class="conversation">
        {entries.length === 0 &&
          !running &&
          (starting ? <p class="listing-note">Opening…</p> : <Welcome store={store} />)}
        {first > 0 && (
          <button type="button" class="button quiet" onClick={() => setFirst(Math.max(0, first - PAGE))}>
            Show earlier
          </button>
        )}
        <div class="entries" role="log" aria-label="Conversation">
          {entries.slice(first).map((cell, index) => (
            <Row key={first + index} cell={cell} last={cell === entries.at(-1)} />
          ))}
        </div>
        {queued.map((text, index) => (
          <div key={index} class="message user queued">
            {text}
            <span class="small muted">Queued for the agent's next step</span>
          </div>
        ))}
        <Unfinished store={store} />
        <Activity store={store} />
      </div>
    </div>
  );
}
