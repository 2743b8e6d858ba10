import type { JSX } from "preact";
import type { CommitFiles as Files } from "../../../sdk/types.gen";
import { plural, t } from "../../i18n/language";
import { visible } from "../../i18n/words";

/** All that a commit would change. Each kind scrolls by itself, so no long list pushes the deletions out of sight. */
export function CommitFiles({ commit }: { commit: Files }): JSX.Element {
  const { branch, deleted, added, changed } = commit;
  const groups = [
    { kind: "deleted", paths: deleted, title: plural(deleted.length, "Deletes {n} file", "Deletes {n} files") },
    { kind: "added", paths: added, title: plural(added.length, "Adds {n} file", "Adds {n} files") },
    { kind: "changed", paths: changed, title: plural(changed.length, "Changes {n} file", "Changes {n} files") },
  ].filter(({ paths }) => paths.length > 0);
  return (
    <div class="approved-lists">
      <p class="small muted">
        {branch
          ? t("Commits to {branch}. Git's hooks will not run.", { branch: visible(branch) })
          : t("Commits to no branch, as HEAD is detached. Git's hooks will not run.")}
      </p>
      {groups.map(({ kind, paths, title }) => (
        <section key={kind} class={kind} aria-label={title}>
          <strong class="small">{title}</strong>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
          <ul tabIndex={0}>
            {paths.map((path) => (
              <li key={path}>{visible(path)}</li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
