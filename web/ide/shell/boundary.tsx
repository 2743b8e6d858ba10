import type { ComponentChildren, JSX } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { Notice } from "../../ui/kit/notice";
import { problemFrom } from "../../ui/kit/problem";

/** Keeps a pane that fails to draw from taking the window with it. */
export function Boundary({ children }: { children: ComponentChildren }): JSX.Element {
  const [error, retry] = useErrorBoundary(reportError);
  if (!error) return <>{children}</>;
  const problem = problemFrom(t("This part of the window could not be drawn"), error);
  const hint = t("Your files and staged changes are not affected.");
  return (
    <div class="ide-broken">
      <Notice problem={{ ...problem, hint, actions: [{ label: t("Try again"), run: retry }] }} />
    </div>
  );
}
