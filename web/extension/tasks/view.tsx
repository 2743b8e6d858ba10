import "./tasks.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural, t } from "../../ui/i18n/language";
import { visible } from "../../ui/i18n/words";
import { Empty } from "../../ui/kit/empty";
import { LongText } from "../../ui/kit/fields";
import { Fold } from "../../ui/kit/fold";
import { Icon } from "../../ui/kit/icon";
import type { Parts } from "../../ui/store";
import { TaskForm } from "./form";
import type { Queue } from "./queue";
import { liveRun, type Run, type Task } from "./stored";
import { dayAndTime, outcomeWords, scheduleWords } from "./words";

function OutcomeTag({ run: { outcome } }: { run: Run }): JSX.Element {
  return <span class={`tag task-${outcome}`}>{outcomeWords(outcome)}</span>;
}

function RunRow({ run, queue }: { run: Run; queue: Queue }): JSX.Element {
  const { started, staged, conversation, text } = run;
  return (
    <li>
      <div class="task-line">
        <time dateTime={new Date(started).toISOString()}>{dayAndTime(started)}</time>
        <OutcomeTag run={run} />
        {conversation && (
          <button type="button" class="button quiet" onClick={() => queue.open(run)}>
            {t("Open in chat")}
          </button>
        )}
      </div>
      {text && (
        <p class="task-text">
          <LongText text={text} limit={240} />
        </p>
      )}
      {staged ? (
        <p class="muted">{plural(staged, "{n} file was left to review", "{n} files were left to review")}</p>
      ) : null}
    </li>
  );
}

function Actions({ task, queue }: { task: Task; queue: Queue }): JSX.Element {
  const [deleting, setDeleting] = useState(false);
  const live = liveRun(task);
  const button = (label: string, look: string, action: () => unknown): JSX.Element => (
    // The second click of a double click would land on the button that takes this one's place.
    <button type="button" class={`button ${look}`} onClick={({ detail }) => detail <= 1 && action()}>
      {label}
    </button>
  );
  if (deleting) {
    return (
      <div class="task-actions">
        <span class="small">{t("Delete this task and its log?")}</span>
        {button(t("Delete"), "", () => queue.delete(task))}
        {button(t("Cancel"), "quiet", () => setDeleting(false))}
      </div>
    );
  }
  return (
    <div class="task-actions">
      {live?.outcome === "waiting" && button(t("Respond"), "primary", () => queue.open(live))}
      {live || task.queued !== undefined
        ? button(t("Stop"), "", () => queue.stop(task))
        : button(t("Run now"), "", () => queue.run(task))}
      <span />
      {(task.paused || task.next !== undefined) &&
        button(task.paused ? t("Resume") : t("Pause"), "quiet", () => queue.pause(task, !task.paused))}
      {button(t("Edit"), "quiet", () => queue.edit(task))}
      {button(t("Delete"), "quiet", () => setDeleting(true))}
    </div>
  );
}

function TaskCard({ task, queue }: { task: Task; queue: Queue }): JSX.Element {
  const { runs, next, folder } = task;
  const when = [scheduleWords(task.schedule)];
  if (task.paused) when.push(t("paused"));
  if (next !== undefined) when.push(t("next {time}", { time: dayAndTime(next) }));
  const queued = task.queued !== undefined && !liveRun(task);
  return (
    <li class="task" aria-label={visible(task.name)}>
      <div class="task-line">
        <strong class="clipped" title={task.prompt}>
          {visible(task.name)}
        </strong>
        <span role="status">
          {queued ? <span class="tag">{t("Queued")}</span> : runs[0] && <OutcomeTag run={runs[0]} />}
        </span>
      </div>
      <p class="small muted">
        {when.join(" · ")}
        <br />
        {folder ? visible(folder.name) : t("The browser's storage")} · {task.mode === "plan" ? t("Plan") : t("Act")}
      </p>
      <Actions task={task} queue={queue} />
      {runs.length > 0 && (
        <Fold class="task-log small" summary={plural(runs.length, "Log · {n} run", "Log · {n} runs")}>
          <ul>
            {runs.map((run) => (
              <RunRow key={run.id} run={run} queue={queue} />
            ))}
          </ul>
        </Fold>
      )}
    </li>
  );
}

export function Tasks({ problems, session, queue }: Parts<"problems" | "session"> & { queue: Queue }): JSX.Element {
  const tasks = queue.tasks.value;
  const draft = queue.draft.value;
  const add = (
    <button type="button" class="button" onClick={() => queue.edit()}>
      <Icon name="plus" />
      {t("New task")}
    </button>
  );
  if (draft) {
    return (
      <div class="scroller">
        <TaskForm
          problems={problems}
          session={session}
          editing={queue.draft}
          save={(draft, runNow) => queue.save(draft, runNow)}
        />
      </div>
    );
  }
  return (
    <div class="scroller">
      <div class="listing">
        {tasks?.length === 0 ? (
          <Empty icon="clock" title={t("No tasks yet")}>
            <p>{t("A task is a prompt that runs in the background, now or on a schedule.")}</p>
            {add}
          </Empty>
        ) : (
          <>
            <div class="listing-tools">
              <span>
                <strong>{t("Tasks")}</strong>
              </span>
              {add}
            </div>
            <ul class="tasks" aria-label={t("Tasks")}>
              {tasks?.map((task) => (
                <TaskCard key={task.id} task={task} queue={queue} />
              ))}
            </ul>
          </>
        )}
      </div>
    </div>
  );
}

export function WaitingCount({ queue }: { queue: Queue }): JSX.Element | null {
  const waiting = queue.tasks.value?.filter((task) => liveRun(task)?.outcome === "waiting");
  return waiting?.length ? <span class="badge">{waiting.length}</span> : null;
}
