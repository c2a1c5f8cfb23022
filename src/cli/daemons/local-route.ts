import type { Config } from "../../base/config.js";
import { analysisDigests, type Discovery } from "../../base/discovery.js";
import { Failure } from "../../base/errors.js";
import { productName, productVersion } from "../../base/package.js";
import { currentToken } from "../../base/token.js";
import { notice } from "../common/options.js";
import { ensureDaemon, isOlder, logFile } from "./control.js";
import { isOwnDaemon } from "./own-daemon.js";
import type { Address, Route } from "./route.js";

const remedy = `To use these settings, run "${productName} stop" first.`;

/** Leads to the daemon of one root on this machine, and starts it if need be. */
export class LocalRoute implements Route {
  readonly loss: Route["loss"];
  private finding: Promise<Discovery> | undefined;
  private last: Discovery | undefined;

  constructor(
    private readonly config: Config,
    /** Aborts the daemon's start-up as well. A request's own signal only stops that request from waiting for it. */
    private readonly lifetime: AbortSignal = new AbortController().signal,
  ) {
    this.loss = { what: "The daemon", hint: `Its log is ${logFile(config.folders, config.root)}.` };
  }

  async open(): Promise<Address> {
    this.finding ??= ensureDaemon(this.config, !this.last, this.lifetime)
      .then((daemon) => this.accept(daemon))
      .finally(() => (this.finding = undefined));
    const daemon = await this.finding;
    const ownPid = (await isOwnDaemon(this.config.folders, daemon)) ? daemon.pid : undefined;
    return { url: daemon.url, token: currentToken(this.config), ownPid };
  }

  refusesToken(url: string): Failure {
    const advice = `Give this command the daemon's JAVA_LSP_MCP_TOKEN or --config, or run "${productName} stop".`;
    return new Failure("invalid_config", `The daemon at ${url} has another token. ${advice}`);
  }

  /** A shared daemon keeps the settings that it was started with, so the user is told where they differ from ours. */
  private accept(daemon: Discovery): Discovery {
    const { root, settings } = this.config;
    if (settings.JAVA_LSP_MCP_READ_ONLY && !daemon.readOnly) {
      throw new Failure("invalid_config", `The running daemon for ${root} is not read-only. ${remedy}`);
    }
    if (daemon.pid !== this.last?.pid) {
      const differing = Object.entries(analysisDigests(settings)).filter(([key, own]) => daemon.settings[key] !== own);
      const names = differing.map(([name]) => name).join(", ");
      if (names) notice(`The running daemon was started with another ${names}. ${remedy}`);
      if (isOlder(daemon.version, productVersion)) {
        notice(`The daemon (pid ${daemon.pid}) is version ${daemon.version}. Restart it to get ${productVersion}.`);
      }
    }
    return (this.last = daemon);
  }
}
