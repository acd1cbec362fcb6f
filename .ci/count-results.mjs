// Given vitest's JSON report and its exit status, prints the count and decides whether CI passes.
import { readFileSync } from 'node:fs';

const [file, status] = process.argv.slice(2);
const tests = JSON.parse(readFileSync(file, 'utf8')).testResults.flatMap((each) => each.assertionResults);
let passed = 0;
let failed = 0;
for (const { status: outcome, fullName, meta } of tests) {
  if (outcome === 'passed') passed++;
  // A skip is a failure, unless the test has said that it needs something which no package can supply.
  else if (outcome === 'skipped' && meta?.excuse) {
    console.log(`Skipped, because ${meta.excuse}: ${fullName}`);
  } else {
    failed++;
    console.log(`${outcome}: ${fullName}`);
  }
}
// A file that fails before its first test, or an error outside any test, counts as one failure.
if (failed === 0 && (status !== '0' || passed === 0)) failed = 1;
console.log(`${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
