import { signal } from "@preact/signals";
import type { Agent, Mode } from "../../sdk/agent";
import { t } from "../i18n/language";
import type { Problems } from "../kit/problem";
import type { Session } from "./session";

/** Plan or Act. It can be chosen before there is an agent. */
export class ModeChoice {
  readonly current = signal<Mode>("act");
  readonly #session: Session;
  readonly #problems: Problems;

  constructor(session: Session, problems: Problems) {
    this.#session = session;
    this.#problems = problems;
  }

  follow(agent: Agent): (() => void)[] {
    return [
      agent.on("mode", ({ mode }) => {
        this.current.value = mode;
      }),
    ];
  }

  async set(mode: Mode): Promise<void> {
    await this.#problems.attempt(t("The mode was not changed"), async () => {
      await (await this.#session.started())?.setMode(mode);
      this.current.value = mode;
    });
  }
}
