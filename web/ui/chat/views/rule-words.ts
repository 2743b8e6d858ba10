import { t } from "../../i18n/language";
import { sourceName } from "./site-question";

const RULE = /^the policy rule (\{(?:"(?:[^"\\]|\\.)*"|[:,])*\})(?:, and (.*))?$/s;

function deed(effect: string | undefined, path: string | undefined): string {
  if (path && effect === "read") return t("reading {path}", { path });
  if (path && effect === "write") return t("changing {path}", { path });
  if (path) return t("touching {path}", { path });
  if (effect === "read") return t("reading anything");
  if (effect === "write") return t("changing any file");
  if (effect === "net") return t("any network request");
  return effect === "act" ? t("anything that cannot be undone") : t("every call");
}

/** The runtime quotes a rule as the JSON that the host wrote. Any other reason is in words already. */
export function reasonInWords(reason: string): string {
  const [, json, more] = RULE.exec(reason) ?? [];
  if (!json) return reason;
  const { tool, effect, path, origin, from } = JSON.parse(json) as Record<string, string | undefined>;
  return [
    tool
      ? t("A rule asks before {deed} with {tool}.", { deed: deed(effect, path), tool })
      : t("A rule asks before {deed}.", { deed: deed(effect, path) }),
    origin && t("It applies to {origin}.", { origin }),
    from && t("It applies after reading {from}.", { from: sourceName(from) }),
    more && `${more}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
