import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageFolder } from "../base/package.js";

export interface Pin {
  version: string;
  /** The conda-forge package. It is built from source, so the checksum does not apply to it. */
  conda: string;
  url: string;
  sha256: string;
}

export const vendorFolder: string = join(packageFolder, "vendor");

export const pin = JSON.parse(readFileSync(join(vendorFolder, "jdtls.json"), "utf8")) as Pin;

export const vendoredArchive: string = join(vendorFolder, `jdtls-${pin.version}.tar.gz`);

export type LombokPin = Omit<Pin, "conda">;

export const lombokPin = JSON.parse(readFileSync(join(vendorFolder, "lombok.json"), "utf8")) as LombokPin;

export const vendoredLombok: string = join(vendorFolder, `lombok-${lombokPin.version}.jar`);
