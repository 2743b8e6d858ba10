import type { CreateOptions } from "../../sdk/agent";
import { t } from "../../ui/i18n/language";
import { failure } from "../../ui/kit/problem";
import type { Store } from "../../ui/session/store";
import { grant } from "../browser/sites";

/** Call it inside a click. It reports whether the site is now granted, and shows why if not. */
export function grantSite(store: Store, address: string): Promise<boolean> {
  return store.attempt(t("The site was not allowed"), async () => {
    if (await grant(address)) return;
    throw failure(t("Chrome did not give its permission."), t("Try again, and choose Allow when Chrome asks."));
  });
}

/** The store's approvals, where Allow also grants a site that is not granted yet. */
export function grantingSites(store: Store): CreateOptions["approve"] {
  return async (request, { signal }) => {
    // This goes on in a microtask of the trusted click on Allow, so Chrome takes it for the user's gesture.
    const verdict = await store.approvals.ask(request, signal);
    return verdict && request.site ? (await grantSite(store, request.origin)) && verdict : verdict;
  };
}
