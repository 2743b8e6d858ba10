// The fields of a form that only a person may fill or see.
import { isSecret } from "../dom/reach";

type Field = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

/** Whether the element, or one around it, is marked private, across shadow roots and frames. */
export function isPrivate(element: Element | null | undefined): boolean {
  if (!element) return false;
  if (Element.prototype.closest.call(element, "[data-tabkeel-private]")) return true;
  const root = Node.prototype.getRootNode.call(element) as { host?: Element; defaultView?: Window };
  return isPrivate(root.defaultView?.frameElement ?? root.host);
}

export function secretFields(form: HTMLFormElement): Field[] {
  // A field named "elements" hides the form's own property.
  const controls: Iterable<Element> = Reflect.get(HTMLFormElement.prototype, "elements", form);
  const fields = [...controls].filter((control): control is Field => control.matches("input, select, textarea"));
  return fields.filter((field) => isSecret(field, field.labels?.[0]?.textContent ?? "") || isPrivate(field));
}

export function withoutFields(schema: unknown, names: string[]): unknown {
  const { properties = {}, required = [], ...rest } = Object(schema) as { properties?: object; required?: string[] };
  return {
    ...rest,
    properties: Object.fromEntries(Object.entries(properties).filter(([name]) => !names.includes(name))),
    required: required.filter((name) => !names.includes(name)),
  };
}

/** Hides the values wherever a page's answer repeats them. */
export function redact(answer: unknown, values: Iterable<string>): unknown {
  const secrets = [...values]
    .filter(Boolean)
    .flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value.toWellFormed()),
      new URLSearchParams({ "": value }).toString().slice(1),
    ])
    .sort((a, b) => b.length - a.length);
  if (secrets.length === 0 || answer === undefined) return answer;
  const hide = (text: string): string =>
    // Hiding "a" wherever it stands would ruin the text, and give the letter away.
    secrets.reduce(
      (rest, secret) => (secret.length > 3 || rest === secret ? rest.replaceAll(secret, "[hidden]") : rest),
      text,
    );
  return JSON.parse(JSON.stringify(answer), (_, value: unknown): unknown => {
    if (typeof value === "number" && secrets.includes(`${value}`)) return "[hidden]";
    if (typeof value === "string") return hide(value);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [hide(key), inner]));
  });
}
