/** Maximum size of a feed or an OPML file. 2,000 items with abstracts take about 5 MB. */
export const MAX_FEED_BYTES = 20_000_000;

export const MAX_ITEM_COUNT = 10_000;

/** Maximum number of elements outside CDATA sections. An item has about 20, plus one per author. */
export const MAX_ELEMENT_COUNT = 400_000;

/** Maximum number of start tags, escaped or not, and TeX's special characters, which parse slowly. */
export const MAX_MARKUP_TOKEN_COUNT = 1_000_000;

/** Maximum number of authors of one item. The largest collaborations have 5,000 to 15,000. */
export const MAX_ITEM_AUTHOR_COUNT = 20_000;

/** Maximum number of authors of all items together. */
export const MAX_FEED_AUTHOR_COUNT = 300_000;

/** Maximum element nesting depth. */
export const MAX_DEPTH = 100;

/** Maximum length of a title, a URL or another one-line field, in characters. */
export const MAX_FIELD_LENGTH = 2000;

/** Maximum length of a title's markup, in characters. MathML is about 20 times its text. */
export const MAX_TITLE_MARKUP_LENGTH = 20_000;

/** The number of leading characters of a description or an author field that are read. */
export const MAX_MARKUP_LENGTH = 200_000;

/** A longer description is the article's full text, and is truncated to this many characters. */
export const MAX_ABSTRACT_LENGTH = 10_000;

/** Maximum number of distinct feeds in an OPML file. */
export const MAX_OPML_FEED_COUNT = 2000;
