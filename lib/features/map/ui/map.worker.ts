import { expose } from 'comlink';
import { buildDetailMap, loadMap, placeOlderArticles } from '../stored-map';

const api = { openMap: loadMap, detailMap: buildDetailMap, placeOlderArticles };

export type MapApi = typeof api;

expose(api);
