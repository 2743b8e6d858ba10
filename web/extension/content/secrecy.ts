import { computeAccessibleName } from "dom-accessibility-api";
import { isField, isSecret } from "../../page/dom/reach";

/** For a field that no snapshot has named, such as one behind a dialog. */
export function isSecretField(element: Element): boolean {
  return isField(element) && isSecret(element, computeAccessibleName(element, { hidden: true }));
}
