// The page's side of vfs/packages, and of the install tool.
import type { Job, TaskModule } from "../../sdk/tasks";
import { filesOf } from "./files";
import { install, plan, type Request } from "./install";
import { linksOf } from "./links";

type Params = { op: "links"; project: string } | ({ op: "plan" | "install" } & Request);

export default function start(): TaskModule {
  const closing = new AbortController();
  return {
    run(params: Params, job: Job): Promise<unknown> {
      if (params.op === "links") return linksOf(filesOf(job), params.project);
      const work = params.op === "plan" ? plan : install;
      return work(params, { ...job, signal: AbortSignal.any([job.signal, closing.signal]) });
    },
    close: (): void => closing.abort(),
  };
}
