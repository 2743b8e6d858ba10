import type { JSX } from "preact";
import { useCell } from "../state/cell";
import type { Store } from "../state/store";
import { brief, count, dollars } from "../words";

/** The share of the window from which the bar warns that a compaction is near. */
const NEARLY_FULL = 0.75;

export function Meter({ store }: { store: Store }): JSX.Element | null {
  const { usage, context } = useCell(store.gauge.reading) ?? {};
  if (!usage || !context?.window || usage.input + usage.output === 0) return null;
  const { tokens, window } = context;
  return (
    <section class="meter small muted" aria-label="Usage">
      <span
        title={`The context holds ${tokens.toLocaleString("en")} of ${count(window, "token")}. Send /compact to shorten it.`}
      >
        <meter aria-label="Context" value={tokens} max={window} high={window * NEARLY_FULL} optimum={0} />
        {brief(tokens)} / {brief(window)}
      </span>
      <span
        title={`${count(usage.input, "token")} sent and ${usage.output.toLocaleString("en")} received in this conversation`}
      >
        {brief(usage.input)} in · {brief(usage.output)} out
      </span>
      {usage.cacheRead > 0 && (
        <span title={`${count(usage.cacheRead, "token")} read from the cache`}>
          {Math.floor((100 * usage.cacheRead) / usage.input)}% cached
        </span>
      )}
      {usage.cost ? <span title="Estimated from the model's prices">{dollars(usage.cost)}</span> : null}
    </section>
  );
}
