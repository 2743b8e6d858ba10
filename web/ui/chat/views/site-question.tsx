import type { JSX } from "preact";
import { t } from "../../i18n/language";
import { spelled } from "../../i18n/words";
import { Fields } from "../../kit/fields";
import type { ApprovalRequest } from "../approvals";

export const MOST_NAMED = 2;

/** Whether a question is about a site, and not only about a tool. */
export function aboutSites({ site, from, claim, url, private: local }: ApprovalRequest): boolean {
  return Boolean(site || from || claim || url || local);
}

/** What the runtime calls the workspace and the uploads, among origins. */
const FILES = "workspace";

export function sourceName(from: string): string {
  return from === FILES ? t("your files") : from;
}

/** The ends of the pairs that "always" would store. Origins are ASCII, so no letter can pass for another. */
export function pairNames({ from = [], origin, hidden }: ApprovalRequest): { from: string; to: string } {
  const name = (each: string): string => spelled(each.replace(/^https:\/\//, ""));
  const sites = from.filter((each) => each !== FILES);
  // A long list would push what is sent out of sight, so the card gives it further down.
  const named = sites.length > MOST_NAMED ? t("{n} sites", { n: sites.length }) : sites.map(name).join(", ");
  const files = named ? t("your files and {sites}", { sites: named }) : t("your files");
  return {
    from: from.includes(FILES) ? files : named,
    to: hidden ? t("that site") : name(origin) || t("the search service"),
  };
}

/** The button that says yes for this call. */
export function yesLabel({ site, from, hidden }: ApprovalRequest): string {
  if (hidden) return t("Follow it");
  if (site) return from ? t("Allow this site, send once") : t("Allow this site");
  return from ? t("Allow once") : t("Allow");
}

export function Concerns({ request }: { request: ApprovalRequest }): JSX.Element {
  const { from, to } = pairNames(request);
  const concerns = [
    request.hidden
      ? t(
          "This address leads on to another site, and the browser does not say which. Following it sends that site a request.",
        )
      : request.url && t("The address leads on to another site, {to}.", { to }),
    request.from &&
      t("This conversation has read {from}. The text below may hold what it read, and would go to {to}.", {
        from,
        to,
      }),
    request.site &&
      t("The agent has no access to {to} yet. Allowing it lets the agent read it with your login.", { to }),
    request.site && t("A site can act on a mere visit, and pass on what it is sent."),
    request.private && t("This address is on your computer or your private network."),
    request.claim && t("The site says that this tool only reads. Nothing checks that."),
  ];
  return <ul class="concerns">{concerns.map((text) => text && <li key={text}>{text}</li>)}</ul>;
}

const ESCAPES = /(?:%[0-9a-f]{2})+/gi;

function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(strings) : [];
}

/** What is sent, again without the percent escapes that would keep a person from reading it. */
export function Decoded({ sent }: { sent: unknown }): JSX.Element | null {
  const decoded = strings(sent)
    .filter((text) => text.match(ESCAPES))
    .map((text) => text.replace(ESCAPES, (run) => new URLSearchParams(`text=${run}`).get("text") ?? run));
  if (decoded.length === 0) return null;
  return (
    <>
      <span class="small muted">{t("Decoded")}</span>
      <Fields label={t("Decoded")} value={spelled(decoded.join("\n"))} />
    </>
  );
}

/** All that would leave. */
export function Sent({ request: { url, args, target } }: { request: ApprovalRequest }): JSX.Element | null {
  const sent = url ? { url } : (args ?? {});
  if (target && Object.keys(sent).length === 0) return null;
  return (
    <div class="sent">
      <span class="small muted">{t("What would be sent")}</span>
      <Fields label={t("Arguments")} value={JSON.parse(spelled(JSON.stringify(sent)))} />
      <Decoded sent={sent} />
    </div>
  );
}
