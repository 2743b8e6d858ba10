import type { JSX } from "preact";
import { plural, t } from "../../i18n/language";
import { visible } from "../../i18n/words";

/** The packages that an install would fetch. */
export function Packages({ names }: { names: string[] }): JSX.Element {
  const title = plural(names.length, "Installs {n} package", "Installs {n} packages");
  return (
    <div class="approved-lists">
      <p class="small muted">
        {t("These packages and their dependencies go into this browser's storage. No install script will run.")}
      </p>
      <section aria-label={title}>
        <strong class="small">{title}</strong>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
        <ul tabIndex={0}>
          {names.map((name) => (
            <li key={name}>{visible(name)}</li>
          ))}
        </ul>
      </section>
    </div>
  );
}
