// What `eye`, `look_at` and `fov` show, against where a pinhole camera would put it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../support/cli.mjs';
import { decodePng } from '../support/images.mjs';
import { serve } from '../support/server.mjs';

const picture = (request, view) => decodePng(run(request, ['png'], { view }).files.png);
const drawing = (request, view) => run(request, ['svg'], { view }).files.svg.toString();
const onPoints = (type, points) => ({ type, params: { points } });

const minus = (a, b) => a.map((value, i) => value - b[i]);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const unit = (v) => v.map((value) => value / Math.hypot(...v));

/** Gives the view's query, and `place(point)` in its pixels. `up` is in the points' coordinates. */
function pinhole({ eye, lookAt, fov, width, height, up = [0, 1, 0] }) {
  const ahead = unit(minus(lookAt, eye));
  const right = unit(cross(ahead, up));
  const scale = height / 2 / Math.tan(((fov ?? 50) * Math.PI) / 360);
  const along = (point, axis) => (scale * dot(minus(point, eye), axis)) / dot(minus(point, eye), ahead);
  return {
    view: `eye=${eye}&look_at=${lookAt}&width=${width}&height=${height}&background=transparent${fov ? `&fov=${fov}` : ''}`,
    place: (point) => [width / 2 + along(point, right), height / 2 + along(point, cross(ahead, right))],
  };
}

const boxOf = (places) =>
  [Math.min, Math.max].flatMap((pick) =>
    [0, 1].map((axis) => places.map((place) => place[axis]).reduce((a, b) => pick(a, b))),
  );

function placesWhere({ width, height, at }, isWanted) {
  const places = Array.from({ length: width * height }, (_, i) => [i % width, Math.floor(i / width)]);
  return places.filter((place) => isWanted(at(...place))).map(([x, y]) => [x + 0.5, y + 0.5]);
}

const isOpaque = (color) => color[3] > 200;

function assertNear(got, wanted, most) {
  assert.ok(
    got.every((value, i) => Math.abs(value - wanted[i]) <= most),
    `${got} is not near ${wanted}`,
  );
}

const camera = { eye: [105, 24, 38], lookAt: [101, 21, 30], width: 300, height: 200 };
const box = [100, 102].flatMap((x) => [20, 21].flatMap((y) => [30, 33].map((z) => [x, y, z])));

test("a solid hull is seen from the eye, in its points' coordinates", () => {
  for (const fov of [undefined, 90]) {
    const { view, place } = pinhole({ ...camera, fov });
    assertNear(boxOf(placesWhere(picture(onPoints('hull', box), view), isOpaque)), boxOf(box.map(place)), 2);
  }
});

test('the eye looks at the middle unless it is told otherwise', () => {
  for (const type of ['hull', 'closest_pair']) {
    const [unsaid, said] = ['', '&look_at=101,20.5,31.5'].map((more) =>
      boxOf(
        placesWhere(
          picture(onPoints(type, box), `width=200&background=transparent&eye=104,23,37${more}`),
          isOpaque,
        ),
      ),
    );
    assertNear(unsaid, said, 1);
  }
});

const dotsOf = (svg, layer) =>
  [
    ...(svg.match(new RegExp(`<g id="${layer}".*?</g>`, 's'))?.[0] ?? '').matchAll(/cx="(.*?)" cy="(.*?)"/g),
  ].map((match) => match.slice(1).map(Number));

test('a plot has the points that are in view, and none from behind the eye', () => {
  const { view, place } = pinhole(camera);
  const [behind, aside] = [
    [109, 27, 46],
    [60, 21, 30],
  ];
  const dots = dotsOf(drawing(onPoints('closest_pair', [behind, ...box, aside]), view), 'points');
  assert.equal(dots.length, box.length);
  assertNear(dots.flat(), box.flatMap(place), 0.1);
});

test('a pair is magnified only if it is in view', () => {
  const request = onPoints('closest_pair', [...box, [100, 20, 30.001]]);
  const { view, place } = pinhole(camera);
  const ahead = drawing(request, view);
  assertNear(dotsOf(ahead, 'pair')[0], place(box[0]), 0.1);
  assert.equal(dotsOf(ahead, 'magnified_pair').length, 2);
  const past = drawing(request, pinhole({ ...camera, eye: [101, 20.5, 31], lookAt: [101, 20.5, 33] }).view);
  assert.deepEqual(
    ['points', 'pair', 'magnified_pair'].map((layer) => dotsOf(past, layer).length),
    [4, 0, 0],
  );
});

test('many points are shaded by their density where the eye sees them', () => {
  const { view, place } = pinhole({ ...camera, eye: [0.5, 0.5, 3], lookAt: [0.5, 0.5, 0] });
  const cube = { distribution: 'uniform', count: 400000, dimensions: 3 };
  const isBlue = ([red, , blue, alpha]) => alpha > 200 && blue > red + 45;
  const row = placesWhere(picture(onPoints('closest_pair', cube), view), isBlue).filter(
    ([, y]) => Math.abs(y - 100) < 20,
  );
  const [west, , east] = boxOf(row);
  assertNear([west, east], [place([0, 0.5, 1])[0], place([1, 0.5, 1])[0]], 2);
});

test('a segment that passes the eye runs off the picture on its own side', () => {
  const { view, place } = pinhole({ ...camera, eye: [0, 0, 0], lookAt: [0, 0, -1], height: 201 });
  const ends = [
    [1, 0, -10],
    [1, 0, 10],
  ];
  const [west, top, east, bottom] = boxOf(placesWhere(picture(onPoints('hull', ends), view), isOpaque));
  assertNear([west, top, east, bottom], [place(ends[0])[0], 100, camera.width, 100], 4);
});

test("over a city the eye's height is from the ground", () => {
  const pond = [
    [400, 500],
    [600, 500],
    [600, 800],
    [400, 800],
  ];
  const everywhere = {
    polygons: [
      [
        [0, 0],
        [1000, 0],
        [1000, 1000],
        [0, 1000],
      ],
    ],
  };
  const plateau = {
    world_width: 1000,
    max_bridge_length: 0,
    water_bodies_map: { polygons: [pond] },
    elevation_map: everywhere,
    elevation_range: [0, 700],
  };
  const { view, place } = pinhole({ ...camera, eye: [300, 200, 250], lookAt: [500, 600, 0], up: [0, 0, 1] });
  const isWater = ([red, , blue]) => blue > red + 50;
  const seen = placesWhere(picture({ type: 'road', params: plateau }, view), isWater);
  assertNear(boxOf(seen), boxOf(pond.map((corner) => place([...corner, 0]))), 3);
});

// A view four times as wide has the same rows far from its near and far planes.
test('a close view of a city is whole from its nearest rows to its farthest', () => {
  const city = { type: 'road', params: { seed: 7, buildings: true } };
  const aim = 'azimuth=25&elevation=18&center_x=3350&center_y=3100';
  const close = picture(city, `${aim}&zoom=14&width=480`);
  const wide = picture(city, `${aim}&zoom=3.5&width=1920`);
  const [left, top, band] = [(wide.width - close.width) / 2, (wide.height - close.height) / 2, 30];
  for (let first = 0; first < close.height; first += band) {
    let unlike = 0;
    for (let y = first; y < first + band; y++)
      for (let x = 0; x < close.width; x++)
        unlike += Math.abs(close.at(x, y)[1] - wide.at(left + x, top + y)[1]) > 40;
    assert.ok(unlike < 0.01 * band * close.width, `${unlike} pixels differ in the rows from ${first}`);
  }
});

test('a camera that makes no sense is refused', async (t) => {
  const server = await serve(t);
  const requests = [
    onPoints('hull', box),
    onPoints('hull', box.slice(0, 2)),
    onPoints('closest_pair', box),
    { type: 'road', params: { world_width: 500 } },
  ];
  const faults = {
    'look_at=1,2,3': /look_at needs eye/,
    'fov=40': /fov needs eye/,
    'eye=1,2,3&look_at=1,2,3': /must be different points/,
    'eye=1,2': /three numbers/,
    'eye=1,2,nan': /three numbers/,
    'eye=1,2,3&fov=180': /fov/,
  };
  const assertRefused = async (url, why) => {
    const { status, bytes } = await server.get(url);
    assert.equal(status, 422, url);
    assert.match(bytes.toString(), why);
  };
  for (const request of requests) {
    const { links } = await server.run(request);
    for (const [query, why] of Object.entries(faults)) await assertRefused(`${links.png}?${query}`, why);
  }
  for (const type of ['hull', 'closest_pair']) {
    const { links } = await server.run(onPoints(type, { distribution: 'uniform' }));
    for (const url of [links.png, links.svg]) await assertRefused(`${url}?eye=1,2,3`, /points in space/);
  }
});
