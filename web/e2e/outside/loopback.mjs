// Preloaded into server-everything, which would listen on every interface. It reports the port that it gets.
import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function (port) {
  return listen.call(this, Number(process.argv[2] ?? port), "127.0.0.1", () => process.send(this.address()));
};
process.on("disconnect", () => process.exit());
