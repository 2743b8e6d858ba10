import type { JSX } from "preact";
import { plural, t } from "../../i18n/language";
import { brief, visible } from "../../i18n/words";
import { Fold } from "../../kit/fold";
import { Icon, type IconName } from "../../kit/icon";
import { trusted } from "../../kit/trusted";
import type { Parts } from "../../store";
import { isActive, type Subagent } from "../progress";

const TODO_ICONS: Record<string, IconName> = { pending: "circle", doing: "half", done: "check" };

function inWords(state: string): string {
  const words: Record<string, string> = {
    pending: t("pending"),
    doing: t("doing"),
    done: t("done"),
    running: t("running"),
    queued: t("queued"),
    stopped: t("stopped"),
    failed: t("failed"),
    interrupted: t("interrupted"),
    "cut off": t("cut off"),
  };
  return words[state] ?? state;
}

export function Todos({ progress }: Parts<"progress">): JSX.Element | null {
  const todos = progress.todos.value;
  if (todos.length === 0) return null;
  const summary = (
    <>
      <span class="tool-name">{t("To do")}</span>
      <span class="progress-now clipped">{todos.find(({ status }) => status === "doing")?.text}</span>
      <span class="progress-count">
        {t("{done} of {n} done", { done: todos.filter(({ status }) => status === "done").length, n: todos.length })}
      </span>
    </>
  );
  return (
    <Fold class="progress" summary={summary}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <ul aria-label={t("To do")} tabIndex={0}>
        {todos.map(({ text, status }, index) => (
          <li key={index} class={`todo ${status}`}>
            <span class="tool-state" role="img" aria-label={inWords(status)}>
              <Icon name={TODO_ICONS[status] ?? "circle"} />
            </span>
            {text}
          </li>
        ))}
      </ul>
    </Fold>
  );
}

function stateOf({ state, cutOff }: Subagent): string {
  return state === "done" && cutOff ? "cut off" : state;
}

function Child({ conversations, child }: Parts<"conversations"> & { child: Subagent }): JSX.Element {
  const elsewhere = conversations.state.value?.runningElsewhere;
  const { id, task, calls, usage, activity } = child;
  const active = isActive(child);
  const state = stateOf(child);
  const icon = { running: "spinner", queued: "circle", done: "check", stopped: "circle" }[state] ?? "alert";
  const facts = [
    inWords(state),
    plural(calls, "{n} call", "{n} calls"),
    t("{n} tokens", { n: brief(usage.input + usage.output) }),
    active && activity,
  ];
  return (
    <li class="subagent">
      <span class="tool-state">
        <Icon name={icon as IconName} />
      </span>
      <div>
        <p class="clipped" title={task}>
          {visible(task)}
        </p>
        <p class="clipped small muted">{visible(facts.filter(Boolean).join(" · "))}</p>
        {child.error && <p class="small subagent-warning">{child.error.message}</p>}
        {state === "cut off" && <p class="small subagent-warning">{t("It probably ended before its work did.")}</p>}
      </div>
      {state !== "done" && !elsewhere && (
        <button
          key={active}
          type="button"
          class="button"
          aria-label={
            active
              ? t("Stop sub-agent: {task}", { task: task.slice(0, 80) })
              : t("Resume sub-agent: {task}", { task: task.slice(0, 80) })
          }
          onClick={trusted(() => conversations.controlSubagent(active ? "stop" : "resume", id))}
        >
          {active ? t("Stop") : t("Resume")}
        </button>
      )}
    </li>
  );
}

export function Subagents({ conversations, progress }: Parts<"conversations" | "progress">): JSX.Element | null {
  const children = progress.subagents.value;
  if (children.length === 0) return null;
  const states = children.map(stateOf);
  const tally = [...new Set(states)].map(
    (state) => `${states.filter((other) => other === state).length} ${inWords(state)}`,
  );
  const summary = (
    <>
      <span class="tool-name">{t("Sub-agents")}</span>
      <span class="progress-now" />
      <span class="progress-count clipped">{tally.join(", ")}</span>
    </>
  );
  return (
    <Fold class="progress" summary={summary} unfolded={states.some((state) => state !== "done")}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <ul aria-label={t("Sub-agents")} tabIndex={0}>
        {children.toReversed().map((child) => (
          <Child key={child.id} conversations={conversations} child={child} />
        ))}
      </ul>
    </Fold>
  );
}
