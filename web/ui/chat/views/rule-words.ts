import type { ApprovalRequest } from "../../../sdk/types.gen";
import { t } from "../../i18n/language";
import { aboutSites, sourceName } from "./site-question";

function deed(effect: string | undefined, path: string | undefined): string {
  if (path && effect === "read") return t("reading {path}", { path });
  if (path && effect === "write") return t("changing {path}", { path });
  if (path) return t("touching {path}", { path });
  if (effect === "read") return t("reading anything");
  if (effect === "write") return t("changing any file");
  if (effect === "net") return t("any network request");
  return effect === "act" ? t("anything that cannot be undone") : t("every call");
}

/** Why the user is asked, or "" where the rest of the question says it already. */
export function reasonInWords(request: ApprovalRequest): string {
  if (!request.policyRule) {
    if (request.changed) return t("The tool has changed since you allowed it.");
    // A site's reasons are told by Concerns.
    if (aboutSites(request)) return request.rule ?? "";
    return request.byEffect ? "" : request.reason;
  }
  const { tool, effect, path, origin, from } = request.policyRule;
  return [
    tool
      ? t("A rule asks before {deed} with {tool}.", { deed: deed(effect, path), tool })
      : t("A rule asks before {deed}.", { deed: deed(effect, path) }),
    origin && t("It applies to {origin}.", { origin }),
    from && t("It applies after reading {from}.", { from: sourceName(from) }),
    request.protected && `${request.protected}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
