import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Change, Hunk } from "../../sdk/types.gen";
import { useCell } from "../state/cell";
import type { Review, Subject } from "../state/review";
import { trusted } from "../trusted";
import { count } from "../words";
import { Diff } from "./diff";
import { LongText } from "./fields";
import { Fold } from "./fold";

/** How many overlaps are drawn at first, and with each "Show more". */
const PAGE = 10;

function Lines({ lines }: { lines: string[] | null | undefined }): JSX.Element {
  if (!lines?.length) return <p class="side-lines muted">No lines</p>;
  return (
    <p class="side-lines">
      <LongText text={lines.join("\n")} limit={2000} />
    </p>
  );
}

function Edits({ path, hunks }: { path: string; hunks: Hunk[] | null | undefined }): JSX.Element {
  return hunks?.length ? <Diff path={path} hunks={hunks} /> : <p class="side-lines muted">No lines to show</p>;
}

interface ConflictProps {
  change: Change;
  review: Review;
  subject: Subject;
}

/** Both sides of each overlap, or of the whole file, and the choice between them. */
export function Conflict({ change, review, subject }: ConflictProps): JSX.Element {
  const busy = useCell(review.busy);
  const [limit, setLimit] = useState(PAGE);
  const overlaps = change.conflicts ?? [];
  return (
    <div class="conflict">
      {overlaps.slice(0, limit).map(({ line, base, disk, staged }, index) => (
        <div key={index} class="overlap">
          <figure class="side">
            <figcaption>
              Mine <span class="muted">· on disk, line {line}</span>
            </figcaption>
            <Lines lines={disk} />
          </figure>
          <figure class="side staged">
            <figcaption>The agent's</figcaption>
            <Lines lines={staged} />
          </figure>
          <Fold class="small muted" summary="Before either edit">
            <Lines lines={base} />
          </Fold>
        </div>
      ))}
      {overlaps.length > limit && (
        <button type="button" class="button quiet wide" onClick={() => setLimit(limit + PAGE)}>
          Show more · {count(overlaps.length - limit, "overlap")} left
        </button>
      )}
      {overlaps.length === 0 && (
        <div class="overlap">
          <figure class="side">
            <figcaption>
              Mine <span class="muted">· on disk</span>
            </figcaption>
            <Edits path={`${subject.name} on disk`} hunks={change.diskHunks} />
          </figure>
          <figure class="side staged">
            <figcaption>The agent's</figcaption>
            <Edits path={subject.name} hunks={change.hunks} />
          </figure>
        </div>
      )}
      <div class="actions">
        <button
          type="button"
          class="button"
          aria-label={`Keep mine: ${subject.name}`}
          aria-disabled={busy}
          onClick={trusted(() => review.reject(subject))}
        >
          Keep mine
        </button>
        <button
          type="button"
          class="button"
          aria-label={`Take the agent's: ${subject.name}`}
          aria-disabled={busy}
          onClick={trusted(() => review.accept(subject, "staged"))}
        >
          Take the agent's
        </button>
      </div>
      <p class="small muted">
        Keeping yours rejects the whole change. Taking the agent's replaces{" "}
        {overlaps.length > 0 ? "only these lines of yours" : "your version"}, and can be undone.
      </p>
    </div>
  );
}
