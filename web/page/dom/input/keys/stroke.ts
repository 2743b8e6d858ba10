// A key with its modifiers: from the way people spell it to the events that a US keyboard sends.
import { quote } from "../../outline";
import { Refusal } from "../../refusal";

type Flag = "ctrlKey" | "altKey" | "shiftKey" | "metaKey";

interface Key {
  key: string;
  code: string;
  keyCode: number;
}

export interface Stroke extends Key, Partial<Record<Flag, boolean>> {}

const MODIFIERS: Map<Flag, Key> = new Map([
  ["ctrlKey", { key: "Control", code: "ControlLeft", keyCode: 17 }],
  ["altKey", { key: "Alt", code: "AltLeft", keyCode: 18 }],
  ["shiftKey", { key: "Shift", code: "ShiftLeft", keyCode: 16 }],
  ["metaKey", { key: "Meta", code: "MetaLeft", keyCode: 91 }],
]);
const NAMED: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const SPELLINGS: Map<string, string> = new Map(
  Object.entries({
    ...{ ctrl: "control", cmd: "meta", command: "meta", win: "meta", super: "meta", option: "alt", opt: "alt" },
    ...{
      esc: "escape",
      return: "enter",
      numpadenter: "enter",
      del: "delete",
      ins: "insert",
      pgup: "pageup",
      pgdn: "pagedown",
    },
    ...{ up: "arrowup", down: "arrowdown", left: "arrowleft", right: "arrowright", spacebar: "space", plus: "+" },
  }),
);
/** The keys that type: what they give without Shift and with it, their code and their keyCode. */
const TYPING: [string, string, number][] = [
  ...Array.from("abcdefghijklmnopqrstuvwxyz", (letter, index): [string, string, number] => {
    return [letter + letter.toUpperCase(), `Key${letter.toUpperCase()}`, 65 + index];
  }),
  ...Array.from(")!@#$%^&*(", (sign, digit): [string, string, number] => [digit + sign, `Digit${digit}`, 48 + digit]),
  ["  ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];

export function parseStroke(spelling: string): Stroke {
  // A plus that follows another, or stands alone, is the key itself.
  const parts = spelling.length === 1 ? [spelling] : spelling.split(/(?<=[^+])\+/);
  const last = parts.pop() ?? "";
  const held: Partial<Record<Flag, boolean>> = {};
  for (const part of parts) held[flagOf(nameOf(part)) ?? unknown(spelling)] = true;

  const name = nameOf(last);
  const flag = flagOf(name);
  if (flag) return { ...held, ...(MODIFIERS.get(flag) as Key), [flag]: true };
  const named = Object.keys(NAMED).find((key) => key.toLowerCase() === name);
  if (named) return { ...held, key: named, code: named, keyCode: NAMED[named] };

  const byCode = TYPING.find(([, code]) => code.toLowerCase() === name);
  let key = byCode?.[0][0] ?? (name === "+" ? name : last.trim() || last);
  if (!isCharacter(key) || /\p{Cc}/u.test(key)) unknown(spelling);
  // People write Ctrl+A, and do not mean Shift.
  if (held.ctrlKey || held.metaKey || held.altKey) key = key.toLowerCase();
  const typing = TYPING.find(([both]) => both.includes(key));
  if (!typing) return { ...held, key, code: "", keyCode: 0 };
  const [[plain, shifted], code, keyCode] = typing;
  const shiftKey = held.shiftKey || key !== plain;
  return { ...held, shiftKey, key: shiftKey ? shifted : plain, code, keyCode };
}

function nameOf(part: string): string {
  const name = part === "\n" ? "enter" : part.toLowerCase().replace(/[\s_]/g, "");
  if (name === "mod" || name === "controlormeta") return /Mac|iP/.test(navigator.platform) ? "meta" : "control";
  return SPELLINGS.get(name) ?? name;
}

function flagOf(name: string): Flag | undefined {
  return [...MODIFIERS].find(([, { key }]) => key.toLowerCase() === name)?.[0];
}

function isCharacter(key: string): boolean {
  return [...key].length === 1;
}

function unknown(spelling: string): never {
  throw new Refusal(
    "invalid_arguments",
    `${quote(spelling)} is not a key.`,
    "Give one key, such as Enter, Escape, ArrowDown, a, Shift+Tab or Control+a. Use page_fill for text.",
  );
}

/** Whether the stroke types its key, and is no shortcut. */
export function types({ key, ctrlKey, metaKey, altKey }: Stroke): boolean {
  return isCharacter(key) && !ctrlKey && !metaKey && !altKey;
}

/** The strokes of the modifiers that go down before the key, in order. */
export function modifiersOf(stroke: Stroke): Stroke[] {
  const held: Partial<Record<Flag, boolean>> = {};
  return [...MODIFIERS].flatMap(([flag, modifier]) => {
    if (!stroke[flag] || stroke.key === modifier.key) return [];
    held[flag] = true;
    return { ...held, ...modifier };
  });
}

/** Gives false if the page prevented the default action. */
export function sendKey(element: Element, type: "keydown" | "keypress" | "keyup", stroke: Stroke): boolean {
  const view = element.ownerDocument.defaultView ?? self;
  const charCode = type !== "keypress" ? 0 : stroke.key === "Enter" ? 13 : stroke.key.codePointAt(0);
  const keyCode = charCode || stroke.keyCode;
  const flag = flagOf(stroke.key.toLowerCase());
  // All goes through the constructor: a property that is set on an event stays in the world that set it.
  const init = { ...stroke, ...(flag && { [flag]: type !== "keyup", location: 1 }), keyCode, which: keyCode, charCode };
  return element.dispatchEvent(
    new view.KeyboardEvent(type, { ...init, view, bubbles: true, cancelable: true, composed: true }),
  );
}
