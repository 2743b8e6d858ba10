import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../ui/i18n/language";
import { trusted } from "../../ui/kit/trusted";
import { confirm } from "../shell/confirm";
import type { Workspace } from "../workspace";
import type { Merge } from "./merges";

/** Asks the runtime after each edit. Its answer for the text before stands until the new one comes. */
function useMarkersLeft(workspace: Workspace, text: string): boolean {
  const [left, setLeft] = useState(true);
  useEffect(() => {
    let current = true;
    void workspace
      .agent()
      .then(({ changes }) => changes.hasMarkers(text))
      .catch(() => false) // Saving asks again, and shows the failure.
      .then((found) => current && setLeft(found));
    return () => {
      current = false;
    };
  }, [text]);
  return left;
}

export function MergeEditor({ workspace, merge }: { workspace: Workspace; merge: Merge }): JSX.Element {
  const { ide, reviewing } = workspace;
  const unsettled = useMarkersLeft(workspace, merge.text.value);
  const busy = workspace.store.review.busy.value;
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const made = ide.jobs.run(t("Opening the editor"), t("This file cannot be merged by hand"), async () => {
      const view = await (await import("./code")).mergeEditor(merge.path, merge.text, t("Merged result"));
      host.current?.append(view.dom);
      // Keys that were meant for the list or the diff must not be typed into the file.
      if (document.activeElement === document.body) view.focus();
      return view;
    });
    return () => void made.then((view) => view?.destroy());
  }, [merge]);
  const discard = async (): Promise<void> => {
    const message = t("What you typed here is lost. Your file and the agent's change stay as they are.");
    if (await confirm(ide, t("Discard this merge?"), message, t("Discard"))) reviewing.merges.discard(merge.path);
  };
  return (
    <div class="ide-merge">
      <div class="ide-merge-head">
        <p class="muted">
          {unsettled ? t("Keep what you want between the markers, and remove the markers.") : t("No markers are left.")}
        </p>
        <button type="button" class="button" onClick={discard}>
          {t("Discard")}
        </button>
        <button
          type="button"
          class="button primary"
          disabled={unsettled || busy}
          onClick={trusted(() => reviewing.merges.save(merge))}
        >
          {t("Save the merge")}
        </button>
      </div>
      <div class="ide-merge-text" ref={host} />
    </div>
  );
}
