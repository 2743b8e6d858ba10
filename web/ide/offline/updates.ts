import { type Signal, signal } from "@preact/signals";

/** Keeps the IDE for offline use, and learns of newer versions. */
export class Updates {
  /** A newer version that is downloaded. It takes over when the user says so, or when the last tab closes. */
  readonly ready: Signal<ServiceWorker | undefined> = signal(undefined);
  #registered: Promise<ServiceWorkerRegistration | undefined> | undefined;

  /** Where the browser allows no service worker, the IDE works all the same, but only online. */
  async start(): Promise<void> {
    const registration = await this.#register();
    if (!registration) return;
    const look = (): void => {
      if (registration.active && registration.waiting) this.ready.value = registration.waiting;
      registration.installing?.addEventListener("statechange", look, { once: true });
    };
    registration.addEventListener("updatefound", look);
    look();
    addEventListener("focus", () => void registration.update().catch(() => {}));
  }

  /** Settles once a service worker serves the IDE, or none will. */
  async installed(): Promise<void> {
    const registration = await this.#register();
    while (registration && !registration.active) {
      const worker = registration.installing ?? registration.waiting;
      if (!worker || worker.state === "redundant") return;
      await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
    }
  }

  #register(): Promise<ServiceWorkerRegistration | undefined> | undefined {
    this.#registered ??= navigator.serviceWorker?.register("sw.js").catch(() => undefined);
    return this.#registered;
  }

  /** Reloads this tab as the newer version. Other tabs go on as they are. */
  apply(): void {
    const worker = this.ready.value;
    if (worker?.state !== "installed") {
      location.reload();
      return;
    }
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload(), { once: true });
    worker.postMessage("take over");
  }
}
