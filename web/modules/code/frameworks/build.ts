// The module build.js. It runs a job of esbuild.wasm, and takes its questions to the project's own compilers.
import { failure } from "../../../platform/failure";
import type { Job, TaskHost, TaskModule } from "../../../sdk/tasks";
import { Launcher } from "../launch";
import { placeBefore } from "./mappings";
import type { Problem, Question, Reply } from "./protocol";

type Report = { errors: Problem[]; warnings?: Problem[] };
type Waiting = { question: Question; job: Job } & PromiseWithResolvers<Reply>;

const seconds: number = 60;

export default function start(host: TaskHost): TaskModule {
  return new Builder(host);
}

class Builder implements TaskModule {
  readonly #host: TaskHost;
  readonly #launcher: Launcher;
  #waiting: Waiting[] = [];
  #busy: boolean = false;

  constructor(host: TaskHost) {
    this.#host = host;
    this.#launcher = new Launcher(host);
  }

  async run(params: object, job: Job): Promise<Report> {
    const mappings = new Map<string, string | undefined>();
    const keyOf = ({ file, line, column }: Problem): string => `${file}:${line}:${column}`;
    const own = new Set<string>();
    const answer = async (asked: unknown): Promise<Reply> => {
      const question = asked as Question;
      const reply = await this.#ask(question, job);
      if (typeof reply.mappings === "string") mappings.set(question.path.slice(1), reply.mappings);
      for (const warning of reply.warnings ?? []) own.add(keyOf(warning));
      return reply;
    };
    const report = (await this.#host.go("esbuild.wasm").run(params, job, answer)) as Report;
    // esbuild places what it finds in the compiled code, while a compiler's own warnings are in the source.
    const placed = (problem: Problem): Problem =>
      own.has(keyOf(problem))
        ? problem
        : { ...problem, ...placeBefore(mappings.get(problem.file), problem.line, problem.column) };
    return { ...report, errors: report.errors.map(placed), warnings: report.warnings?.map(placed) };
  }

  close(): void {
    this.#launcher.close();
  }

  #ask(question: Question, job: Job): Promise<Reply> {
    const waiting = { question, job, ...Promise.withResolvers<Reply>() };
    this.#waiting.push(waiting);
    if (!this.#busy) void this.#work();
    return waiting.promise;
  }

  /** There is one sandbox, which takes all that a job has asked meanwhile at once. */
  async #work(): Promise<void> {
    this.#busy = true;
    while (this.#waiting.length > 0) {
      const { job } = this.#waiting[0];
      const batch = this.#waiting.filter((waiting) => waiting.job === job);
      this.#waiting = this.#waiting.filter((waiting) => waiting.job !== job);
      try {
        const questions = batch.map(({ question }) => question);
        const replies = await this.#launch(questions, job);
        for (const [index, { resolve }] of batch.entries()) resolve(Object(replies[index]));
      } catch (thrown) {
        for (const { reject } of batch) reject(thrown);
      }
    }
    this.#busy = false;
  }

  async #launch(questions: Question[], job: Job): Promise<unknown[]> {
    const terms = { job, seconds, keep: true, cwd: questions[0].root, env: { NODE_ENV: "development" } };
    const { result, thrown, stopped } = await this.#launcher.launch("compilers.js", questions, terms);
    if (Array.isArray(result) && result.length === questions.length) return result;
    const cause = stopped === "timeout" ? `It did not finish in ${seconds} s.` : (thrown ?? "It gave no answer.");
    throw failure("failed", `The project's compiler failed in the sandbox. ${cause}`, "");
  }
}
