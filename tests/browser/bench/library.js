// Usage: library.js PATH [CALL]. Prints the time that the packed library takes to give a report of a
// file or folder. With a call's name, the path is a folder with the runs JOB and OTHER, and rules.toml.

import { execFileSync } from "node:child_process";
import { createReadStream, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [path, call] = process.argv.slice(2);
const [packed, unpacked] = ["dist", "library"].map((name) => join(process.env.TARGET, name));
execFileSync("tar", ["-xzf", join(packed, readdirSync(packed).find((name) => name.endsWith(".tgz"))), "-C", unpacked]);
const { analyze, compare } = await import(pathToFileURL(join(unpacked, "package/jobvitals.js")));

const stream = (file) => createReadStream(file, { highWaterMark: 1 << 20 });
const filesOf = (job) => ["history", "conf"].map((name) => stream(join(path, job, name)));
const CALLS = {
  "analyze(job)": () => analyze(filesOf("JOB")),
  "analyze(job, { rules })": () => analyze(filesOf("JOB"), { rules: readFileSync(join(path, "rules.toml"), "utf8") }),
  "analyze(job, { attempts: true })": () => analyze(filesOf("JOB"), { attempts: true }),
  "compare(job, other)": () => compare(filesOf("JOB"), filesOf("OTHER")),
};

function* filesAt(at) {
  if (!statSync(at).isDirectory()) yield { path: at, data: stream(at) };
  else for (const name of readdirSync(at)) yield* filesAt(join(at, name));
}

const start = performance.now();
await (call ? CALLS[call]() : analyze(filesAt(path)));
console.log(JSON.stringify({ millis: [performance.now() - start], peak_bytes: process.resourceUsage().maxRSS * 1024 }));
