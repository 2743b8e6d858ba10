// content.js: the embed's page tools, in the isolated world, which the page's scripts cannot enter.
import { serve } from "../../page/dom/dom";
import { titleOf } from "../../page/dom/reach";
import { abortable, publish } from "./bundle";
import { held, hold } from "./hold";
import { reading, rendered } from "./rendered";

const isolated = {
  page: (body: string, call: string): Promise<string> =>
    abortable(call, async (signal) => JSON.stringify(await serve(JSON.parse(body), signal))),
  title: (): string => titleOf(document),
  hold,
  held,
  reading,
  rendered,
};

export type Isolated = typeof isolated;

publish(() => isolated);
