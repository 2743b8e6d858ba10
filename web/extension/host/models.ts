import type { Model } from "../../sdk/create-options";
import { Preferences } from "../../ui/session/preferences";
import { Keys } from "../../ui/settings/keys";
import { addressOf, ModelChoice } from "../../ui/settings/model";
import { Relay } from "../../ui/settings/relay";

/** Every panel's keys. One that the user chose not to keep is only in this document's memory. */
export const keys: Keys = new Keys("");

/** The model that the user last chose in a side panel, with its key. */
export function storedModel(): Model | undefined {
  return new ModelChoice(new Preferences(""), keys, new Relay(), () => undefined).current.value;
}

/** A panel's own way to ask for the key would end with the panel. */
export function withOwnKey(model: Model): Model {
  return typeof model.apiKey === "function" ? { ...model, apiKey: () => keys.get(addressOf(model)) } : model;
}
