import { defineDerived } from './values';

/**
 * The links between preprints and journal articles that no source has confirmed, by article id, at
 * the change log's `position`. They are kept out of `versionIds`, so that they never affect what
 * a citation key cites.
 */
export interface ProbableVersions {
  position: number;
  links: Map<number, { ids: number[]; isPreprint: boolean }>;
}

export const probableVersionsStore = defineDerived<ProbableVersions>('versions:links');

/** Returns a function that lists the ids of an article's probable versions. */
export async function loadProbableVersionIds(): Promise<(articleId: number) => number[]> {
  const links = (await probableVersionsStore.get())?.links;
  return (articleId) => links?.get(articleId)?.ids ?? [];
}
