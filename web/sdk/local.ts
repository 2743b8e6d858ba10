// The API's side of the on-device model. The work is in local.js, which loads on first use.

import { load } from "../platform/load";
import type { Model } from "./create-options";
import { expect, isObject } from "./expect";
import type { Port } from "./port";
import type { Methods } from "./types.gen";

/** `id` defaults to the suggested model, and `baseURL` to huggingface.co. */
export type LocalName = Pick<Model, "id" | "baseURL">;

export interface StoredModel {
  id: string;
  /** In bytes. */
  size: number;
}

export interface Transfer {
  onProgress?(progress: { loaded: number; total: number }): void;
  /** Cancels. Nothing is kept. */
  signal?: AbortSignal;
}

export interface LocalModels {
  /** A model's full name and address, which the other methods take. It asks no server. */
  locate(model?: LocalName): Promise<Methods["local.locate"]["result"] & Pick<Model, "baseURL">>;
  /** Asks the hub how many bytes a download would be. */
  size(model?: LocalName): Promise<number>;
  /** The only call that downloads weights. `size` is what the user agreed to; a file of another size is refused. */
  download(model: LocalName, options: Transfer & { size: number }): Promise<StoredModel>;
  /** Keeps a copy of a GGUF file, under its name. */
  add(file: File, options?: Transfer): Promise<StoredModel>;
  /** The models that this origin keeps. */
  list(): Promise<StoredModel[]>;
  remove(id: string): Promise<void>;
}

/** @internal */
export function loadLocal(base: string): Promise<typeof import("../modules/local/local")> {
  return load(base, "local.js");
}

/** The id that a user's file goes by. */
export function nameOf(file: Blob): string {
  const name = file instanceof File ? file.name : "model";
  return /\.gguf$/i.test(name) ? name : `${name}.gguf`;
}

export function localOn(port: Port, base: string): LocalModels {
  const locate: LocalModels["locate"] = async (model = {}) => {
    expect(isObject(model), "model", "an object, such as { id }");
    const baseURL = /^\.{0,2}\//.test(model.baseURL ?? "")
      ? new URL(`${model.baseURL}`, document.baseURI).href
      : model.baseURL;
    return { ...(await port.call("local.locate", { id: model.id, baseURL })), ...(baseURL && { baseURL }) };
  };
  return {
    locate,
    size: async (model) => (await loadLocal(base)).sizeAt(await locate(model)),
    async download(model, options) {
      expect(options?.size > 0, "size", "the number of bytes that the user agreed to, from models.local.size");
      return (await loadLocal(base)).download(base, await locate(model), options);
    },
    async add(file, options) {
      expect(file instanceof Blob, "The model", "a File");
      const { id } = await locate({ id: nameOf(file) });
      return (await loadLocal(base)).add(base, id, file, options ?? {});
    },
    list: async () => (await loadLocal(base)).list(),
    async remove(id) {
      expect(typeof id === "string" && id !== "", "id", "a stored model's");
      await (await loadLocal(base)).remove(id);
    },
  };
}
