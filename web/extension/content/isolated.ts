// content.js: the embed's page tools, in the isolated world, which the page's scripts cannot enter.
import { serve } from "../../page/dom/dom";
import { titleOf } from "../../page/dom/reach";
import { abortable, publish } from "./bundle";
import { announce, expectFrames, shownFrames, watchFrames } from "./frames";
import { held, hold, release } from "./hold";
import { mask, unmask } from "./mask";
import { reading, rendered } from "./rendered";
import { selected } from "./selected";

const isolated = {
  page: (body: string, call: string): Promise<string> =>
    abortable(call, async (signal) => JSON.stringify(await serve(JSON.parse(body), signal))),
  title: (): string => titleOf(document),
  hold,
  held,
  release,
  reading,
  rendered,
  selected,
  expectFrames,
  announce,
  shownFrames,
  mask,
  unmask,
};

export type Isolated = typeof isolated;

publish(() => {
  watchFrames();
  return isolated;
});
