// Usage: reading.js PATH DOOR. Prints the time from choosing a history to its findings being
// painted, or from choosing a folder to its list of jobs.

import { statSync } from "node:fs";
import { timed, withPage } from "./doors.js";

const [path, door] = process.argv.slice(2);
const input = statSync(path).isDirectory() ? "#folder-input" : "#file-input";

await withPage(door, async (page) => {
  const choose = () => page.locator(input).setInputFiles(path);
  const millis = [await timed(page, "change", "[data-verdict], .sheet [aria-rowindex]", choose)];
  await page.locator(".chart svg, .sheet").first().waitFor();
  const peak_bytes = await page.workers()[0].evaluate(() => self.memory?.buffer.byteLength);
  console.log(JSON.stringify({ millis, peak_bytes }));
});
