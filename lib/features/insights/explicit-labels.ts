import { isLiked, type Mark } from '@/lib/model/mark';

/**
 * Returns true for a like or a Boring mark that was not imported. Imports and dismissals are not
 * valid for evaluating predictions.
 */
export function isExplicitLabel({ verdict, how }: Pick<Mark, 'verdict' | 'how'>): boolean {
  return how !== 'import' && (isLiked(verdict) || verdict === 'boring');
}

export function getLabel({ verdict }: Pick<Mark, 'verdict'>): number {
  return Number(isLiked(verdict));
}
