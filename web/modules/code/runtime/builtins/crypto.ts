// node:crypto: hashes, keys derived from passwords, and random values. Ciphers and signatures are left to `subtle`.
import type { Transform as Stream, TransformCallback } from "node:stream";
import { hkdf } from "@noble/hashes/hkdf.js";
import { hmac } from "@noble/hashes/hmac.js";
import { md5, ripemd160, sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { scrypt } from "@noble/hashes/scrypt.js";
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from "@noble/hashes/sha2.js";
import { sha3_224, sha3_256, sha3_384, sha3_512 } from "@noble/hashes/sha3.js";
import type { CHash } from "@noble/hashes/utils.js";
import type { EventLoop } from "../loop";
import { Buffer, bytesOf } from "./buffer";
import { type Callable, checkFunction, checkInteger, coded, invalidType, outOfRange } from "./errors";
import { lacking, limits } from "./limits";
import { stream } from "./stream";

type State = { update(data: Uint8Array): unknown; digest(): Uint8Array; clone(): State };
type Cost = Partial<Record<"N" | "cost" | "r" | "blockSize" | "p" | "parallelization", number>>;

const hashes: Record<string, CHash> = {
  ...{ md5, ripemd160, sha1, sha224, sha256, sha384, sha512, "sha512-224": sha512_224, "sha512-256": sha512_256 },
  ...{ "sha3-224": sha3_224, "sha3-256": sha3_256, "sha3-384": sha3_384, "sha3-512": sha3_512 },
};
const web: Crypto = globalThis.crypto;
const absent: string = `createCipheriv createDecipheriv createSign createVerify sign verify createPublicKey createPrivateKey
  generateKey generateKeySync generateKeyPair generateKeyPairSync publicEncrypt publicDecrypt privateEncrypt privateDecrypt
  createDiffieHellman createECDH diffieHellman getCiphers getCurves generatePrime generatePrimeSync checkPrime
  checkPrimeSync X509Certificate Cipheriv Decipheriv Sign Verify ECDH`;

function hashNamed(name: unknown): CHash {
  if (typeof name !== "string") throw invalidType("algorithm", "of type string", name);
  const plain = name.toLowerCase().replace(/^rsa-/, "").replace(/^sha-/, "sha").replace("/", "-");
  if (Object.hasOwn(hashes, plain)) return hashes[plain];
  throw /^(blake2|shake|sm3)/.test(plain) ? limits.met(`the hash ${name}`) : new Error("Digest method not supported");
}

function encoded(bytes: Uint8Array, encoding?: string): Buffer | string {
  return encoding && Buffer.isEncoding(encoding) ? bytesOf(bytes).toString(encoding) : bytesOf(bytes);
}

class KeyObject {
  readonly type: string = "secret";
  readonly [Symbol.toStringTag]: string = "KeyObject";
  #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = Buffer.from(bytes);
  }

  get symmetricKeySize(): number {
    return this.#bytes.length;
  }

  export(): Buffer {
    return Buffer.from(this.#bytes);
  }
}

const keyOf = (key: unknown): Buffer => (key instanceof KeyObject ? key.export() : bytesOf(key, undefined, "key"));

class Hash extends (stream.Transform as typeof Stream) {
  #state: State | undefined;

  constructor(state: State) {
    super();
    this.#state = state;
  }

  update(data: unknown, encoding?: string): this {
    this.#open().update(bytesOf(data, encoding));
    return this;
  }

  digest(encoding?: string): Buffer | string {
    const bytes = this.#open().digest();
    this.#state = undefined;
    return encoded(bytes, encoding);
  }

  copy(): Hash {
    return new Hash(this.#open().clone());
  }

  override _transform(chunk: Buffer, _: string, done: TransformCallback): void {
    this.update(chunk);
    done();
  }

  override _flush(done: TransformCallback): void {
    done(null, this.#open().clone().digest());
  }

  #open(): State {
    if (!this.#state) throw coded(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    return this.#state;
  }
}

function randomFillSync(target: unknown, offset: number = 0, size?: number): unknown {
  const bytes = bytesOf(target).subarray(offset, size === undefined ? undefined : offset + size);
  // The browser gives no more at once.
  for (let at = 0; at < bytes.length; at += 65536) web.getRandomValues(bytes.subarray(at, at + 65536));
  return target;
}

function randomBytes(size: number): Buffer {
  checkInteger("size", size, 0);
  return randomFillSync(Buffer.alloc(size)) as Buffer;
}

function randomInt(...bounds: number[]): number {
  const [least, most] = bounds.length > 1 ? bounds : [0, bounds[0]];
  if (!Number.isSafeInteger(least) || !Number.isSafeInteger(most)) throw invalidType("max", "a safe integer", most);
  const range = most - least;
  if (range <= 0 || range >= 2 ** 48) throw outOfRange("max", `greater than the value of "min" (${least})`, most);
  for (;;) {
    const drawn = randomBytes(6).readUIntBE(0, 6);
    if (drawn < 2 ** 48 - (2 ** 48 % range)) return least + (drawn % range);
  }
}

function timingSafeEqual(a: unknown, b: unknown): boolean {
  if (typeof a === "string" || typeof b === "string") throw invalidType("buf1", "an instance of Buffer", a);
  const [x, y] = [bytesOf(a), bytesOf(b)];
  if (x.length === y.length) return x.reduce((differs, byte, at) => differs | (byte ^ y[at]), 0) === 0;
  throw coded(RangeError, "ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", "Input buffers must have the same byte length");
}

const derived = {
  pbkdf2: (password: unknown, salt: unknown, c: number, dkLen: number, digest: string) =>
    bytesOf(pbkdf2(hashNamed(digest), keyOf(password), keyOf(salt), { c, dkLen })),
  scrypt(password: unknown, salt: unknown, dkLen: number, cost: Cost = {}): Buffer {
    const { N = cost.cost ?? 16384, r = cost.blockSize ?? 8, p = cost.parallelization ?? 1 } = cost;
    return bytesOf(scrypt(keyOf(password), keyOf(salt), { N, r, p, dkLen }));
  },
  hkdf: (digest: string, key: unknown, salt: unknown, info: unknown, length: number) =>
    hkdf(hashNamed(digest), keyOf(key), keyOf(salt), keyOf(info), length).slice().buffer,
};

export function createCrypto(loop: EventLoop): object {
  const calledBack =
    (work: (...values: never[]) => unknown, optional: boolean = false): Callable =>
    (...values) => {
      if (optional && typeof values.at(-1) !== "function") return work(...(values as never[]));
      const callback = values.pop();
      checkFunction("callback", callback);
      loop.timers.setImmediate(callback, null, work(...(values as never[])));
    };
  return {
    ...lacking("crypto", absent),
    ...Object.fromEntries(
      Object.entries(derived).flatMap(([name, work]) => [
        [name, calledBack(work)],
        [`${name}Sync`, work],
      ]),
    ),
    ...{ Hash, Hmac: Hash, KeyObject, randomFillSync, timingSafeEqual, webcrypto: web, subtle: web.subtle },
    constants: { ...require("unenv/node/internal/crypto/constants") },
    createHash: (name: string) => new Hash(hashNamed(name).create()),
    createHmac: (name: string, key: unknown) => new Hash(hmac.create(hashNamed(name), keyOf(key))),
    createSecretKey: (key: unknown, encoding?: string) => new KeyObject(bytesOf(key, encoding, "key")),
    hash: (name: string, data: unknown, encoding: string = "hex") => encoded(hashNamed(name)(bytesOf(data)), encoding),
    getHashes: () => Object.keys(hashes),
    getFips: () => 0,
    getRandomValues: (array: Uint8Array<ArrayBuffer>) => web.getRandomValues(array),
    randomBytes: calledBack(randomBytes, true),
    pseudoRandomBytes: calledBack(randomBytes, true),
    randomInt: calledBack(randomInt, true),
    randomFill: calledBack(randomFillSync),
    randomUUID(): string {
      const bytes = randomBytes(16);
      bytes[6] = (bytes[6] & 0x0f) | 0x40;
      bytes[8] = (bytes[8] & 0x3f) | 0x80;
      return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    },
  };
}
