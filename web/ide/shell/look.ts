import { effect, type Signal } from "@preact/signals";
import { type Language, language, languageOf } from "../../ui/i18n/language";
import { remembered } from "./remembered";

export type Theme = "system" | "light" | "dark";

/** A pane beside the main one. */
export interface Flank {
  open: Signal<boolean>;
  /** In pixels. */
  width: Signal<number>;
}

/** How the window looks, in every workspace and on later visits. */
export class Look {
  readonly theme: Signal<Theme> = remembered<Theme>("theme", "system");
  /** The browser's, until the user chooses. */
  readonly language: Signal<Language> = remembered("language", languageOf(navigator.language));
  readonly side: Flank = { open: remembered("side-open", true), width: remembered("side-width", 260) };
  readonly chat: Flank = { open: remembered("chat-open", true), width: remembered("chat-width", 400) };

  constructor() {
    effect(() => {
      language.value = languageOf(this.language.value);
      document.documentElement.lang = language.peek();
      document.documentElement.dataset.theme = this.theme.value;
    });
  }
}
