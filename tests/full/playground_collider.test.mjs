import assert from 'node:assert/strict';
import { RING, asObj } from '../e2e/support/solids.mjs';
import { fileOf, link, test, visit } from './playground.mjs';

test('a coral gets a collider, and so does a dropped mesh, whose parts can be counted and pulled apart', async (t) => {
  const { page, user } = await visit(t, { hash: link('coral', { particles: 300 }) });
  const slider = (name) => page.locator('#tools').getByRole('slider', { name });
  const coral = await user.next();
  await user.press('Make a collider');
  const wrapped = await user.next();
  assert.deepEqual([wrapped.type, wrapped.params.mesh], ['collider', { job: coral.id }]);
  assert.equal(await user.button('Over the mesh').getAttribute('aria-pressed'), 'true');

  await user.drop(fileOf('ring.obj', asObj(RING)));
  assert.ok((await user.next()).summary.parts > 4);
  await slider('Parts').fill('3');
  const { params, summary } = await user.next();
  assert.deepEqual([params.max_parts, summary.parts], [4, 4]);

  const overMesh = await user.look();
  await user.press('Over the mesh');
  const solid = await user.look();
  await slider('Apart').fill('60');
  const apart = await user.look();
  assert.ok(!overMesh.equals(solid) && !solid.equals(apart));
  await user.press('Over the mesh');
  assert.ok(overMesh.equals(await user.look()));
});
