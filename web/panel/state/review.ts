import type { Agent } from "../../sdk/agent";
import type { Change, Selection, Snapshot } from "../../sdk/types.gen";
import { count, visible } from "../words";
import { Cell } from "./cell";
import { type Problem, problemFrom } from "./problem";
import type { Store } from "./store";

/** What a verdict is about, as it was drawn: whole changes, or one hunk of one change. */
export interface Subject {
  /** As in "Accept a.txt". */
  name: string;
  changes: Change[];
  hunk?: number;
}

/** What a verdict or an undo did, and what it left alone. */
interface Result {
  outcome?: string;
  problem?: Problem;
}

/** With its revision, a verdict does nothing to a file that is no longer what the user saw. */
function selection({ changes, hunk }: Subject, resolve?: "staged"): Selection[] {
  return changes.map(({ path, revision }) => ({ path, revision, resolve, hunks: hunk === undefined ? hunk : [hunk] }));
}

function some(paths: string[]): string {
  return visible(paths.slice(0, 3).join(", ")) + (paths.length > 3 ? " and others" : "");
}

/** The staged changes, the user's verdicts on them, and the history of what was accepted. */
export class Review {
  readonly changes = new Cell<Change[]>([]);
  /** Newest first. */
  readonly history = new Cell<Snapshot[]>([]);
  /** What the comment being written will reject. */
  readonly commenting = new Cell<Subject | undefined>(undefined);
  /** Kept until it is delivered, so that neither a failure nor another tab of the panel loses it. */
  readonly comment = new Cell("");
  readonly busy = new Cell(false);
  /** What the last verdict did. */
  readonly outcome = new Cell("");
  readonly #store: Store;
  #loading: Promise<void> | undefined;
  #stale = false;

  constructor(store: Store) {
    this.#store = store;
  }

  follow(agent: Agent): (() => void)[] {
    this.changes.value = [];
    this.history.value = [];
    this.commenting.value = undefined;
    this.outcome.value = "";
    void this.refresh();
    return [
      agent.on("changes", () => void this.refresh()),
      agent.on("agent_start", () => {
        this.outcome.value = "";
      }),
    ];
  }

  /** Lists the changes again. A burst of calls costs two listings, not one each. */
  refresh(): Promise<void> {
    this.#stale = true;
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /** `resolve` takes the agent's side where it overlaps with the disk's. */
  accept(subject: Subject, resolve?: "staged"): Promise<void> {
    return this.#decide("The changes were not all accepted", async (agent) => {
      const { applied, conflicts } = await agent.changes.accept(selection(subject, resolve));
      const what = subject.hunk === undefined ? count(applied?.length ?? 0, "change") : subject.name;
      return {
        outcome: applied?.length ? `Accepted ${what}.` : "",
        problem: conflicts?.length ? await this.#notWritten(conflicts, subject) : undefined,
      };
    });
  }

  reject(subject: Subject): Promise<void> {
    return this.#reject(subject, "");
  }

  async rejectWithComment(): Promise<void> {
    if (this.commenting.value) await this.#reject(this.commenting.value, this.comment.value.trim());
  }

  /** Undoing an undo does the accept again. */
  undo({ id, undoes }: Snapshot): Promise<void> {
    return this.#decide("The undo failed", async (agent) => {
      const { applied, conflicts } = await agent.history.undo(id);
      const outcome = applied?.length ? `${undoes ? "Redid" : "Undid"} ${count(applied.length, "change")}.` : "";
      if (!conflicts?.length) return { outcome: outcome || "The files were already as before." };
      const problem = {
        title: `${count(conflicts.length, "file")} not undone`,
        message: `${some(conflicts)} changed since then, and undoing would lose that work.`,
        hint: "The later work is untouched. If it came from a later accept, undo that one first.",
      };
      return { outcome, problem };
    });
  }

  #reject(subject: Subject, comment: string): Promise<void> {
    return this.#decide("The changes were not rejected", async (agent) => {
      try {
        await agent.changes.reject(selection(subject), comment ? { comment } : {});
      } catch (error) {
        const outdated = await this.#outdated(subject);
        if (outdated.length === 0) throw error;
        this.commenting.value = undefined;
        const hint = `Look at it again, then decide.${comment && " Your comment is kept."}`;
        return { problem: { title: "Not rejected", message: `${some(outdated)} changed while you looked.`, hint } };
      }
      if (subject === this.commenting.value) {
        this.commenting.value = undefined;
        this.comment.value = "";
      }
      const what = subject.hunk === undefined ? count(subject.changes.length, "change") : subject.name;
      return { outcome: `Rejected ${what}.${comment && " The agent gets your comment with your next message."}` };
    });
  }

  /** The paths of a subject whose change is no longer the one that was drawn. */
  async #outdated({ changes }: Subject): Promise<string[]> {
    await this.refresh();
    const revisions = new Map(this.changes.value.map(({ path, revision }) => [path, revision]));
    return changes.filter(({ path, revision }) => revisions.get(path) !== revision).map(({ path }) => path);
  }

  async #notWritten(paths: string[], subject: Subject): Promise<Problem> {
    const title = `${count(paths.length, "file")} not written`;
    const outdated = new Set(await this.#outdated(subject));
    return paths.every((path) => outdated.has(path))
      ? { title, message: `${some(paths)} changed while you looked.`, hint: "Look at it again, then decide." }
      : {
          title,
          message: `${some(paths)} changed since the agent's edit.`,
          hint: "Your version is untouched. Compare the two sides and choose one.",
        };
  }

  async #decide(title: string, verdict: (agent: Agent) => Promise<Result>): Promise<void> {
    const agent = this.#store.session.current.value;
    if (!agent || this.busy.value) return;
    this.busy.value = true;
    this.outcome.value = "";
    await this.#store.attempt(title, async () => {
      const { outcome = "", problem } = await verdict(agent);
      this.outcome.value = outcome;
      this.#store.problem.value = problem;
    });
    await this.refresh();
    this.busy.value = false;
  }

  async #load(): Promise<void> {
    const { session, problem, folders } = this.#store;
    while (this.#stale) {
      this.#stale = false;
      const agent = session.current.value;
      if (!agent) return;
      try {
        const changes = await agent.changes.list();
        if (agent !== session.current.value) continue;
        this.changes.value = changes;
        folders.notePending(changes.length > 0);
        const history = await agent.history.list();
        if (agent === session.current.value) this.history.value = history;
      } catch (error) {
        if (agent === session.current.value) problem.value = problemFrom("The changes could not be listed", error);
      }
    }
  }
}
