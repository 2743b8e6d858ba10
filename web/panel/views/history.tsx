import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Snapshot } from "../../sdk/types.gen";
import { language, plural, t } from "../language";
import { useCell } from "../state/cell";
import type { Review } from "../state/review";
import { trusted } from "../trusted";
import { moment, visible } from "../words";
import { LongText } from "./fields";
import { Fold } from "./fold";

/** How many steps are listed at first, and with each "Show more". */
const PAGE = 10;

function Step({ snapshot, review }: { snapshot: Snapshot; review: Review }): JSX.Element {
  const busy = useCell(review.busy);
  const { undone, undoes } = snapshot;
  const paths = snapshot.paths ?? [];
  const time = new Date(snapshot.time);
  const when = time.toLocaleString(language.value === "en" ? undefined : language.value, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const what = paths.length === 1 ? visible(paths.join()) : plural(paths.length, "{n} file", "{n} files");
  const action = undoes ? t("Redo") : t("Undo");
  return (
    <li class={undone ? "undone" : undefined}>
      <div class="timeline-text">
        {paths.length === 1 ? (
          <p>{what}</p>
        ) : (
          <Fold class="timeline-paths" summary={what}>
            <LongText text={paths.join("\n")} limit={2000} />
          </Fold>
        )}
        <time class="small muted" dateTime={time.toISOString()} title={when}>
          {undoes
            ? t("Taken back {when}", { when: moment(time.getTime()) })
            : snapshot.action === "discard"
              ? t("Discarded by the agent {when}", { when: moment(time.getTime()) })
              : t("Accepted {when}", { when: moment(time.getTime()) })}
        </time>
      </div>
      {undone ? (
        <span class="tag">{t("undone")}</span>
      ) : (
        <button
          type="button"
          class="button"
          aria-label={`${action} ${what}, ${when}`}
          aria-disabled={busy}
          onClick={trusted(() => review.undo(snapshot))}
        >
          {action}
        </button>
      )}
    </li>
  );
}

/** What was accepted or taken back, newest first. */
export function History({ review }: { review: Review }): JSX.Element | null {
  const history = useCell(review.history);
  const [limit, setLimit] = useState(PAGE);
  if (history.length === 0) return null;
  return (
    <div class="history">
      <strong id="history">{t("History")}</strong>
      <ul class="timeline" aria-labelledby="history">
        {history.slice(0, limit).map((snapshot) => (
          <Step key={snapshot.id} snapshot={snapshot} review={review} />
        ))}
      </ul>
      {history.length > limit && (
        <button type="button" class="button quiet wide" onClick={() => setLimit(limit + PAGE)}>
          {plural(history.length - limit, "Show more · {n} step left", "Show more · {n} steps left")}
        </button>
      )}
    </div>
  );
}
