import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseMarkupWithMath, parseTitleWithMath } from '@/lib/formats/tex/markup-math';
import { parseTexProse } from '@/lib/formats/tex/prose';
import { renderRichTextHtml } from '@/lib/formats/write/html';
import { parseMarkup } from '@/lib/model/markup';
import { toPlainText } from '@/lib/model/rich-text';
import { formulaArbitrary, readArxivTexts } from '@/tests/support/formulas';

const { raw } = String;
const toHtml = (text) => renderRichTextHtml(text, String);
const listFormulas = (text) =>
  text.flatMap((node) => node.tex ?? listFormulas(node.children ?? []));

describe('parseTexProse', () => {
  test('stores the source and the plain rendering of a formula', () => {
    expect(parseTexProse(raw`$\alpha$-RuCl$_3$`)).toEqual([
      { tex: raw`\alpha`, children: ['α'] },
      '-RuCl',
      { tex: '_3', children: [{ style: 'subscript', children: ['3'] }] },
    ]);
  });

  test.each([
    [raw`$a$, $$b$$, \(c\), \[d\] and \begin{equation}e\end{equation}`, ['a', 'b', 'c', 'd', 'e']],
    [raw`Nb$_3$$^2$ at $\sim$5 K, 3$\times$3`, ['_3', '^2', raw`\sim`, raw`\times`]],
    [raw`$50$ of $1/8$, $ 2 $ and $O(n log n)$`, ['50', '1/8', '2', 'O(n log n)']],
    [raw`$5 for 10\% of \emph{each $x$}`, ['x']],
    [raw`cut at $\mathrm{Fe…`, [raw`\mathrm{Fe`]],
  ])('finds the formulas in %s', (text, expected) => {
    expect(listFormulas(parseTexProse(text))).toEqual(expected);
  });

  test.each([
    'costs $5 and $10, or $5-$10',
    'US$3 billion in 2019 US$',
    'from US$ 19.39 to US$ 8.04, $816 ($553)',
    'fees of 5$, 10$ and 15$/20$',
    '5$ or 10$, in $/kWh and $/t',
    '50% of R&D, #1, a_b, ~5 K, z~2, a<b, <i>x</i>, &amp; and {0, 1}',
    'at https://example.org/~a--b_c',
    raw`an \unknown{command} and } {`,
  ])('leaves %s unchanged', (text) => {
    expect(parseTexProse(text)).toEqual([text]);
  });

  test.each([
    [raw`Schr\"odinger, Garc\'ia, \c{c}, Stra\ss e`, 'Schrödinger, García, ç, Straße'],
    [
      raw`\emph{a} \textit{b} {\it c} \textbf{d} {B}ayes`,
      '<i>a</i> <i>b</i> <i>c</i> <b>d</b> Bayes',
    ],
    ["``a'' `b' c--d---e 5\\% \\$3 \\&", '“a” ‘b’ c–d—e 5% $3 &'],
    [
      raw`Fig.~2, 5~nm, see~\cite{ab}, \url{http://a.org/~b}`,
      'Fig. 2, 5 nm, see [ab], http://a.org/~b',
    ],
    [raw`$\frac{a+b}{2} \le \sqrt[3]{x}$`, '(a+b)/2 ≤ <sup>3</sup>√x'],
    [raw`$\left<x\right>$ and $a_<b$`, '⟨x⟩ and a<sub><</sub>b'],
    [raw`a$\unicode{x2013}$b$\unicode{8212}\unicode{x0}\unicode{xFFFFFFF}$`, 'a–b—'],
    [raw`$\textit{ab initio}$ [\ion{O}{III}] at $2\arcsec$`, '<i>ab initio</i> [O III] at 2″'],
    [raw`$\mathcal {O}(n\log n)$`, 'O(n log n)'],
    [raw`$\sigma _{\rm pos} \text{ at } 90^\circ$`, 'σ<sub>pos</sub> at 90°'],
    [raw`$\left\{\big(\mathbb R\big)\right.\quad\upmu\uparrow$`, '{(R) μ↑'],
    [raw`$\begin{pmatrix}a&b\end{pmatrix}\custom{c}$`, 'a b c'],
  ])('renders %s', (text, expected) => {
    expect(toHtml(parseTexProse(text))).toBe(expected);
  });

  test.each(['{', '$', '$1 ', raw`\(`, raw`\emph{`, raw`\url{`, '`', '$x$', '~'])(
    'reads a long repetition of %s',
    (fragment) => {
      expect(toPlainText(parseTexProse(`Moss ${fragment.repeat(50_000)}`))).toMatch(/^Moss/);
    },
  );

  test('keeps a formula that is nested too deeply as text', () => {
    const tex = `${'{'.repeat(200)}x${'}'.repeat(200)}`;
    expect(toPlainText(parseTexProse(`a $${tex}$`))).toBe(`a ${tex}`);
  });

  test('never throws or leaks a marker', async () => {
    await fc.assert(
      fc.property(fc.array(formulaArbitrary), (pieces) => {
        expect(toPlainText(parseTexProse(pieces.join('$')))).not.toContain('\0');
      }),
    );
  });

  test('leaves no TeX in real titles and abstracts', () => {
    const texts = readArxivTexts().map((text) => toPlainText(parseTexProse(text)));
    expect(texts.filter((text) => /[\\$]|mathrm|mathcal/.test(text))).toEqual([]);
  });
});

describe('parseMarkupWithMath', () => {
  const mathml = '<mml:math><mml:mi>β</mml:mi></mml:math>';

  test.each([
    raw`$$\beta $$`,
    raw`<tex-math notation="LaTeX">$\beta$</tex-math>`,
    raw`<tex-math><![CDATA[\beta]]></tex-math>`,
    raw`<jats:alternatives><jats:tex-math>$$\beta$$</jats:tex-math>${mathml}</jats:alternatives>`,
    raw`<tex-math>\documentclass{minimal} \usepackage{amsmath} \begin{document}$$\beta$$\end{document}</tex-math>`,
  ])('reads %s as one formula', (formula) => {
    expect(parseMarkupWithMath(`<i>A</i> -- ${formula} b`)).toEqual([
      { style: 'italic', children: ['A'] },
      ' -- ',
      { tex: raw`\beta`, children: ['β'] },
      ' b',
    ]);
  });

  test('reads the formulas of a title only if its aliases stay the same', () => {
    expect(toPlainText(parseTitleWithMath(raw`$$\alpha$$-RuCl$$_3$$`))).toBe('α-RuCl3');
    const title = raw`Moss in $$\mathbb{R}^3$$`;
    expect(parseTitleWithMath(title)).toEqual(parseMarkup(title));
  });
});
