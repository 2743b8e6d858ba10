import { t } from "../../panel/language";
import { Cell } from "../../panel/state/cell";
import type { Subject } from "../../panel/state/review";
import type { Change } from "../../sdk/types.gen";
import type { Workspace } from "../workspace";
import { withMarkers } from "./markers";

/** A conflict that is being merged by hand. */
export interface Merge {
  /** As it was when the merge began, so that a later edit of the agent's is not dropped with it. */
  subject: Subject;
  path: string;
  disk: { text: string; version: string };
  text: Cell<string>;
}

/** The merges under way. They outlast the view, so that looking at another file loses none. */
export class Merges {
  readonly open: Cell<Merge[]> = new Cell<Merge[]>([]);
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    const warn = (event: Event): void => {
      if (this.unsaved.length > 0) event.preventDefault();
    };
    addEventListener("beforeunload", warn, { signal: workspace.closed });
  }

  /** The paths of the merges that leaving would lose. One whose change was settled elsewhere is not among them. */
  get unsaved(): string[] {
    const staged = this.#workspace.store.review.changes.value;
    return this.open.value.map(({ path }) => path).filter((path) => staged.some((change) => change.path === path));
  }

  async begin({ path, kind, hunks, diskHunks }: Change, subject: Subject): Promise<void> {
    await this.#workspace.ide.jobs.run(t("Reading both sides"), t("This file cannot be merged by hand"), async () => {
      const { files } = await this.#workspace.agent();
      const base = kind === "create" ? "" : (await files.read(path, { side: "base" })).text;
      const [disk, staged] = await Promise.all([files.read(path), files.read(path, { side: "staged" })]);
      if (disk.binary) throw new Error(t("Not text, so there is no diff to show."));
      const text = withMarkers(base, { ...disk, hunks: diskHunks ?? [] }, { ...staged, hunks: hunks ?? [] });
      this.open.value = [...this.open.value, { subject, path, disk, text: new Cell(text) }];
    });
  }

  save({ subject, path, disk, text }: Merge): Promise<void> {
    return this.#workspace.store.review.settleByHand(subject, async ({ files }) => {
      await files.save(path, text.value, { version: disk.version, base: disk.text });
      this.discard(path);
    });
  }

  discard(path: string): void {
    this.open.value = this.open.value.filter((merge) => merge.path !== path);
  }
}
