import { packColumns, unpackColumns } from '@/lib/db/indexes/columns';
import { SUPERSEDED_ID } from '@/lib/db/indexes/segment';
import { defineSegmentedIndex } from '@/lib/db/indexes/segmented-index';
import { extractArticleMetadata, type Arrival, type ArticleMetadata } from './article-metadata';

/** The two groups of columns are separate, so that the overview unpacks only `arrivals`. */
const articleIndex = defineSegmentedIndex('insights', {
  version: 4,
  build(articles) {
    const rows = articles.map(extractArticleMetadata);
    return {
      ids: Int32Array.from(rows, ({ id }) => id),
      arrivals: packColumns(rows.map(({ id, feedIds, arrivedAt }) => ({ id, feedIds, arrivedAt }))),
      details: packColumns(
        rows.map(
          ({
            id,
            feedIds,
            arrivedAt,
            leadAuthors: [firstAuthor = 0, lastAuthor = 0],
            ...fields
          }) => ({ ...fields, firstAuthor, lastAuthor }),
        ),
      ),
    };
  },
});

export const updateArticleIndex = articleIndex.update;

/** Returns the articles that a feed delivered, in no particular order. */
export async function readArrivals(): Promise<Arrival[]> {
  return (await articleIndex.load()).flatMap(({ ids, arrivals }) =>
    unpackColumns(arrivals).filter(
      ({ feedIds }, row) => ids[row] !== SUPERSEDED_ID && feedIds.length > 0,
    ),
  );
}

/** Returns the metadata of all stored articles, in no particular order. */
export async function readArticleMetadata(): Promise<ArticleMetadata[]> {
  return (await articleIndex.load()).flatMap(({ ids, arrivals, details }) => {
    const arrivalRows = unpackColumns(arrivals);
    return unpackColumns(details)
      .map(({ firstAuthor, lastAuthor, ...fields }, row) => ({
        ...arrivalRows[row],
        ...fields,
        leadAuthors: [firstAuthor, lastAuthor].filter(Boolean),
      }))
      .filter((_, row) => ids[row] !== SUPERSEDED_ID);
  });
}
