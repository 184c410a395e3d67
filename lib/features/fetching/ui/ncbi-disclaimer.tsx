import type { ReactNode } from 'react';

const DISCLAIMER_URL = 'https://www.ncbi.nlm.nih.gov/About/disclaimer.html';

/** NCBI and arXiv each require their notice to be evident to the users of their APIs. */
export function NcbiDisclaimer(): ReactNode {
  return (
    <small>
      PubMed records come from NCBI, and abstracts may be under copyright. See{' '}
      <a href={DISCLAIMER_URL} target="_blank" rel="noreferrer">
        NCBI’s disclaimer and copyright notice
      </a>
      . Thank you to arXiv for use of its open access interoperability.
    </small>
  );
}
