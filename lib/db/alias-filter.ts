import type { PortableArticle } from '@/lib/model/merge-articles';
import { hashTerm } from '@/lib/text/term-ids';
import { db } from './database';
import { getArticles } from './get-articles';
import { getLogPosition, readChangeLog } from './indexes/change-log';
import { iterateAllArticles } from './indexes/cursor';

/** Reading this number of stored articles takes as long as looking up one incoming article. */
const READS_PER_LOOKUP = 2;

export type AliasIndex = 'aliases' | 'otherVersions';
type AliasedArticle = Pick<PortableArticle, AliasIndex>;

/**
 * The hashes of all stored aliases, with which a series of large merges skips the index queries
 * that would find nothing. It may have false positives, but has no false negatives.
 */
export class AliasFilter {
  private readonly hashes = { aliases: new Set<number>(), otherVersions: new Set<number>() };
  /** True once the change log has lost entries that the filter has not read. */
  private isIncomplete = false;

  /** `position` is the change log position that the filter reflects. */
  private constructor(private position: number) {}

  /** Returns undefined if looking up `incomingCount` articles is cheaper than loading the filter. */
  static async load(incomingCount: number): Promise<AliasFilter | undefined> {
    const maxCount = Math.floor(READS_PER_LOOKUP * incomingCount);
    if (maxCount === 0 || (await db.articles.limit(maxCount).primaryKeys()).length === maxCount)
      return undefined;
    const filter = new AliasFilter(await getLogPosition());
    for await (const articles of iterateAllArticles())
      filter.addArticles(articles, filter.position);
    return filter;
  }

  /** Adds the articles that others have written. Call in the transaction that queries the indexes. */
  async update(): Promise<void> {
    const changes = await readChangeLog(this.position);
    if (changes) this.addArticles(await getArticles(changes.ids), changes.position);
    else this.isIncomplete = true;
  }

  mayContain(index: AliasIndex, alias: string): boolean {
    return this.isIncomplete || this.hashes[index].has(hashTerm(alias));
  }

  /**
   * `articles` must include all that were written between the last `update` and `position`.
   * Discard the filter if their transaction aborts.
   */
  addArticles(articles: AliasedArticle[], position: number): void {
    for (const { aliases, otherVersions = [] } of articles) {
      for (const alias of aliases) this.hashes.aliases.add(hashTerm(alias));
      for (const alias of otherVersions) this.hashes.otherVersions.add(hashTerm(alias));
    }
    this.position = position;
  }
}
