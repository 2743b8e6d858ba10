import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Change, Hunk } from "../../../sdk/types.gen";
import { plural, t } from "../../i18n/language";
import { LongText } from "../../kit/fields";
import { Fold } from "../../kit/fold";
import { trusted } from "../../kit/trusted";
import type { Review, Subject } from "../review";
import { Diff } from "./diff";

/** How many overlaps are drawn at first, and with each "Show more". */
const PAGE = 10;

function Lines({ lines }: { lines: string[] | null | undefined }): JSX.Element {
  if (!lines?.length) return <p class="side-lines muted">{t("No lines")}</p>;
  return (
    <p class="side-lines">
      <LongText text={lines.join("\n")} limit={2000} />
    </p>
  );
}

function Edits({ path, hunks }: { path: string; hunks: Hunk[] | null | undefined }): JSX.Element {
  return hunks?.length ? <Diff path={path} hunks={hunks} /> : <p class="side-lines muted">{t("No lines to show")}</p>;
}

interface ConflictProps {
  change: Change;
  review: Review;
  subject: Subject;
  /** More ways to settle it. */
  children?: ComponentChildren;
}

/** Both sides of each overlap, or of the whole file, and the choice between them. */
export function Conflict({ change, review, subject, children }: ConflictProps): JSX.Element {
  const busy = review.busy.value;
  const [limit, setLimit] = useState(PAGE);
  const overlaps = change.conflicts ?? [];
  return (
    <div class="conflict">
      {overlaps.slice(0, limit).map(({ line, base, disk, staged }, index) => (
        <div key={index} class="overlap">
          <figure class="side">
            <figcaption>
              {t("Mine")} <span class="muted">· {t("on disk, line {line}", { line })}</span>
            </figcaption>
            <Lines lines={disk} />
          </figure>
          <figure class="side staged">
            <figcaption>{t("The agent's")}</figcaption>
            <Lines lines={staged} />
          </figure>
          <Fold class="small muted" summary={t("Before either edit")}>
            <Lines lines={base} />
          </Fold>
        </div>
      ))}
      {overlaps.length > limit && (
        <button type="button" class="button quiet wide" onClick={() => setLimit(limit + PAGE)}>
          {plural(overlaps.length - limit, "Show more · {n} overlap left", "Show more · {n} overlaps left")}
        </button>
      )}
      {overlaps.length === 0 && (
        <div class="overlap">
          <figure class="side">
            <figcaption>
              {t("Mine")} <span class="muted">· {t("on disk")}</span>
            </figcaption>
            <Edits path={t("{name} on disk", { name: subject.name })} hunks={change.diskHunks} />
          </figure>
          <figure class="side staged">
            <figcaption>{t("The agent's")}</figcaption>
            <Edits path={subject.name} hunks={change.hunks} />
          </figure>
        </div>
      )}
      <div class="actions">
        <button
          type="button"
          class="button"
          aria-label={t("Keep mine: {name}", { name: subject.name })}
          aria-disabled={busy}
          onClick={trusted(() => review.reject(subject))}
        >
          {t("Keep mine")}
        </button>
        <button
          type="button"
          class="button"
          aria-label={t("Take the agent's: {name}", { name: subject.name })}
          aria-disabled={busy}
          onClick={trusted(() => review.accept(subject, "staged"))}
        >
          {t("Take the agent's")}
        </button>
        {children}
      </div>
      <p class="small muted">
        {overlaps.length > 0
          ? t(
              "Keeping yours rejects the whole change. Taking the agent's replaces only these lines of yours, and can be undone.",
            )
          : t("Keeping yours rejects the whole change. Taking the agent's replaces your version, and can be undone.")}
      </p>
    </div>
  );
}
