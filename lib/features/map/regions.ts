import { OFFSET_BY_DIRECTION, listNodes, getNodeAtOffset, type Grid } from './grid';
import { countVectors, getVector, type UnitVectorMatrix } from './som';

interface Cluster {
  size: number;
  mean: Float32Array;
  /** Ward merge cost for each adjacent cluster. */
  costs: Map<Cluster, number>;
  nodes: number[];
}

/**
 * Returns each node's region index, using Ward clustering into `regionCount` clusters. Only
 * adjacent clusters merge, so each region is connected.
 */
export function findRegions(
  codebook: UnitVectorMatrix,
  grid: Grid,
  regionCount: number,
): Uint8Array {
  const singletons = listNodes(grid).map((node): Cluster => ({
    size: 1,
    mean: getVector(codebook, node),
    costs: new Map(),
    nodes: [node],
  }));
  for (const node of listNodes(grid)) {
    connectClusters(
      singletons[node],
      singletons[getNodeAtOffset(grid, node, OFFSET_BY_DIRECTION.Right)],
    );
    connectClusters(
      singletons[node],
      singletons[getNodeAtOffset(grid, node, OFFSET_BY_DIRECTION.Down)],
    );
  }
  const clusters = new Set(singletons);
  while (clusters.size > regionCount) {
    const [a, b] = findCheapestPair(clusters);
    clusters.delete(a);
    clusters.delete(b);
    clusters.add(mergeClusters(a, b));
  }
  const regions = new Uint8Array(countVectors(codebook));
  [...clusters].forEach(({ nodes }, region) => nodes.forEach((node) => (regions[node] = region)));
  return regions;
}

function findCheapestPair(clusters: Set<Cluster>): Cluster[] {
  let pair: Cluster[] = [];
  let minCost = Infinity;
  for (const cluster of clusters) {
    cluster.costs.forEach((cost, neighbor) => {
      if (cost < minCost) [pair, minCost] = [[cluster, neighbor], cost];
    });
  }
  return pair;
}

function connectClusters(a: Cluster, b: Cluster): void {
  if (a === b) return;
  const squaredDistance = a.mean.reduce((sum, value, i) => sum + (value - b.mean[i]) ** 2, 0);
  const cost = (squaredDistance * a.size * b.size) / (a.size + b.size);
  a.costs.set(b, cost);
  b.costs.set(a, cost);
}

function mergeClusters(a: Cluster, b: Cluster): Cluster {
  const size = a.size + b.size;
  const mean = a.mean.map((value, i) => (value * a.size + b.mean[i] * b.size) / size);
  const mergedCluster: Cluster = { size, mean, costs: new Map(), nodes: [...a.nodes, ...b.nodes] };
  for (const neighbor of [...a.costs.keys(), ...b.costs.keys()]) {
    if (neighbor === a || neighbor === b) continue;
    neighbor.costs.delete(a);
    neighbor.costs.delete(b);
    connectClusters(mergedCluster, neighbor);
  }
  return mergedCluster;
}
