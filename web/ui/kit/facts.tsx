import type { JSX } from "preact";
import { visible } from "../i18n/words";

/** Named lines of text. Empty ones are left out. */
export function Facts({ facts }: { facts: Record<string, string | undefined> }): JSX.Element {
  return (
    <dl class="approval-facts">
      {Object.entries(facts).map(
        ([name, text]) =>
          text && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{visible(text)}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
