import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Notice } from "../../kit/notice";
import type { Store } from "../../session/store";
import { warmUp } from "../markdown/warm-up";
import { Approval } from "./approval";
import { Composer } from "./composer";
import { Subagents, Todos } from "./progress";
import { Question } from "./question";

function CurrentProblem({ store }: { store: Store }): JSX.Element | null {
  const problem = store.problem.value;
  const dismiss = (): void => {
    store.problem.value = undefined;
  };
  return problem ? <Notice problem={problem} onDismiss={dismiss} /> : null;
}

/** What stands under any view: whatever needs the user and, while `chatting`, the message box. */
export function Dock({ store, chatting }: { store: Store; chatting: boolean }): JSX.Element {
  const dock = useRef<HTMLDivElement>(null);
  const starting = store.session.starting.value;
  useLayoutEffect(() => {
    if (starting && dock.current) void warmUp(dock.current);
  }, [starting]);
  return (
    <div class="dock" ref={dock}>
      {chatting && <Todos store={store} />}
      {chatting && <Subagents store={store} />}
      <CurrentProblem store={store} />
      <Approval store={store} />
      <Question store={store} />
      {chatting && <Composer store={store} />}
    </div>
  );
}
