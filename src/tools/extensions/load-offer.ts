import type { UserConfig } from "../../base/config.js";
import { Offer } from "../offer.js";

/** Ours, as the extensions that the user's settings name have left it. */
export async function loadOffer({ settings }: UserConfig): Promise<Offer> {
  const offer = new Offer();
  const modules = settings.JAVA_LSP_MCP_EXTENSIONS;
  if (modules.length > 0) await (await import("./index.js")).extend(offer, modules);
  return offer;
}
