// What each release left in a cluster's PostgreSQL database and blobs still opens.
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../e2e/support/cli.mjs';
import { serve } from '../e2e/support/server.mjs';
import { KEY, SERVER_FLAGS, readRecord, releases, releasesFolder } from '../released/releases.mjs';
import { checkStored } from '../released/stored.mjs';
import { startPostgres, withoutStores } from './stores.mjs';

// As in a table of millions of jobs, one index takes longer than any other statement may.
const SLOW_INDEX = `
  CREATE FUNCTION dawdle() RETURNS event_trigger LANGUAGE plpgsql AS
    $$ BEGIN IF current_query() LIKE '%jobs_finished%' THEN PERFORM pg_sleep(12.5); END IF; END $$;
  CREATE EVENT TRIGGER dawdle ON ddl_command_end EXECUTE FUNCTION dawdle()`;

for (const release of releases) {
  test(
    `the PostgreSQL dump of ${release} opens whole, even if its upgrade is slow`,
    { skip: withoutStores },
    async (t) => {
      const [postgres, blobs] = [await startPostgres(), scratch()];
      const folder = join(releasesFolder, release, 'cluster');
      execFileSync('psql', [postgres.url, '-qv', 'ON_ERROR_STOP=1', '-f', join(folder, 'database.sql')]);
      execFileSync('psql', [postgres.url, '-qc', SLOW_INDEX]);
      cpSync(join(folder, 'blobs'), blobs, { recursive: true });
      const flags = [...SERVER_FLAGS, `--database=${postgres.url}`, `--blobs=${blobs}`];
      const server = await serve(t, flags, { key: KEY });
      t.after(postgres.stop);
      await checkStored(t, server, readRecord(release, 'cluster.json'));
    },
  );
}
