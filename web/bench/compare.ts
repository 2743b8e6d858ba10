// Times Tabkeel beside a peer. Every benchmark reports through `compare`.
import { cpus, loadavg } from "node:os";
import { expect, test } from "@playwright/test";

/** One run, timed in the page so that the trip to Playwright does not count. */
export interface Sample<Answer> {
  ms: number;
  answer: Answer;
}

export interface Comparison<Answer> {
  /** What every run of every contender must give. */
  expected: Answer;
  /** By name, Tabkeel first: ratios are to the first one's median. */
  contenders: Record<string, () => Promise<Sample<Answer>>>;
  rounds?: number;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Prints each contender's first run, and the median and range of the rounds after it. Gives the medians. */
export async function compare<Answer>({ expected, contenders, rounds = 7 }: Comparison<Answer>): Promise<number[]> {
  const entries = Object.entries(contenders).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (let round = 0; round <= rounds; round++) {
    // Taking turns, in alternating order, spreads the machine's other work over all of them.
    for (const { name, run, times } of round % 2 ? entries.toReversed() : entries) {
      const { ms, answer } = await run();
      expect(answer, `the answer of ${name}`).toEqual(expected);
      times.push(ms);
    }
  }
  const base = median(entries[0].times.slice(1));
  const rows = entries.map(({ name, times: [first, ...rest] }) => [
    name,
    {
      "first ms": Math.round(first),
      "median ms": Math.round(median(rest)),
      "min ms": Math.round(Math.min(...rest)),
      "max ms": Math.round(Math.max(...rest)),
      ratio: Number((median(rest) / base).toFixed(2)),
    },
  ]);
  const machine = `${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`;
  console.log(`${test.info().title}: ${rounds} rounds on ${machine}`);
  console.table(Object.fromEntries(rows));
  return entries.map(({ times }) => median(times.slice(1)));
}
