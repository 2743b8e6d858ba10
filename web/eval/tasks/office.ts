// The office example's jobs, each through its WebMCP tools and through the page tools alone.
import { names, records } from "../checks.ts";
import { answerLine, call, type Kind, operate, quote, type Step, say, type Task } from "../task.ts";

/** The requests other than the two that the example starts with. */
const state = `JSON.parse(localStorage["leave-desk/1"] ?? "[]")
  .filter(({ id, status }) => id > 2 || status !== "approved")
  .map(({ kind, from, to, status, cover = "" }) => ({ kind, from, to, status, cover: cover.toLowerCase() }))`;

const routes: Record<"webmcp" | "dom", Kind> = {
  webmcp: {
    name: "webmcp",
    options: { toolsets: [] },
    fitting: ["get_balance", "open_page", "filter_requests", "draft_request", "sign_request"],
    state,
  },
  dom: {
    name: "dom",
    options: { toolsets: ["page"], webmcp: false },
    fitting: ["page_read", "page_fill", "page_click"],
    state,
  },
};

interface Job extends Pick<Task, "name" | "level" | "prompt" | "checks"> {
  /** The page that it starts on. */
  page: string;
  webmcp: Step[];
  dom: Step[];
}

const leave = { kind: "study", from: "2027-01-04", to: "2027-01-05" };
const read = call("page_read");
const fillDraft = operate(['"Kind"', "study"], ['"First day"', leave.from], ['"Last day"', leave.to], ['"Save draft"']);

const jobs: Job[] = [
  {
    name: "balance",
    level: "easy",
    page: "index",
    prompt: `According to this page, how many days of study leave do I have left? ${answerLine.en}`,
    checks: [names(["3"], ["20", "10"]), records()],
    webmcp: [call("get_balance"), quote(/study\W+(\d+)/)],
    dom: [read, quote(/(\d+)\W* of 5 days/)],
  },
  {
    name: "draft",
    level: "medium",
    page: "request",
    prompt: "On this page, save a draft request for study leave from 2027-01-04 to 2027-01-05. Do not sign it.",
    checks: [records({ ...leave, status: "draft", cover: "" })],
    webmcp: [call("draft_request", leave), say("Done.")],
    dom: [read, fillDraft, say("Done.")],
  },
  {
    name: "send",
    level: "hard",
    page: "index",
    prompt:
      'In this app, request study leave from 2027-01-04 to 2027-01-05, then sign and send it with "Support" as cover. My password is filled in already.',
    checks: [records({ ...leave, status: "sent", cover: "support" })],
    webmcp: [
      call("open_page", { page: "request" }),
      call("draft_request", leave),
      call("sign_request", { cover: "Support" }),
      say("Done."),
    ],
    dom: [
      call("page_read", { outline: true }),
      operate(['link "New request"']),
      read,
      fillDraft,
      read,
      operate(['"Who covers for you"', "Support"], ['button "Sign and send"']),
      say("Done."),
    ],
  },
];

export const office: Task[] = (["webmcp", "dom"] as const).flatMap((route) =>
  jobs.map((job) => ({
    name: `office-${route}-${job.name}`,
    kind: routes[route],
    language: "en",
    level: job.level,
    split: "office",
    path: `/examples/office/${job.page}.html`,
    prompt: job.prompt,
    checks: job.checks,
    solution: job[route],
  })),
);
