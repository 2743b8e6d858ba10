import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Hunk } from "../../sdk/types.gen";
import { count } from "../words";
import { LongText } from "./fields";

/** How many lines are drawn at first, and with each "Show more". */
export const DIFF_PAGE = 300;

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "\\": "remark" };

function HunkRows({ hunk, limit }: { hunk: Hunk; limit: number }): JSX.Element {
  let [before, after] = [hunk.oldStart, hunk.newStart];
  return (
    <tbody>
      {hunk.lines.slice(0, limit).map((line, index) => {
        const sign = line.charAt(0);
        return (
          <tr key={index} class={KINDS[sign]}>
            <td class="line-number">{(sign === " " || sign === "-") && before++}</td>
            <td class="line-number">{(sign === " " || sign === "+") && after++}</td>
            <td class="sign">{sign}</td>
            <td class="code">
              <LongText text={line.slice(1)} limit={1000} />
            </td>
          </tr>
        );
      })}
    </tbody>
  );
}

export function Diff({ path, hunks }: { path: string; hunks: Hunk[] }): JSX.Element {
  const [limit, setLimit] = useState(DIFF_PAGE);
  let total = 0;
  const drawn = hunks.map((hunk, index) => {
    const room = limit - total;
    total += hunk.lines.length;
    return room > 0 && <HunkRows key={index} hunk={hunk} limit={room} />;
  });
  return (
    <div class="diff">
      <table aria-label={`Diff of ${path}`}>{drawn}</table>
      {total > limit && (
        <button type="button" class="button quiet wide" onClick={() => setLimit(limit + DIFF_PAGE)}>
          Show more · {count(total - limit, "line")} left
        </button>
      )}
    </div>
  );
}
