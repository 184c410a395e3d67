import type { ServiceName } from '@/lib/sources/origins';
import type { HostAccess } from '@/lib/sources/publisher/request';

/** The dependencies that the caller injects into fetching. */
export interface FetchDependencies {
  hasPermission: (service: ServiceName) => Promise<boolean>;
  hostAccess: HostAccess;
  /** Called after each batch that changed at least one article. */
  onArticlesChanged: () => void;
}
