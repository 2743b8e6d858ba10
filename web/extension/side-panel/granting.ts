import type { CreateOptions } from "../../sdk/create-options";
import { t } from "../../ui/i18n/language";
import { failure, type Problems } from "../../ui/kit/problem";
import type { Parts } from "../../ui/store";
import { grant } from "../browser/sites";

/** Call it inside a click. It reports whether the site is now granted, and shows why if not. */
export function grantSite(problems: Problems, address: string): Promise<boolean> {
  return problems.attempt(t("The site was not allowed"), async () => {
    if (await grant(address)) return;
    throw failure(t("Chrome did not give its permission."), t("Try again, and choose Allow when Chrome asks."));
  });
}

/** The store's approvals, where Allow also grants a site that is not granted yet. */
export function grantingSites({ approvals, problems }: Parts<"approvals" | "problems">): CreateOptions["approve"] {
  return async (request, { signal }) => {
    // This goes on in a microtask of the trusted click on Allow, so Chrome takes it for the user's gesture.
    const verdict = await approvals.ask(request, signal);
    return verdict && request.site ? (await grantSite(problems, request.origin)) && verdict : verdict;
  };
}
