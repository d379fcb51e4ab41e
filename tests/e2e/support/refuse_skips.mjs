// A reporter for `node --test`. Under CI it fails the run if a test was skipped, or left to do, for any
// reason but the lack of a GPU: a test that never runs would otherwise pass for ever.
import { fileURLToPath } from 'node:url';

/** The flags that add this reporter to another, which goes on writing to standard output. */
export const reporterFlags = (other) => [
  ...[`--test-reporter=${other}`, '--test-reporter-destination=stdout'],
  ...[`--test-reporter=${fileURLToPath(import.meta.url)}`, '--test-reporter-destination=stdout'],
];

export default async function* refuseSkips(events) {
  const skipped = [];
  for await (const { type, data } of events) {
    const reason = (type === 'test:pass' || type === 'test:fail') && (data.skip || data.todo);
    if (reason && reason !== 'needs a GPU') skipped.push(`not ok: "${data.name}" was skipped (${reason})\n`);
  }
  if (!process.env.CI || skipped.length === 0) return;
  process.exitCode = 1;
  yield `${skipped.join('')}In CI only a test that needs a GPU may be skipped.\n`;
}
