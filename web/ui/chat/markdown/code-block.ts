import { t } from "../../i18n/language";

/** Long code is laid out in runs of lines, so that a new line costs only its own run. */
const RUN = /(?:[^\n]*\n){1,50}/g;

function copyButton(code: HTMLElement): HTMLButtonElement {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy" });
  button.ariaLabel = t("Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent.replace(/\n$/, ""));
      button.ariaLabel = t("Copied");
    } catch {
      // A page without the clipboard leaves the copying to the keyboard.
      getSelection()?.selectAllChildren(code);
      button.ariaLabel = t("Selected");
    }
    setTimeout(() => {
      button.ariaLabel = t("Copy");
    }, 2000);
  });
  return button;
}

/** Puts a copy button beside a `pre`, and returns what holds both. */
export function withCopyButton(pre: HTMLElement): HTMLElement {
  const holder = Object.assign(document.createElement("div"), { className: "code" });
  pre.tabIndex = 0;
  pre.replaceWith(holder);
  holder.append(pre, copyButton(pre));
  return holder;
}

/** A block of code that grows in place, and so keeps its scroll position and selection. */
export class CodeBlock {
  readonly element: HTMLElement;
  readonly #code: HTMLElement = document.createElement("code");
  #runs: string[] = [];

  constructor() {
    const pre = document.createElement("pre");
    pre.append(this.#code);
    this.element = withCopyButton(pre);
  }

  show(text: string): void {
    const runs = `${text.replace(/\n$/, "")}\n`.match(RUN) ?? [];
    while (this.#code.children.length > runs.length) this.#code.lastChild?.remove();
    runs.forEach((run, index) => {
      if (run === this.#runs[index]) return;
      (this.#code.children[index] ?? this.#code.appendChild(document.createElement("span"))).textContent = run;
    });
    this.#runs = runs;
  }
}
