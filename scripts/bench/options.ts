import { parseArgs } from 'node:util';
import type { LibrarySpec } from './library/generate-rows';

const { values, positionals } = parseArgs({
  options: {
    baseline: { type: 'string' },
    rounds: { type: 'string', default: '1' },
    scale: { type: 'string', default: '1' },
    steps: { type: 'string', default: '' },
    json: { type: 'boolean', default: false },
    seed: { type: 'string', default: '1' },
    sizes: { type: 'string', default: '20000,200000' },
    'upgrade-size': { type: 'string', default: '100000' },
  },
  allowPositionals: true,
});

function parsePositiveNumber(optionName: string, text: string): number {
  if (!(Number(text) > 0))
    throw new RangeError(`--${optionName} takes positive numbers, but got "${text}".`);
  return Number(text);
}

/** The command-line options of `npm run bench`. */
export const OPTIONS = {
  areas: positionals,
  isJson: values.json,
  /** The commit with which the areas `bulk` and `discovery` alternate. */
  baseline: values.baseline,
  /** The number of repetitions in the areas `bulk`, `discovery` and `growth`. */
  roundCount: parsePositiveNumber('rounds', values.rounds),
  /** Selects steps by name in the areas `screens`, `commands` and `search`. */
  stepPattern: new RegExp(values.steps, 'i'),
  /** Selects the generated articles and marks. */
  seed: parsePositiveNumber('seed', values.seed),
  /** The library sizes, in articles, at which the daily jobs, screens and commands are timed. */
  sizes: values.sizes.split(',').map((size) => parsePositiveNumber('sizes', size)),
  /** The size, in articles, of the library that the `upgrade` area upgrades. */
  upgradeSize: parsePositiveNumber('upgrade-size', values['upgrade-size']),
};

/** Returns the library of a job whose target is set at `articleCount`, multiplied by `--scale`. */
export const scaleLibrary = (articleCount: number): LibrarySpec => ({
  articleCount: Math.round(articleCount * parsePositiveNumber('scale', values.scale)),
  seed: OPTIONS.seed,
});
