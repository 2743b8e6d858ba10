// The page's side of the preview tool: one running page, and its console since the model last looked.
import type { Answer, Request } from "../../page/dom/dom";
import { downloadScript } from "../../platform/download";
import { failure, messageOf, problemOf } from "../../platform/failure";
import type { Job, TaskHost, TaskModule } from "../../sdk/tasks";
import { Backstage } from "./backstage";
import { appended, type Built, type Line, linesOf } from "./output";
import { consoleOf, errorsIn, vetted } from "./telling";

/** `shared` says that the page tools also reach other pages. */
type Params = { op: "open"; path: string; unsealed: boolean } | { op: "ask"; request: Request; shared: boolean };

/** `unsealed` says that nothing ran, since the frame is not sealed after all. */
type Opened = { running: boolean; errors: Built["errors"]; text: string } | { unsealed: true };

/** How long the service worker that seals the frame has to install itself, on a first visit. */
const installMs: number = 5000;
/** The most links that are followed between two looks, since nobody would see a page that clicks its own for ever. */
const maxLinks: number = 5;

export default function start(host: TaskHost): TaskModule {
  return new Preview(host);
}

class Preview implements TaskModule {
  readonly #host: TaskHost;
  #dom: string | undefined;
  #shown: { path: string; page: Backstage } | undefined;
  #unsealed: boolean = false;
  #storage: string = "{}";
  #lines: Line[] = [];
  #links: number = 0;
  /** The loading of a page that a link led to. */
  #following: Promise<void> = Promise.resolve();

  constructor(host: TaskHost) {
    this.#host = host;
  }

  run(params: Params, job: Job): Promise<Opened | Answer> {
    return params.op === "open" ? this.#open(params.path, params.unsealed, job) : this.#serve(params);
  }

  close(): void {
    this.#shown?.page.stop();
    this.#shown = undefined;
  }

  async #open(path: string, unsealed: boolean, job: Job): Promise<Opened> {
    this.close();
    [this.#unsealed, this.#storage, this.#lines] = [unsealed, "{}", []];
    this.#dom ??= await downloadScript(this.#host.base, "dom.js", job.signal);
    const builder = await this.#host.script("build.js");
    const built = (await builder.run({ op: "page", entry: path } as never, job)) as Built;
    if (built.errors.length > 0) return { running: false, errors: built.errors, text: "The page could not be built." };
    if (!unsealed) {
      await Promise.race([navigator.serviceWorker?.ready, new Promise((resolve) => setTimeout(resolve, installMs))]);
    }
    job.signal.throwIfAborted();
    const page = this.#show(path, built);
    try {
      const { text, note, error } = await this.#ask({ action: "outline" });
      const lines = this.#lines.splice(0);
      const parts = [error?.message ?? (text || "The page shows nothing."), note, consoleOf(lines)];
      return { running: true, errors: errorsIn(lines), text: parts.filter(Boolean).join("\n\n") };
    } catch (thrown) {
      if (page.halted === "unsealed") return { unsealed: true };
      throw thrown;
    }
  }

  async #serve({ request, shared }: Params & { op: "ask" }): Promise<Answer> {
    await this.#following;
    const from = this.#shown;
    const answer = await this.#ask(request);
    // These are not for the model, but for an approval or a recipe.
    if (answer.error || request.action === "describe" || request.action === "find") return answer;
    if (request.action !== "read" && request.action !== "outline") await this.#following;
    // The frame does not know that its link was followed.
    if (this.#shown && this.#shown !== from) {
      answer.url = this.#shown.path;
      answer.text = `The preview went to ${JSON.stringify(answer.url)}. Use page_read to see it.`;
    }
    const which = shared && "This is the preview. Give preview: false for the user's page.";
    const text = [answer.text, consoleOf(this.#lines.splice(0))].filter(Boolean).join("\n\n");
    return { ...answer, text, note: [answer.note, which].filter(Boolean).join(" ") };
  }

  async #ask(request: Request): Promise<Answer> {
    await this.#following;
    this.#links = 0;
    if (!this.#shown) throw failure("not_found", "No preview is running.", "Call preview first.");
    const { path, page } = this.#shown;
    try {
      return vetted(await page.ask(request), path);
    } catch (thrown) {
      const { code, message, hint } = problemOf(thrown);
      throw failure(code, [message, consoleOf(this.#lines.splice(0))].filter(Boolean).join("\n\n"), hint);
    }
  }

  #show(path: string, built: Built): Backstage {
    const { base, runtime } = this.#host;
    const opening = { html: built.html, storage: this.#storage, unsealed: this.#unsealed, dom: this.#dom };
    this.close();
    for (const line of linesOf(built)) this.#say(line);
    const page: Backstage = new Backstage(new URL("preview.html", base), opening, built.map, {
      file: (address) => runtime().call("preview.file", { page: path, address }),
      say: (line) => this.#say(line),
      store: (json) => {
        this.#storage = json;
      },
      follow: (next) => {
        if (this.#links++ < maxLinks) this.#following = this.#follow(page, next);
        return this.#following;
      },
    });
    this.#shown = { path, page };
    return page;
  }

  /** A page that cannot be built leaves the one with the link in its place. */
  async #follow(from: Backstage, path: string): Promise<void> {
    try {
      const built = await this.#host.runtime().call("preview.page", { page: path });
      await from.idle();
      if (this.#shown?.page !== from) return;
      if (built.errors.length === 0) this.#show(path, built);
      else for (const line of linesOf(built)) this.#say(line);
    } catch (thrown) {
      this.#say({ level: "error", text: messageOf(thrown), places: [], count: 1 });
    }
  }

  #say(line: Line): void {
    this.#lines = appended(this.#lines, line);
  }
}
