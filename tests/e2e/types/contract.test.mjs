// What every job type owes the service, checked from /v1/types alone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readSafetensors, run } from '../support/cli.mjs';
import { newValidator, serve } from '../support/server.mjs';

test('each type keeps to its own description, over HTTP as on the command line', async (t) => {
  const server = await serve(t);
  const { types } = (await server.get('/v1/types')).json;
  if (types.length === 0) t.skip('there are no job types');
  for (const type of types) {
    await t.test(type.name, async () => {
      const ajv = newValidator();
      assert.ok(ajv.validateSchema(type.schema), ajv.errorsText());
      for (const [name, { description }] of Object.entries(type.schema.properties))
        assert.ok(description, name);
      for (const format of ['json', 'png', 'safetensors']) assert.ok(type.formats.includes(format), format);

      const job = await server.run(type.examples[0]);
      assert.ok(ajv.validate(type.schema, job.params), ajv.errorsText());
      // The server keeps a data: URL as a file of its own, which the command line cannot open.
      const inputs = Object.entries(type.examples[0].params).filter(([name]) => job.params[name]?.file);
      const params = { ...job.params, ...Object.fromEntries(inputs) };
      const again = run({ type: job.type, params }, ['json', 'safetensors'], { threads: 1 });
      assert.deepEqual([again.job.params, again.job.digest], [params, job.digest]);
      for (const [format, bytes] of Object.entries(again.files))
        assert.ok(bytes.equals((await server.get(job.links[format])).bytes), format);

      const arrays = readSafetensors(again.files.safetensors);
      const stored = type.arrays.filter(({ name }) => name in arrays);
      assert.ok(stored.length > 0);
      for (const { name, dtype } of stored) assert.equal(arrays[name].dtype, dtype, name);
    });
  }
});
