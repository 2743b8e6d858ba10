import { render } from "preact";
import { load } from "../platform/load";
import { teach } from "../ui/i18n/language";
import { uiPhrases } from "../ui/i18n/zh";
import { styles } from "../ui/styles";
import { Ide } from "./ide";
import { idePhrases } from "./phrases";
import { Shell } from "./shell/shell";

teach(...uiPhrases, ...idePhrases);

// In a layer, the panel's rules yield to the IDE's.
const sheet: CSSStyleSheet = new CSSStyleSheet();
sheet.replaceSync(`@layer panel {${styles}}`);
document.adoptedStyleSheets = [sheet];

const { create } = await load<typeof import("../sdk/module")>(import.meta.url, "tabkeel.mjs");
const ide: Ide = new Ide(import.meta.url, create);
render(<Shell ide={ide} />, document.querySelector(".container") as HTMLElement);
void ide.workspaces.restore();
void ide.updates.start();
