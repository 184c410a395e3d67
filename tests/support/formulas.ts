import { readdirSync, readFileSync } from 'node:fs';
import { decodeXML } from 'entities/decode';
import * as fc from 'fast-check';
import {
  ARGUMENT_COUNTS,
  DELIMITER_COMMANDS,
  FONT_SWITCHES,
  STACKED_RELATIONS,
  SUBSTITUTES,
  SYMBOL_COMMANDS,
  TEXT_FONTS,
} from '@/lib/formats/tex/math-commands';
import { OPERATOR_NAMES } from '@/lib/formats/tex/operators';
import { getSharedPath, hasSharedData } from './shared-data';

const COMMANDS = [...SYMBOL_COMMANDS, ...ARGUMENT_COUNTS.keys(), ...OPERATOR_NAMES].map(
  (name) => `\\${name}`,
);

/** A formula for each command that an export writes or replaces. */
export const ALLOWED_FORMULAS = [
  ...[
    ...COMMANDS,
    ...[FONT_SWITCHES, STACKED_RELATIONS, SUBSTITUTES, TEXT_FONTS].flatMap((map) => [
      ...map.keys(),
    ]),
  ]
    .filter((token) => token.startsWith('\\'))
    .map((command) => `a_1${command}{B}{C}`),
  ...[...DELIMITER_COMMANDS].map((name) => `\\left\\${name} x\\right\\${name}`),
  String.raw`25\% \text{ of } x'^2_i`,
];

const FRAGMENTS = String.raw`x A 2 + - = ( ] < . ~ ' ^ _ { } \hat \frac \sqrt \rm \cal \text \left(
  \right) \left \right. \alpha \lesssim \sum \limits \, \{ \} \% \mathbb α − ^^5c % # & $ @ " \ \\ \input \def
  \csname \write \end \par é`.split(/\s+/);

/** Generates formulas, of which many are invalid or have forbidden commands. */
export const formulaArbitrary = fc.letrec<{ list: string }>((tie) => ({
  list: fc
    .array(
      fc.oneof(
        { maxDepth: 3 },
        { weight: 4, arbitrary: fc.constantFrom('x', 'B', '^a', '_b', "'", ' ', '\\hat ') },
        { weight: 2, arbitrary: fc.constantFrom(...FRAGMENTS) },
        { weight: 2, arbitrary: fc.constantFrom(...COMMANDS).map((command) => `${command} `) },
        { weight: 2, arbitrary: tie('list').map((tex) => `{${tex}}`) },
      ),
      { minLength: 1, maxLength: 5 },
    )
    .map((pieces) => pieces.join('')),
})).list;

/** Returns the titles and abstracts of the real arXiv files, if they are available. */
export function readArxivTexts(): string[] {
  if (!hasSharedData) return [];
  return readdirSync(getSharedPath('feeds/files'))
    .filter((name) => name.startsWith('arxiv'))
    .map((name) => readFileSync(getSharedPath('feeds/files', name), 'utf8'))
    .flatMap((xml) => [...xml.matchAll(/<(title|summary|description|abstract)>([^<]+)</g)])
    .map((match) => decodeXML(match[2]));
}
