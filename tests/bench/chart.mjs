// Draws docs/images/performance.svg from the table of requests in docs/performance.md.
import { readFileSync, writeFileSync } from 'node:fs';

const docs = new URL('../../docs/', import.meta.url);
const [WIDTH, LEFT, RIGHT, TOP, ROW] = [860, 300, 840, 62, 28];
const LEGEND_STEP = 130;
const TICKS = { 10: '10 ms', 100: '100 ms', 1000: '1 s', 10000: '10 s' };
// `now` and `before` are columns of the table, and `shift` keeps the machines apart within a row.
const MACHINES = [
  { name: 'GPU node', now: 2, before: 4, color: '#1f6fb5', shift: -5 },
  { name: 'Two cores', now: 5, before: 7, color: '#d9822b', shift: 5 },
];

/** @returns {string[][]} The cells of each row. */
function readRows() {
  const page = readFileSync(new URL('performance.md', docs), 'utf8');
  const table = /^\| Request \|.*?\n\n/ms.exec(page)?.[0] ?? '';
  const cellsOf = (/** @type {string} */ line) => line.split('|').map((cell) => cell.trim());
  const [, , ...lines] = table.trim().split('\n');
  return lines.map((line) => cellsOf(line).slice(1));
}

const rows = readRows();
const times = rows
  .flatMap((cells) => MACHINES.flatMap(({ now, before }) => [cells[now], cells[before]]))
  .map(Number)
  .filter((ms) => ms > 0);
const [least, most] = [Math.min(...times) / 1.5, Math.max(...times) * 1.3];
const bottom = TOP + ROW * rows.length;

/** @param {number} ms */
const place = (ms) => Math.round(LEFT + ((RIGHT - LEFT) * Math.log(ms / least)) / Math.log(most / least));

/** @type {(x: number, y: number, words: string, anchor?: string) => string} */
const text = (x, y, words, anchor = 'start') =>
  `<text x="${x}" y="${y + 4}" text-anchor="${anchor}">${words}</text>`;

/** @type {(x: number, y: number, color: string, fill?: string) => string} */
const dot = (x, y, color, fill = color) =>
  `<circle cx="${x}" cy="${y}" r="4.5" fill="${fill}" stroke="${color}" stroke-width="1.5"/>`;

/** @param {[string, string]} tick */
function gridLine([ms, label]) {
  if (Number(ms) < least || Number(ms) > most) return [];
  const x = place(Number(ms));
  return [`<path d="M${x} ${TOP}V${bottom}" stroke="#ccc"/>`, text(x, bottom + 14, label, 'middle')];
}

/** @type {(now: number, before: number, y: number, color: string) => string[]} */
function drawTimes(now, before, y, color) {
  if (!(before > 0)) return [dot(place(now), y, color)];
  const line = `<path d="M${place(before)} ${y}H${place(now)}" stroke="${color}"/>`;
  return [line, dot(place(before), y, color, '#fff'), dot(place(now), y, color)];
}

/** @type {(cells: string[], index: number) => string[]} */
function drawRow(cells, index) {
  const y = TOP + ROW * (index + 0.5);
  return [
    text(LEFT - 10, y, cells[0], 'end'),
    `<path d="M${LEFT} ${y + ROW / 2}H${RIGHT}" stroke="#eee"/>`,
    ...MACHINES.flatMap(({ now, before, color, shift }) =>
      drawTimes(Number(cells[now]), Number(cells[before]), y + shift, color),
    ),
  ];
}

/** @type {(index: number, name: string, color: string, fill?: string) => string} */
const legend = (index, name, color, fill) =>
  dot(LEFT + 5 + LEGEND_STEP * index, 42, color, fill) + text(LEFT + 16 + LEGEND_STEP * index, 42, name);

const parts = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 34}" font-family="sans-serif" font-size="13" fill="#222">`,
  '<rect width="100%" height="100%" fill="#fff"/>',
  text(LEFT, 18, '<tspan font-weight="bold">From the POST to the last byte</tspan>'),
  ...MACHINES.map(({ name, color }, index) => legend(index, name, color)),
  legend(MACHINES.length, 'Release 0.1.0', '#666', '#fff'),
  ...Object.entries(TICKS).flatMap(gridLine),
  ...rows.flatMap(drawRow),
  '</svg>\n',
];
writeFileSync(new URL('images/performance.svg', docs), parts.join('\n'));
