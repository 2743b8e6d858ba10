import type { JSX } from "preact";
import { t } from "../../i18n/language";
import { brief, dollars } from "../../i18n/words";
import type { Parts } from "../../store";

/** The share of the window from which the bar warns that a compaction is near. */
const NEARLY_FULL = 0.75;

export function Meter({ gauge }: Parts<"gauge">): JSX.Element | null {
  const { usage, context } = gauge.reading.value ?? {};
  if (!usage || !context?.window || usage.input + usage.output === 0) return null;
  const { tokens, window } = context;
  return (
    <section class="meter small muted" aria-label={t("Usage")}>
      <span
        title={t("The context holds {tokens} of {window} tokens. Send /compact to shorten it.", { tokens, window })}
      >
        <meter aria-label={t("Context")} value={tokens} max={window} high={window * NEARLY_FULL} optimum={0} />
        {brief(tokens)} / {brief(window)}
      </span>
      <span
        title={t("{input} tokens sent and {output} received in this conversation", {
          input: usage.input,
          output: usage.output,
        })}
      >
        {t("{input} in · {output} out", { input: brief(usage.input), output: brief(usage.output) })}
      </span>
      {usage.cacheRead > 0 && (
        <span title={t("{n} tokens read from the cache", { n: usage.cacheRead })}>
          {t("{n}% cached", { n: Math.floor((100 * usage.cacheRead) / usage.input) })}
        </span>
      )}
      {usage.cost ? <span title={t("Estimated from the model's prices")}>{dollars(usage.cost)}</span> : null}
    </section>
  );
}
