import { render } from "preact";
import { load } from "../platform/load";
import { teach } from "../ui/i18n/language";
import { uiPhrases } from "../ui/i18n/zh";
import { Ide } from "./ide";
import { idePhrases } from "./phrases";
import { Shell } from "./shell/shell";

teach(...uiPhrases, ...idePhrases);

const { create } = await load<typeof import("../sdk/module")>(import.meta.url, "tabkeel.mjs");
const ide: Ide = new Ide(import.meta.url, create);
render(<Shell ide={ide} />, document.querySelector(".container") as HTMLElement);
void ide.workspaces.restore();
void ide.updates.start();
