import type { JSX } from "preact";
import type { PageStep } from "../../../sdk/types.gen";
import { t } from "../../i18n/language";
import { spelled, visible } from "../../i18n/words";
import type { ApprovalRequest } from "../approvals";

/** More steps than these read better as a list. */
const MOST_IN_A_SENTENCE = 3;
const MAX_NAME = 120;

function clipped(text: string): string {
  return text.length > MAX_NAME ? `${text.slice(0, MAX_NAME)}…` : text;
}

function filling({ role, value }: PageStep, name: string): string {
  if (["checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"].includes(role)) {
    if (value === "true") return role.endsWith("radio") ? t("choose {name}", { name }) : t("tick {name}", { name });
    if (value === "false") return t("untick {name}", { name });
  }
  if (!value) return t("clear {name}", { name });
  if (role === "slider") return t("set {name} to {value}", { name, value });
  if (role === "combobox" || role === "listbox") return t("choose “{value}” for {name}", { name, value });
  return t("fill in {name} with “{value}”", { name, value });
}

function scrolling(to: string): string {
  if (to === "top") return t("to the top");
  if (to === "bottom") return t("to the bottom");
  if (to === "left") return t("to the left");
  if (to === "right") return t("to the right");
  return to === "up" ? t("upwards") : t("downwards");
}

/** A step as a person would say it, in lower case. */
export function stepInWords(step: PageStep): string {
  const { action, value } = step;
  const name = clipped(step.name) || t("an unnamed control");
  const whole = !step.role && !step.name;
  const key = value === " " ? t("Space") : value;
  switch (action) {
    case "click":
      return t("click “{name}”", { name });
    case "double-click":
      return t("double-click “{name}”", { name });
    case "right-click":
      return t("right-click “{name}”", { name });
    case "select":
      return t("select “{value}” in {name}", { name, value });
    case "fill":
      return filling(step, name);
    case "attach":
      return t("attach {files}", { files: value.split("\n").join(t(", ")) });
    case "press":
      return whole ? t("press {key}", { key }) : t("press {key} in {name}", { key, name });
    case "hover":
      return t("point at “{name}”", { name });
    case "scroll":
      return t("scroll {name} {way}", { name: whole ? t("the page") : name, way: scrolling(value) });
    case "drag":
      return value ? t("drag “{name}” by {value} pixels", { name, value }) : t("drag “{name}”", { name });
    case "drop":
      return t("drop it on “{name}”", { name });
  }
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function ending(commits: ApprovalRequest["commits"], words: string): string {
  if (commits === "submit") return t("{steps}, which sends the form", { steps: words });
  if (commits === "leave") return t("{steps}, which leaves the page", { steps: words });
  return commits ? t("{steps}, which sends a form or leaves the page", { steps: words }) : words;
}

/** What an action on a page would do. Values are given whole, since they are what is approved. */
export function PageSteps({ request: { steps = [], commits, from } }: { request: ApprovalRequest }): JSX.Element {
  const phrases = steps.map((step, at) => {
    const hasNamesake = steps.some((other) => other !== step && other.name === step.name);
    const said = stepInWords(step);
    const placed =
      hasNamesake && step.context ? t("{step} ({place})", { step: said, place: clipped(step.context) }) : said;
    return (from ? spelled : visible)(at === steps.length - 1 ? ending(commits, placed) : placed);
  });
  if (phrases.length <= MOST_IN_A_SENTENCE) return <p class="page-steps">{capitalised(phrases.join(t(", ")))}</p>;
  return (
    <ul class="page-steps">
      {phrases.map((phrase, at) => (
        <li key={at}>{capitalised(phrase)}</li>
      ))}
    </ul>
  );
}

/** Where the one element of an action is, and where it leads. */
export function placeOf([step, ...others]: PageStep[]): Record<string, string | undefined> {
  return others.length > 0 ? {} : { [t("Where")]: clipped(step.context ?? ""), [t("Leads to")]: step.href };
}
