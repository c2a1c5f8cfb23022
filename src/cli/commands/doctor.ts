import type { Config } from "../../base/config.js";
import { messageOf } from "../../base/errors.js";
import { count } from "../../base/words.js";
import { configOf, deadlineOf, type SettingFlags } from "../common/options.js";
import { checkups, type CheckupResult } from "./checkups.js";

export interface DoctorOptions extends SettingFlags {
  timeout?: string;
}

/** Prints a line for each check, and a remedy under each failure. Exit 1 if any failed. */
export async function doctor(root: string | undefined, options: DoctorOptions): Promise<void> {
  const deadline = deadlineOf(options.timeout);
  const failed: string[] = [];
  const print = (status: string, name: string, text: string): void =>
    console.log(`${status.padEnd(6)}${name.padEnd(10)}${text.replaceAll("\n", `\n${" ".repeat(16)}`)}`);
  const report = (name: string, { found, remedy }: CheckupResult): void => {
    if (remedy) failed.push(name);
    print(remedy ? "FAIL" : "ok", name, remedy ? `${found}\nRemedy: ${remedy}` : found);
  };
  let config: Config | undefined;
  try {
    config = configOf(root, options);
    report("settings", { found: `root ${config.root}, ${config.file ?? "no config file"}` });
  } catch (error) {
    report("settings", { found: messageOf(error), remedy: "Correct it; docs/configuration.md lists the settings." });
  }
  for (const { name, needs = [], remedy, run } of config ? checkups : []) {
    const missing = needs.filter((each) => failed.includes(each));
    if (missing.length > 0) print("skip", name, `needs ${missing.join(" and ")}`);
    else {
      try {
        report(name, await run(config!, deadline));
      } catch (error) {
        report(name, { found: messageOf(error), remedy });
      }
    }
  }
  console.log(failed.length > 0 ? `\n${count(failed.length, "check")} failed.` : "\nAll is well.");
  process.exitCode = failed.length > 0 ? 1 : 0;
}
