// The page's side of vfs/packages.
import type { Job, TaskModule } from "../../sdk/tasks";
import { filesOf } from "./files";
import { linksOf } from "./links";

export default function start(): TaskModule {
  return {
    run: ({ project }: { project: string }, job: Job): Promise<unknown> => linksOf(filesOf(job), project),
  };
}
