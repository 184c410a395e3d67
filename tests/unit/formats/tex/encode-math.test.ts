import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readReferences } from '@/lib/formats/read/references';
import { encodeTexTitle } from '@/lib/formats/tex/encode';
import { encodeTexMath } from '@/lib/formats/tex/encode-math';
import { ARGUMENT_COUNTS, SYMBOL_COMMANDS } from '@/lib/formats/tex/math-commands';
import { parseTexProse } from '@/lib/formats/tex/prose';
import { writeBibtex } from '@/lib/formats/write/bibtex';
import { computeFingerprint } from '@/lib/model/fingerprint';
import { toPlainText } from '@/lib/model/rich-text';
import { ALLOWED_FORMULAS, formulaArbitrary, readArxivTexts } from '@/tests/support/formulas';
import { createRecord } from '@/tests/support/records';

const { raw } = String;
const exportRecord = (record) => writeBibtex([{ key: 'a', record, fields: {}, groups: [] }]);

test.each([
  [raw`\alpha x_i^\circ`, raw`\alpha x_i^{\circ}`],
  [raw`\mathbb R^{n} \frac12`, raw`\mathbf{R}^{n}\frac{1}{2}`],
  [raw`T_{\rm c} \text{ at } \text{K}`, raw`T_{\mathrm{c}}\mbox{ at }\mathrm{K}`],
  [raw`\left\{ σ−x' \big| \right.`, raw`\left\lbrace\sigma-x'|\right.`],
  [raw`\left\langle x^{y^{a\,}}\ \right\rangle`, raw`\left<x^{y^{a\,{}}}~\right>`],
  [raw`\left<z\right> \gtrsim \textit{c}`, raw`\left<z\right>\;{}^{>}_{\sim}\;\mathit{c}`],
  [raw`{\hat x^a}^b`, raw`{\hat{x}^a{}}^b`],
])('rewrites %s', (tex, expected) => {
  expect(encodeTexMath(tex)).toBe(expected);
});

test.each([
  ...raw`\input{a} x_a_b x^a' x'_a^b ^^5cinput a%b #1 a&b a$b {a a} \left(a a\right) \frac{a} x^
    \mathcal{a} \text{\input} \sqrt[3]{x} a\\b é`.split(/\s+/),
  '',
  `${'{'.repeat(30)}x${'}'.repeat(30)}`,
])('refuses %s', (tex) => {
  expect(encodeTexMath(tex)).toBeUndefined();
});

test('protects formulas in a title, and escapes the plain rendering of a refused one', () => {
  const title = parseTexProse(raw`Spin Waves Within $\alpha$-RuCl$_3$ Near $T_N \input{a%}$`);
  expect(encodeTexTitle(title, () => '')).toBe(
    raw`Spin Waves Within {$\alpha$}-{RuCl}{$_3$} Near {T\textsubscript{N}a\%}`,
  );
});

test.each([
  [raw`$\textit{ab initio}$`, raw`{{\textit{ab initio}}}`],
  [raw`$\texttt{moss-net}$`, '{moss-net}'],
  [raw`$\unicode{x5c}$input`, raw`{{\textbackslash}}input`],
])('exports the text in %s as text', (title, expected) => {
  expect(encodeTexTitle(parseTexProse(title), () => '')).toBe(expected);
});

test.each([
  [raw`$\slashed{D}$`, 'D\u0338', raw`{$\not\!D$}`],
  [raw`$\not\!\! E$`, 'E\u0338', raw`{$\not\!E$}`],
  [raw`$\slashed\partial$`, '∂\u0338', raw`{$\not\partial$}`],
  [raw`$\not\equiv$`, '≢', raw`{$\not\equiv$}`],
])('retains the slash of %s in plain text, export and import', (text, plainText, tex) => {
  const record = createRecord({ title: parseTexProse(`On ${text}`) });
  expect(toPlainText(record.title)).toContain(plainText);
  const file = exportRecord(record);
  expect(file).toContain(tex);
  const [imported] = readReferences(file).references;
  expect(toPlainText(imported.record.title)).toBe(`On ${plainText}`);
});

test('no command outside the allow-list reaches a file', async () => {
  const allowedNames = [
    ...SYMBOL_COMMANDS,
    ...ARGUMENT_COUNTS.keys(),
    'left',
    'right',
    'mbox',
    '%',
  ];
  await fc.assert(
    fc.property(fc.oneof(formulaArbitrary, fc.string()), (tex) => {
      const file = exportRecord(createRecord({ title: [{ tex, children: ['plain'] }] }));
      const [, math = ''] = /^ {2}title = \{\{(?:plain|\$([^$]+)\$)\}\},$/m.exec(file);
      for (const [, name] of math.matchAll(/\\([a-z]+|.?)/gi)) expect(allowedNames).toContain(name);
      expect(math).not.toMatch(/\^\^|[#&@"]|(?<!\\)%|[^ -~]/);
      expect(math.split('{').length).toBe(math.split('}').length);
    }),
    { numRuns: 1000 },
  );
});

test('every allowed command is exported as mathematics', () => {
  expect(ALLOWED_FORMULAS.filter((tex) => !encodeTexMath(tex))).toEqual([]);
});

test('an exported title is imported with the same letters', () => {
  for (const text of [...ALLOWED_FORMULAS.map((tex) => `On $${tex}$`), ...readArxivTexts()]) {
    const record = createRecord({ title: parseTexProse(text) });
    const [imported] = readReferences(exportRecord(record)).references;
    expect(computeFingerprint(imported.record).letters).toBe(computeFingerprint(record).letters);
  }
});
