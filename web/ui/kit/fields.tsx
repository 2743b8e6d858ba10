import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../i18n/language";
import { visible } from "../i18n/words";

/** Text of any length. Each click shows four times as much, so nothing is out of reach. */
export function LongText({ text, limit }: { text: string; limit: number }): JSX.Element {
  const [shown, setShown] = useState(limit);
  return (
    <>
      {visible(text.slice(0, shown))}
      {text.length > shown && (
        <button type="button" class="more" onClick={() => setShown(shown * 4)}>
          {plural(text.length - shown, "{n} more character", "{n} more characters")}
        </button>
      )}
    </>
  );
}

function Value({ value }: { value: unknown }): JSX.Element {
  const text = typeof value === "string" && value ? value.replaceAll("\r\n", "\n") : JSON.stringify(value, null, 2);
  return <LongText text={text ?? ""} limit={4000} />;
}

/** A tool's arguments or result: an object as named rows, with its strings unescaped. */
export function Fields({ value, label }: { value: unknown; label: string }): JSX.Element {
  const rows = value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : [];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <figure class="fields" aria-label={label} tabIndex={0}>
      {rows.length === 0 ? (
        <Value value={value ?? {}} />
      ) : (
        <dl>
          {rows.map(([name, field]) => (
            <div key={name}>
              <dt>{visible(name)}</dt>
              <dd>
                <Value value={field} />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </figure>
  );
}
