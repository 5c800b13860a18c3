import { statSync } from 'node:fs';
import { rustToolchain } from '../scripts/check-binaries/programs.ts';
import { type Figure, limitFigure, median, ratioFigure, showMb } from './figures.ts';
import { COMMAND, type Cost, REPORT_PEAK, costOf } from './programs.ts';

const MEMORY_TARGET_BYTES = 300e6;

export function measureBinary(runs: number): Promise<Figure[]> {
  const { cargo, driver } = rustToolchain();
  const ours = (...args: string[]): Cost =>
    costOf([process.execPath, '--import', REPORT_PEAK, COMMAND, 'binary', ...args]);
  const rounds = Array.from({ length: runs }, () => ({
    node: costOf([process.execPath, '-e', '0']),
    nm: costOf(['nm', '-SC', cargo]),
    start: ours('--help'),
    cargo: ours('show', cargo),
    everyRow: ours('show', cargo, '--by', 'symbol', '--json'),
    driver: ours('show', driver),
  }));
  const of = (what: keyof (typeof rounds)[number], figure: keyof Cost): number =>
    median(rounds.map((round) => round[what][figure]));
  const baseline: [string, number] = ['nm -SC and a bare Node', of('nm', 'ms') + of('node', 'ms')];
  const memory = (measure: string, bytes: number): Figure =>
    limitFigure(measure, showMb(bytes), `under ${showMb(MEMORY_TARGET_BYTES)}`, bytes < MEMORY_TARGET_BYTES);
  const timesLarger = Number((statSync(driver).size / statSync(cargo).size).toFixed(1));
  return Promise.resolve([
    ratioFigure('binary show of cargo', of('cargo', 'ms'), baseline, 1.5),
    {
      ...ratioFigure('of which, starting the command line', of('start', 'ms'), baseline, 1.5),
      target: '',
      met: null,
    },
    memory('its memory', of('cargo', 'peakBytes')),
    memory('its memory, with every symbol as JSON', of('everyRow', 'peakBytes')),
    ratioFigure(
      'binary show of librustc_driver',
      of('driver', 'ms'),
      ['cargo', of('cargo', 'ms')],
      timesLarger,
    ),
    ratioFigure(
      'its memory',
      of('driver', 'peakBytes'),
      ['cargo', of('cargo', 'peakBytes')],
      timesLarger,
      showMb,
    ),
  ]);
}
