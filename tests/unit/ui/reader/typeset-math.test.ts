import { expect, test } from 'vitest';
import { parseTexProse } from '@/lib/formats/tex/prose';
import { typesetMath } from '@/lib/ui/reader/typeset-math';
import { readArxivTexts } from '@/tests/support/formulas';

const { raw } = String;

test.each([
  raw`\frac{e^{-\sqrt{\hat{\mathbf{x}}_{i}^2}}}{\left(1+\mathcal{O}(n)\right)}`,
  raw`\begin{pmatrix}a&\frac{b}{c_1}\\c&d\end{pmatrix}`,
  raw`\int\!\!\!\int a\hspace{-2mm}/`,
  raw`\ce{^{14}C} + \ce{H2O}`,
  raw`\text{<img src="a">}`,
])('typesets %s', (tex) => {
  expect(typesetMath(tex).toMarkup()).toMatch(/^<math>(?!.*<img)/);
});

test.each([
  ...raw`\href{https://example.org}{a} \url{https://example.org} \includegraphics{a.png} \ref{a}
    \style{position:fixed}{a} \class{a}{b} \id{a}{b} \color{white}a \colorbox{red}{a} \Huge{a}
    \rule{9em}{9em} \def\a{b}\a \newcommand{\a}{b} \unknown \frac{a`.split(/\s+/),
  `${raw`\sfrac{a}{`.repeat(40)}b${'}'.repeat(40)}`,
  raw`\begin{alignedat}{99999999}a\end{alignedat}`,
  raw`\begin{aligned at}{Infinity}a\end{alignedat}`,
  `${raw`\ce{^{`.repeat(30)}a${'}A}'.repeat(30)}`,
  ...raw`a\hspace{-99em}b a\kern-900pt{b} a\mkern-900mu{b} a\kern-1in{b} \raisebox{-9em}{a}`.split(
    ' ',
  ),
  raw`\hspace{-1em}`.repeat(6),
  'x'.repeat(2001),
])('refuses %s', (tex) => {
  expect(typesetMath(tex)).toBeUndefined();
});

test('limits the lengths that a formula specifies', () => {
  expect(typesetMath(raw`a\hspace{900em}b`).toMarkup()).toContain('width="2em"');
});

test('typesets every real formula', () => {
  const nodes = readArxivTexts().flatMap(parseTexProse);
  // One file is doubly encoded, which leaves accented letters in its formulas.
  expect(nodes.filter(({ tex }) => tex && !/[ÎÏ]/.test(tex) && !typesetMath(tex))).toEqual([]);
});
