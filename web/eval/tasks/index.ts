import type { Task } from "../task.ts";
import { csv } from "./csv.ts";
import { edit } from "./edit.ts";
import { find } from "./find.ts";
import { fix } from "./fix.ts";
import { form } from "./form.ts";
import { office } from "./office.ts";
import { plan } from "./plan.ts";
import { research } from "./research.ts";
import { webmcp } from "./webmcp.ts";

/** Kinds with the same tools stand together, for the server's prompt cache. */
export const tasks: Task[] = [find, edit, plan, fix, csv, form, webmcp, research, office].flat();
