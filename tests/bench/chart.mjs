// Draws docs/images/performance.svg from the rows of the table in docs/performance.md that have a peer.
import { readFileSync, writeFileSync } from 'node:fs';

const docs = new URL('../../docs/', import.meta.url);
const [WIDTH, LEFT, RIGHT, TOP, ROW] = [860, 290, 830, 78, 24];
const SERIES = [
  { name: 'One core', column: 3, color: '#d9822b' },
  { name: 'All cores', column: 2, color: '#8a94a0' },
  { name: 'GPU', column: 1, color: '#1f6fb5' },
];

/** @returns {{label: string, ratios: number[]}[]} The peer's time over each series' time; NaN if not measured. */
function readRows() {
  const table = /^\| Case \|.*?\n\n/ms.exec(readFileSync(new URL('performance.md', docs), 'utf8'))?.[0] ?? '';
  const rows = [];
  let own = [''];
  for (const line of table.trim().split('\n').slice(2)) {
    const cells = line
      .split('|')
      .slice(1)
      .map((cell) => cell.trim());
    own = cells[0] ? cells : own; // a second peer has a row to itself
    const ratios = SERIES.map(({ column }) => Number(cells[7]) / Number(own[column]));
    if (cells[7]) rows.push({ label: `${own[0]} · ${cells[6]}`, ratios });
  }
  return rows;
}

const rows = readRows();
const measured = rows.flatMap((row) => row.ratios).filter(Number.isFinite);
const [least, most] = [Math.min(0.3, ...measured) / 1.2, Math.max(...measured) * 2];
const bottom = TOP + ROW * rows.length;

/** @param {number} ratio */
const place = (ratio) =>
  Math.round(LEFT + ((RIGHT - LEFT) * Math.log(ratio / least)) / Math.log(most / least));

/** @type {(x: number, y: number, words: string, anchor?: string) => string} */
const text = (x, y, words, anchor = 'start') =>
  `<text x="${x}" y="${y + 4}" text-anchor="${anchor}">${words}</text>`;

/** @type {(x: number, y: number, color: string) => string} */
const dot = (x, y, color) => `<circle cx="${x}" cy="${y}" r="5" fill="${color}" stroke="#fff"/>`;

/** @param {number} ratio */
const gridLine = (ratio) => [
  `<path d="M${place(ratio)} ${TOP}V${bottom}" stroke="${ratio === 1 ? '#333' : '#ddd'}"/>`,
  text(place(ratio), bottom + 14, `${ratio}×`, 'middle'),
];

/** @type {(row: {label: string, ratios: number[]}, index: number) => string[]} */
function drawRow({ label, ratios }, index) {
  const y = TOP + ROW * (index + 0.5);
  return [
    text(LEFT - 10, y, label, 'end'),
    `<path d="M${LEFT} ${y}H${RIGHT}" stroke="#eee"/>`,
    ...ratios.flatMap((ratio, series) =>
      Number.isFinite(ratio) ? dot(place(ratio), y, SERIES[series].color) : [],
    ),
  ];
}

const parts = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 34}" font-family="sans-serif" font-size="13" fill="#222">`,
  '<rect width="100%" height="100%" fill="#fff"/>',
  `<rect x="${LEFT}" y="${TOP}" width="${place(1) - LEFT}" height="${bottom - TOP}" fill="#fbe9e7"/>`,
  text(LEFT, 18, '<tspan font-weight="bold">How many times as fast as a peer on one core</tspan>'),
  ...SERIES.flatMap(({ name, color }, i) => [
    dot(LEFT + 5 + 110 * i, 42, color),
    text(LEFT + 16 + 110 * i, 42, name),
  ]),
  text(place(1) - 6, TOP - 10, 'slower', 'end'),
  text(place(1) + 6, TOP - 10, 'faster'),
  ...[0.1, 1, 10, 100, 1000, 10000].filter((ratio) => ratio > least && ratio < most).flatMap(gridLine),
  ...rows.flatMap(drawRow),
  '</svg>\n',
];
writeFileSync(new URL('images/performance.svg', docs), parts.join('\n'));
