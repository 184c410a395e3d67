/** The text of a paper that is not stored as an article. Every field is bibliographic. */
export interface PaperText {
  pmid?: string;
  doi?: string;
  title: string;
  abstract: string;
  /** In PubMed's short form, such as "Tarwick OJ". */
  authors: string[];
  journal?: string;
  /** The names of an arXiv paper's categories. */
  categories?: string[];
}

/** Papers that someone other than the user has labeled. */
export interface LabeledPapers {
  liked: PaperText[];
  boring: PaperText[];
}
