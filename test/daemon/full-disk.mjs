// Loaded into a daemon, whose disks then look full while the file that FULL_DISK_FLAG names exists.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import process from "node:process";

const { statfsSync } = fs;
fs.statfsSync = (path) => ({ ...statfsSync(path), ...(fs.existsSync(process.env.FULL_DISK_FLAG) && { bavail: 0 }) });
syncBuiltinESMExports();
