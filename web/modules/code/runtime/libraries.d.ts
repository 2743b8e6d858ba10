// The slash picks the package, not Node's module. Programs get these as they are.
declare module "events/" {
  const EventEmitter: object;
  export default EventEmitter;
}

declare module "util/" {
  export const promisify: { custom: symbol };
  export const callbackify: object;
  export const inherits: object;
  export const types: object;
}
