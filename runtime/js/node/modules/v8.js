'use strict';
// The engine is not V8. The module exists because libraries import it for what they seldom call.

require('internal/host').lacking(exports, 'v8', [
  'DefaultDeserializer', 'DefaultSerializer', 'Deserializer', 'GCProfiler', 'Serializer', 'cachedDataVersionTag',
  'deserialize', 'getCppHeapStatistics', 'getHeapCodeStatistics', 'getHeapSnapshot', 'getHeapSpaceStatistics',
  'getHeapStatistics', 'queryObjects', 'serialize', 'setFlagsFromString', 'setHeapSnapshotNearHeapLimit', 'stopCoverage',
  'takeCoverage', 'writeHeapSnapshot',
]);
