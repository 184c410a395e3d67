import { useMemo, type ReactNode } from 'react';
import 'temml/dist/Temml-Local.css';
import styles from './formula.module.css';
import { typesetMath } from './typeset-math';

/** Shorter formulas are not measured, because each measurement forces a layout. */
const MIN_SCROLLING_LENGTH = 30;

export interface FormulaProps {
  tex: string;
  /** The plain rendering, which is shown if `tex` cannot be typeset. */
  children: ReactNode;
}

export function Formula({ tex, children }: FormulaProps): ReactNode {
  const math = useMemo(() => typesetMath(tex)?.toNode(), [tex]);
  if (!math) return children;
  const attachMath = (element: HTMLElement | null): void => {
    if (!element || math.parentNode === element) return;
    element.replaceChildren(math);
    // A scrolling formula needs keyboard focus, which the content of a row's button must not take.
    const mayScroll = tex.length >= MIN_SCROLLING_LENGTH && !element.closest('button');
    if (mayScroll && element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  };
  return <span key={tex} className={styles.formula} ref={attachMath} />;
}
