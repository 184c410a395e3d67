/** The LaTeX kernel's commands that print their own name, such as `\log`. */
export const OPERATOR_NAMES = new Set(
  `arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf
  limsup ln log max min Pr sec sin sinh sup tan tanh`.split(/\s+/),
);
