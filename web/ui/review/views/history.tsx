import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import type { Snapshot } from "../../../sdk/types.gen";
import { language, plural, t } from "../../i18n/language";
import { moment, visible } from "../../i18n/words";
import { LongText } from "../../kit/fields";
import { Fold } from "../../kit/fold";
import { trusted } from "../../kit/trusted";
import type { Review } from "../review";

/** How many steps are listed at first, and with each "Show more". */
const PAGE = 10;
/** How many of a run of saves are listed before the rest fold away, so that they bury no accept. */
const SAVES = 3;

function deed({ undoes, action, time }: Snapshot): string {
  const at = { when: moment(time) };
  if (undoes) return t("Taken back {when}", at);
  if (!action) return t("Accepted {when}", at);
  return {
    save: t("Saved {when}", at),
    rename: t("Renamed {when}", at),
    delete: t("Deleted {when}", at),
    discard: t("Discarded by the agent {when}", at),
  }[action];
}

/** A step, and the earlier saves that are folded under it. */
interface Row {
  snapshot: Snapshot;
  folded: number;
}

/** `unfolded` holds the ids of the saves under which more are shown. */
function rowsOf(history: Snapshot[], unfolded: string[]): Row[] {
  const rows: Row[] = [];
  let room = SAVES;
  for (const snapshot of history) {
    const last = rows.at(-1);
    if (snapshot.action === "save" && room === 0 && last) {
      last.folded++;
      continue;
    }
    rows.push({ snapshot, folded: 0 });
    room = snapshot.action !== "save" ? SAVES : unfolded.includes(snapshot.id) ? PAGE : room - 1;
  }
  return rows;
}

function Step({ snapshot, review }: { snapshot: Snapshot; review: Review }): JSX.Element {
  const busy = review.busy.value;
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
          {deed(snapshot)}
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

/** What was accepted, saved or taken back, newest first. */
export function History({ review }: { review: Review }): JSX.Element | null {
  const history = review.history.value;
  const [limit, setLimit] = useState(PAGE);
  const [unfolded, setUnfolded] = useState<string[]>([]);
  if (history.length === 0) return null;
  const rows = rowsOf(history, unfolded);
  const unfold = ({ id }: Snapshot): void => {
    setUnfolded([...unfolded, id]);
    setLimit(limit + PAGE);
  };
  return (
    <div class="history">
      <strong id="history">{t("History")}</strong>
      <ul class="timeline" aria-labelledby="history">
        {rows.slice(0, limit).map(({ snapshot, folded }) => (
          <Fragment key={snapshot.id}>
            <Step snapshot={snapshot} review={review} />
            {folded > 0 && (
              <li class="undone">
                <button type="button" class="button quiet" onClick={() => unfold(snapshot)}>
                  {plural(folded, "{n} earlier save", "{n} earlier saves")}
                </button>
              </li>
            )}
          </Fragment>
        ))}
      </ul>
      {rows.length > limit && (
        <button type="button" class="button quiet wide" onClick={() => setLimit(limit + PAGE)}>
          {plural(rows.length - limit, "Show more · {n} step left", "Show more · {n} steps left")}
        </button>
      )}
    </div>
  );
}
