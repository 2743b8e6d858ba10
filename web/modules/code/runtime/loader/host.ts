// What the loader needs of the sandbox around it.
import type { Compiled, Import, Unit } from "../../compile/unit";
import type { Node } from "../node";
import type { Options } from "./rules";

/** A module that was asked for synchronously, and that reading ahead had not foreseen. */
export interface Unforeseen {
  specifier: string;
  parent: string;
  kind: "import" | "require";
}

/** An import, and how its module wants to see what it gets. */
export interface Asked extends Unforeseen, Options, Pick<Import, "type"> {
  sync: boolean;
  /** The importer sees CommonJS as Babel shows it. */
  marked: boolean;
}

export interface Host extends Pick<Node, "fs" | "settled" | "isMiss" | "builtin" | "loop"> {
  builtinNames: string[];
  /** The program uses `AsyncLocalStorage`. */
  marksAwaits?: boolean;
  compile(units: Unit[]): Promise<Compiled[]>;
  /** What earlier starts of this launch gave `foresee`. */
  foreseen: Unforeseen[];
  foresee(module: Unforeseen): void;
  /** A miss that is not of a file. */
  startAgain(): never;
}
