import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Change, Hunk } from "../../sdk/types.gen";
import type { Review } from "../state/review";
import { closed, visible } from "../words";
import { Conflict } from "./conflict";
import { Diff } from "./diff";
import { Icon } from "./icon";
import { Verdict } from "./verdict";

const KINDS: Record<string, string> = { create: "new", delete: "deleted", move: "moved" };

/** The lines added and removed. */
export function Tally({ changes }: { changes: Change[] }): JSX.Element {
  const { added, removed } = useMemo(() => {
    const tally = { added: 0, removed: 0 };
    for (const { lines } of changes.flatMap(({ hunks }) => hunks ?? [])) {
      for (const line of lines) {
        if (line[0] === "+") tally.added++;
        if (line[0] === "-") tally.removed++;
      }
    }
    return tally;
  }, [changes]);
  return (
    <span class="tally">
      {added > 0 && <span class="plus">+{added}</span>} {removed > 0 && <span class="minus">−{removed}</span>}
    </span>
  );
}

interface ChangeProps {
  change: Change;
  review: Review;
  startsOpen: boolean;
}

export function ChangeCard({ change, review, startsOpen }: ChangeProps): JSX.Element {
  const [open, setOpen] = useState(startsOpen || change.conflict);
  const { path, kind, from, folder, binary, note, conflict } = change;
  const hunks = change.hunks ?? [];
  const flags = change.flags ?? [];
  const name = visible(path);
  const cut = name.lastIndexOf("/") + 1;
  const alone = useMemo(() => [change], [change]);
  // A conflict over the whole file draws the diff itself, as one of its sides.
  const showsDiff = open && !(conflict && !change.conflicts?.length);
  const subject = { name, changes: alone };
  const diff = useMemo(() => {
    const head = ({ oldStart }: Hunk, hunk: number): JSX.Element => (
      <div class="hunk-head">
        <span>
          Part {hunk + 1} of {hunks.length} · line {oldStart}
        </span>
        <Verdict review={review} subject={{ name: `part ${hunk + 1} of ${name}`, changes: alone, hunk }} />
      </div>
    );
    return <Diff path={name} hunks={hunks} head={hunks.length > 1 ? head : undefined} />;
  }, [change]);
  return (
    <li class={flags.length > 0 ? "change flagged" : "change"}>
      <div class="change-head">
        <button type="button" class="change-toggle" aria-expanded={open} title={name} onClick={() => setOpen(!open)}>
          <Icon name="chevron" />
          <span class="change-path">
            <span class="muted">
              {name
                .slice(0, cut)
                .split(/(?<=\/)/)
                .flatMap((part, index) => [part, <wbr key={index} />])}
            </span>
            {name.slice(cut)}
            {folder && "/"}
          </span>
          {KINDS[kind] && <span class="tag">{KINDS[kind]}</span>}
          {conflict && <span class="tag danger">conflict</span>}
          <Tally changes={alone} />
        </button>
        <Verdict review={review} subject={subject} />
      </div>
      {conflict && (
        <p class="change-mark danger">
          <Icon name="alert" />
          {closed(visible(change.conflictReason || "This file changed since the agent's edit"))}
        </p>
      )}
      {flags.map((flag) => (
        <p key={flag} class="change-mark warning">
          <Icon name="alert" />
          {visible(flag)}
        </p>
      ))}
      {from && <p class="change-mark muted">Moved from {visible(from)}</p>}
      {note && <p class="change-mark muted">{visible(note)}</p>}
      {open && conflict && <Conflict change={change} review={review} subject={subject} />}
      {showsDiff && hunks.length > 0 && diff}
      {showsDiff && hunks.length === 0 && !from && !note && (
        <p class="change-mark muted">
          {folder ? "An empty folder." : binary ? "Not text, so there is no diff to show." : "No lines differ."}
        </p>
      )}
    </li>
  );
}
